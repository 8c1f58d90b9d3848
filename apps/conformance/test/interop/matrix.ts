import { createHash } from 'node:crypto'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { ask } from './ask.ts'
import { hasPython, type PeerName, type RunningPeer, type Settings, send, serve } from './peers.ts'
import { tap } from './tap.ts'

export const PEERS: PeerName[] = ['reference', 'second', 'python']
export const KEY = 'cl\u00e9 \u{1f511}'

/** The members of a `content`, as a file spells them and in canonical form. Keys ascend down the table, so rows can be joined. */
export const CONTENTS = {
  'whole floats': ['"b":1.0,"a":-0.0,"c":2E2,"d":-0', '"a":-0.0,"b":1.0,"c":200.0,"d":0'],
  'tiny and huge floats': [
    '"h":1e16,"g":5e-324,"f":0.00001,"e":1.7976931348623157e308,"i":1e15',
    '"e":1.7976931348623157e+308,"f":1e-05,"g":5e-324,"h":1e+16,"i":1000000000000000.0',
  ],
  'big integers': [
    `"k":9007199254740993,"j":-${'7'.repeat(400)},"l10":1,"l9":1000000000000000000000`,
    `"j":-${'7'.repeat(400)},"k":9007199254740993,"l10":1,"l9":1000000000000000000000`,
  ],
  'non-ASCII and astral keys': [
    '"\\ud83e\\udd8a":"\\u2028","\uff5e":"e\u0301","\\u00e9":"\u{1f98a}\\u007f\\/"',
    '"\u00e9":"\u{1f98a}\x7f/","\uff5e":"e\u0301","\u{1f98a}":"\u2028"',
  ],
}

const packet = (id: string, members = '') =>
  `{"id":"${id}","type":"other","content":{${members}},"absorption":{"method":"retrieval"}}`

const OTHER_KINDS = [
  [
    'profile',
    '{"constraints":["\u00e9"],"improvement_prefs":[],"shareable_types":[]}',
    { type: 'profile_ack' },
  ],
  [
    'result',
    '{"packet_ref":"r","status":"absorbed","effect_summary":{"note":"n","metrics":{"sr":1.0,"was":0.0}}}',
    { type: 'result_ack' },
  ],
  [
    'proposal',
    `{"proposal_id":"p","target_constraint":"t","proposed_change":"c","offered_packet":${packet('o', '"x":3.0')}}`,
    { packet_ref: 'o', reason: expect.stringMatching(/^negotiation_unsupported/) },
  ],
] as const

interface Plan {
  server: PeerName
  clients: PeerName[]
  settings: Settings
  contents: Record<string, string[]>
  otherKinds: boolean
  wrongKey: boolean
}

/** Declares the tests of some clients against one receiver. */
export function describeReceiver({ server, clients, settings, contents, otherKinds, wrongKey }: Plan): void {
  describe(`${server} receiver with ${JSON.stringify(settings)}`, () => {
    let peer: RunningPeer
    beforeAll(async () => {
      if (server !== 'python' || hasPython) peer = await serve(server, settings)
    })
    afterAll(() => peer?.stop())

    describe.each(clients)('%s client', (client) => {
      const pairTest = (name: string, body: () => Promise<void>) =>
        test(name, ({ skip }) => {
          skip(!hasPython && [client, server].includes('python'), 'python3 is not installed')
          return body()
        })

      for (const [name, [spelled, canonical]] of Object.entries(contents)) {
        pairTest(`JSON-5 to 11, SIG-1, SIG-6, REPLAY-1, REPLAY-2: ${name}`, async () => {
          const id = `${client} ${name} \u{1f98a}`
          const { code, stdout, stderr, wire } = await deliver(
            client,
            peer,
            packet(id, spelled),
            settings.signKey,
          )
          expect(code, stdout + stderr).toBe(0)
          const reply = JSON.parse(stdout)
          expect(reply).toMatchObject({
            packet_ref: id,
            status: server === 'python' ? 'absorbed' : 'isolated',
          })
          if (client === 'python') expect(wire.request()).toMatch(/^\{"id": [ -~]+$/)
          else expect(wire.request(), 'STRICT-CLIENT-3').toContain(`"content":{${canonical}}`)
          if (server === 'python') {
            expect(wire.reply()).toContain('{"trial_sr": 1.0, "baseline_sr": 0.0, ')
            const content_sha256 = createHash('sha256').update(`{${canonical}}`).digest('hex')
            expect(reply.effect_summary.metrics).toMatchObject({
              trial_sr: 1,
              baseline_sr: 0,
              content_sha256,
            })
          }
          const replayed = await ask(peer.url, { body: Buffer.from(wire.request()) })
          if (settings.replayWindowSeconds)
            expect(replayed.reason).toMatch(/^replay_or_stale: duplicate nonce/)
          else expect(replayed.status).toBe(reply.status)
        })
      }

      for (const [kind, text, expected] of otherKinds ? OTHER_KINDS : []) {
        pairTest(`MSG-2: a ${kind}`, async () => {
          const { code, stdout, stderr } = await deliver(client, peer, text, settings.signKey)
          expect(code, stdout + stderr).toBe(kind === 'proposal' ? 1 : 0)
          expect(JSON.parse(stdout)).toMatchObject(expected)
        })
      }

      if (!wrongKey) return
      pairTest('SIG-3, CLIENT-9: with a wrong key, each side refuses the other', async () => {
        const { code, stdout, stderr, wire } = await deliver(client, peer, packet('w'), 'another key')
        expect(JSON.parse(wire.reply())).toMatchObject({ reason: 'signature verification failed' })
        expect(code).toBe(1)
        expect(stdout).not.toContain('packet_ref')
        expect(stderr).toContain('signature does not verify')
      })
    })
  })
}

async function deliver(client: PeerName, peer: RunningPeer, text: string, key: string | undefined) {
  const scratch = await mkdtemp(join(tmpdir(), 'a2a-interop-'))
  onTestFinished(() => rm(scratch, { recursive: true }))
  const file = join(scratch, 'message.json')
  await writeFile(file, text)
  const wire = await tap(peer.url)
  return { ...(await send(client, file, wire.url, key, join(scratch, 'home'))), wire }
}
