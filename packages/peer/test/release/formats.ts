import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gunzipSync } from 'node:zlib'
import { reasonPrefixes } from '@a2a/absorption-store'
import { expect } from 'vitest'
import { verifiedLog } from '../audit-harness.ts'
import { packet, rejected, scratchHome } from '../harness.ts'
import { learnAbout, memoryNetwork } from '../network-harness.ts'
import { contentsOf, settings } from './used-home.ts'

export const formatsFolder = fileURLToPath(new URL('formats', import.meta.url))

export const releasedFormats = readdirSync(formatsFolder)

export const storedFile = (format, name) =>
  gunzipSync(readFileSync(join(formatsFolder, format, `${name}.gz`)))

/** A scratch folder with these files of a format's. */
export function unpacked(format, ...names) {
  const home = scratchHome()
  for (const name of names) writeFileSync(join(home, name), storedFile(format, name), { mode: 0o600 })
  return home
}

export const storedFailure = 'starting\nerror: The linker again fails'
export const asFailure = { isFailure: true, project: 'atlas' }

/** Signatures are worked out when a lesson is read, so a lesson of any format has one. */
async function expectMatchingByCause(peer) {
  const { items } = await peer.search(storedFailure, asFailure)
  expect(items).toMatchObject([
    { content: { fix: 'Mend the linker again' }, matched_line: 'error: The linker again fails' },
  ])
  const [{ delta_id }] = items

  const nearMiss = await peer.search('error: The linker cannot find a symbol', {
    ...asFailure,
    explain: true,
  })
  expect(nearMiss.items).toEqual([])
  expect(nearMiss.explanation.candidates).toContainEqual(expect.objectContaining({ delta_id, served: false }))

  await peer.feedback(delta_id, { outcome: 'not_applicable' })
  expect((await peer.search(storedFailure, asFailure)).items).toEqual([])
}

/** Later releases may add members to what is read, and must lose none. A restore adds a record. */
export async function expectWholeAndWorking(format, options) {
  const { contents, held } = JSON.parse(storedFile(format, 'expected.json'))
  const network = memoryNetwork()
  const peer = await network.server('hub', { ...settings, databaseUrl: undefined, ...options })
  const { records, ...rest } = await contentsOf(peer)
  expect({ ...rest, records: records.slice(0, contents.records.length) }).toMatchObject(contents)

  const codes = rest.lessons.flatMap(({ reason, reason_code }) =>
    reason ? [[reason.split(':')[0], reason_code]] : [],
  )
  expect(codes.map(([, code]) => code)).toEqual(
    expect.arrayContaining(['trial_failed', 'content_policy', 'retracted']),
  )
  for (const [prefix, code] of codes) expect(reasonPrefixes[code]).toBe(prefix)

  expect((await peer.search('The cache fails')).items[0].content.fix).toBe('Mend the cache')
  await expectMatchingByCause(peer)
  expect(await peer.deliverRaw(held.captured)).toMatchObject(rejected('replay_or_stale'))
  expect((await peer.importPacket(packet('again', { tip: 'Delete the lockfile' }))).lesson.status).not.toBe(
    'active',
  )
  await (await network.laptop({ now: settings.now, databaseUrl: undefined })).join(held.invite)
  await learnAbout(peer, 'upgrade')
  expect((await verifiedLog(peer)).records).toBeGreaterThan(contents.records.length)
}
