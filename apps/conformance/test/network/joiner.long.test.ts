import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { decodeJsonPart, digestOf, readStatement } from '../../src/network/statements.ts'
import { extensionFault, schemaFault } from '../../src/schema.ts'
import { pathOf } from '../peers.ts'
import { scratchFolder, startHub } from './hub.ts'
import { requestFault, requestOf } from './requests.ts'

const scratch = scratchFolder()

async function laptop(...args: string[]) {
  const line = [
    pathOf('../../reference-peer/bin/a2a.js'),
    ...args,
    '--home',
    join(scratch, 'laptop'),
    '--json',
  ]
  return JSON.parse((await promisify(execFile)(process.execPath, line)).stdout)
}

// The suite only ever calls a peer, so this is what holds the calling side to the specification.
test('what a2a sends to a hub is signed as specified, and fits the schema', async () => {
  const calls = []
  const hub = await startHub(scratch, {}, () => (call) => {
    calls.push({ ...requestOf(call), message: call.message })
    return call.forward()
  })
  onTestFinished(() => hub.stop())

  await laptop('join', /a2a-invite-\S+/.exec(await hub.invite())[0], '--share')
  const { fingerprint } = await laptop('identity', '--rotate')
  const { id } = await laptop('learn', '--problem', 'lock timeout', '--fix', 'Wait, then try once more')
  for (const args of [['sync'], ['peers', 'discover'], ['retract', id], ['sync']]) await laptop(...args)

  for (const call of calls) {
    expect(requestFault(call, fingerprint)).toBeUndefined()
    expect(call.headers['a2a-audience']).toBe(hub.identity.fingerprint)
  }
  const callsTo = (route: string) => calls.filter(({ url }) => url.endsWith(`/a2a/${route}`))
  const definitions = {
    pair: 'pairRequest',
    feed: 'feedRequest',
    notice: 'notice',
    introductions: 'introductionsRequest',
  }
  for (const [route, definition] of Object.entries(definitions)) {
    const faults = callsTo(route).map(({ message }) => extensionFault(definition, message))
    expect(new Set(faults), route).toEqual(new Set([undefined]))
  }

  const ours = (claims = {}) => ({ signer: { fingerprint }, claims })
  for (const { message } of [...callsTo('pair'), ...callsTo('feed')])
    expect(readStatement(message.card, 'card')).toMatchObject(ours())
  expect(readStatement(callsTo('notice')[0].message.statement, 'retraction')).toMatchObject(ours({ id }))

  const [{ message: packet, headers }] = callsTo('message')
  const context = decodeJsonPart(headers['a2a-context'])
  expect(schemaFault('experience-packet', packet)).toBeUndefined()
  expect(context.hops).toBe(1)
  expect(readStatement(context.envelope, 'envelope')).toMatchObject(
    ours({ digest: digestOf(packet), hop_limit: 3 }),
  )
})
