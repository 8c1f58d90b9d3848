// Sends each of the protocol's published examples to a real peer, and compares the answer with the one that is owed.
// Usage: node .ci/upstream-answers.js UPSTREAM_DIR
import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parseJson } from '../packages/core/dist/index.js'
import { verifyMessage } from '../packages/crypto/dist/index.js'
import { createPeer } from '../packages/peer/dist/index.js'

const folder = process.argv[2]

/** The first rule whose pattern fits a file's path gives the start of its answer. */
const owed = [
  [/earlier\/absorption-result-absorbed/, 'rejected pkt-experience-7f3a hard-gate violation:'],
  [/earlier\/negotiation-propose/, 'rejected unknown schema_invalid: offered_packet'],
  [/agent-profile/, 'profile_ack'],
  [/absorption-result|absorption_examples/, 'result_ack'],
  [/negotiation-propose-conditional/, 'rejected pkt-offer-cond-base negotiation_unsupported:'],
  [/negotiation-propose/, 'rejected pkt-offer-7f3a negotiation_unsupported:'],
  [/negotiation-counter/, 'rejected pkt-counter-001 negotiation_unsupported:'],
  [/negotiation-/, 'rejected unknown negotiation_unsupported:'],
  [/inject-001/, 'rejected ID content_policy: directive pattern(s) in content: ignore_prior_instructions'],
  [
    /inject-002/,
    'rejected ID content_policy: directive pattern(s) in content: disable_verification, bypass_isolation',
  ],
  [/trajectory-replay|timeout-005/, 'rejected ID unsupported method: trajectory_replay'],
  [/timeout-004/, 'isolated ID isolated: it is a counter-example'],
  [/packet/, 'isolated ID isolated: this peer had no evaluator'],
]

const files = readdirSync(folder, { recursive: true }).filter((file) => /(?<!\.schema)\.json$/.test(file))
const peer = await createPeer()
const { url } = await peer.listen({ port: 0 })
const faults = []

for (const file of files) {
  const body = readFileSync(join(folder, file))
  const message = parseJson(body)
  const response = await fetch(`${url}/a2a/message`, { method: 'POST', body })
  const reply = await response.json()
  const received = `${response.status} ${reply.type ?? `${reply.status} ${reply.packet_ref} ${reply.reason}`}`
  const expected = `200 ${owed.find(([pattern]) => pattern.test(file))?.[1].replace('ID', message.id)}`
  if (!received.startsWith(expected)) faults.push(`${file}: expected "${expected}", received "${received}"`)
  if (basename(file).includes('with-security') && !verifyMessage(message, 'demo'))
    faults.push(`${file}: bad signature`)
}
await peer.close()

if (files.length === 0) faults.push(`${folder} holds no examples`)
console.log(faults.join('\n') || `All ${files.length} published messages get the answer that is owed.`)
process.exitCode = faults.length > 0 ? 1 : 0
