import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readChain } from '../../src/network/keys.ts'
import { replyFault, requestFields, signatureBase } from '../../src/network/signatures.ts'
import { decodeJsonPart, digestOf, readStatement } from '../../src/network/statements.ts'
import { pathOf } from '../peers.ts'
import { requestFault } from './requests.ts'

const { sender, receiver, packet_digest, envelope, request, reply } = JSON.parse(
  readFileSync(pathOf('../../../schema/extensions/network.example.json'), 'utf8'),
)

test("the example's chains have their fingerprints", () => {
  for (const { chain, fingerprint } of [sender, receiver])
    expect(readChain(chain).fingerprint).toBe(fingerprint)
})

test("the example's envelope is its sender's, for its packet", () => {
  expect(digestOf(JSON.parse(request.body))).toBe(packet_digest)
  expect(decodeJsonPart(request.headers['a2a-context'])).toEqual({ envelope, hops: 1 })
  expect(readStatement(envelope, 'envelope')).toMatchObject({
    signer: { text: sender.chain },
    claims: { digest: packet_digest, hop_limit: 3 },
  })
})

test("the example's signatures verify, over the texts that it gives", () => {
  const answer = { http: reply.status, headers: reply.headers, bytes: Buffer.from(reply.body) }
  expect(requestFault(request, sender.fingerprint)).toBeUndefined()
  expect(replyFault(answer, request, receiver.fingerprint)).toBeUndefined()

  const linesOf = (own) =>
    signatureBase(own['signature-input'].slice('a2a='.length), own, requestFields(request)).split('\n')
  expect(linesOf(requestFields(request))).toEqual(request.signature_base)
  expect(linesOf({ ...reply.headers, '@status': '200' })).toEqual(reply.signature_base)
})
