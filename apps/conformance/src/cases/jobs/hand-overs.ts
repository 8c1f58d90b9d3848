import { handOn, holderOf, signRevocation, verifiedClaims } from '../../authority/grants.ts'
import { schemaInvalid } from '../../client/expectations.ts'
import { hourMs, type PeerClient } from '../../client/peer-client.ts'
import { signPromise } from '../../jobs/promises.ts'
import { awaitEnding, isOpen, requestJob, statusOf } from '../../jobs/requests.ts'
import type { JsonObject } from '../../json/value.ts'
import { canonicalJson } from '../../json/write.ts'
import { newIdentity } from '../../network/keys.ts'
import { type Route, withListener } from '../../network/listener.ts'
import { assertThat } from '../../network/member.ts'
import { requestFields, signatureFault } from '../../network/signatures.ts'
import { objectOf } from '../../network/statements.ts'
import { assertClaims } from '../../records/auditor.ts'
import { postRevocation } from '../authority/grants.ts'
import { currentKeyOf, issuer } from '../authority/verifier.ts'
import type { Case } from '../case.ts'
import { echo, newSender, wait } from './worker.ts'

const coveredInRequest = ['"@method"', '"@target-uri"', '"content-digest"', '"a2a-key"', '"a2a-audience"']

const handOver = (peer: PeerClient, { id }: JsonObject, answer: Route, successor = newIdentity()) =>
  withListener(successor, { '/a2a/jobs': answer }, (url) => peer.setUp('hand-over-job', { id, url }))

const refusing = () => ({
  body: { packet_ref: 'unknown', status: 'rejected', reason: 'not_found: no such handler' },
})

export const handOverCases: Case[] = [
  {
    id: 'hand-over/taken',
    title:
      "takes a job over only with its sender's own promise of that job, which its own promise then names",
    cites: ['EXT-HANDOVER-2'],
    async run(peer) {
      const sender = await newSender(peer)
      const request = { action: echo, args: { leg: 2 }, deadline_ms: Date.now() + hourMs }
      for (const [step, signer, changes] of [
        ['by another key', newIdentity(), {}],
        ['of another action', sender.identity, { action: wait }],
        ['of other arguments', sender.identity, { args: { leg: 3 } }],
        ['of another deadline', sender.identity, { deadline_ms: request.deadline_ms + 1 }],
      ] as const) {
        const promise = signPromise(signer, { ...request, ...changes }, 'earlier').text
        await sender.call('/a2a/jobs', { ...request, promise }, schemaInvalid, { step: `a promise ${step}` })
      }

      const earlier = signPromise(sender.identity, request, 'earlier')
      const { job, promise } = await requestJob(sender, { ...request, promise: earlier.text })
      assertClaims(promise, { outcome: 'resumed' })
      const { operator, record } = objectOf(promise.claims.commitment)
      const isLinked = operator === sender.identity.fingerprint && record === earlier.hash
      assertThat(isLinked, 'a promise that names the earlier operator and its record', promise.claims)
      await awaitEnding(sender, job, 'completed', { outcome: 'completed' })
    },
  },
  {
    id: 'hand-over/given',
    title: "hands a job over with its promise and its grant, and ends it on the successor's record",
    cites: ['EXT-HANDOVER-1', 'EXT-HANDOVER-3'],
    async run(peer) {
      const [sender, key] = [await newSender(peer), await currentKeyOf(peer)]
      const asked = { action: wait, args: { leg: 1 }, deadline_ms: Date.now() + hourMs }
      const grant = handOn(sender.chain, sender.identity, key)
      const { job, promise } = await requestJob(sender, { ...asked, grant })

      const identity = newIdentity()
      const resumed = signPromise(identity, asked, 'later', {
        operator: sender.audience,
        record: promise.hash,
      })
      const taking = () => ({ body: { job: { ...job, id: 'later' } }, record: resumed.text })
      const { url, calls } = await handOver(peer, job, taking, identity)
      assertThat(calls[0], 'a request to the successor', null)
      const { request, body: posted } = calls[0]
      const fault = signatureFault(
        { headers: requestFields(request), bytes: request.body },
        sender.audience,
        coveredInRequest,
      )
      assertThat(!fault, 'a request that the peer has signed', fault)
      const wanted = { ...asked, key: job.id, promise: promise.text }
      for (const [name, value] of Object.entries(wanted))
        assertThat(
          canonicalJson(posted[name] ?? null) === canonicalJson(value ?? null),
          `the job's own ${name}`,
          posted,
        )
      assertThat(
        request.headers['a2a-grant'] === grant,
        "the job's grant in A2A-Grant",
        request.headers['a2a-grant'],
      )
      const child = verifiedClaims('grant', String(posted.grant).replace(`${grant}~`, ''), key)
      assertThat(holderOf(child) === identity.current, 'that grant, handed on to the successor', child)

      const { job: ended, ending } = await awaitEnding(sender, job, 'handed_over', { outcome: 'handed_over' })
      const { operator, record } = objectOf(ending.claims.commitment)
      assertThat(
        operator === identity.fingerprint && record === resumed.hash,
        "an ending that names the successor's record",
        ending.claims,
      )
      const { to, id } = objectOf(ended.result)
      assertThat(to === url && id === 'later', "the successor's URL and id as the result", ended)
    },
  },
  {
    id: 'hand-over/not-taken',
    title: 'keeps a job that the successor answers without a promise',
    cites: ['EXT-HANDOVER-3'],
    async run(peer) {
      const sender = await newSender(peer)
      const { job } = await requestJob(sender, { action: wait })
      const { calls } = await handOver(peer, job, () => ({ body: { job: { ...job, id: 'later' } } }))
      assertThat(calls.length > 0, 'a request to the successor', null)
      const { job: kept } = await statusOf(sender, job)
      assertThat(isOpen(kept), 'a job that is still open', kept)
    },
  },
  {
    id: 'hand-over/revoked',
    title: 'fails a job whose grant is revoked, in place of handing it over',
    cites: ['EXT-JOB-6'],
    async run(peer) {
      const sender = await newSender(peer)
      const { job } = await requestJob(sender, { action: wait })
      await postRevocation(sender, signRevocation(issuer, sender.chain))
      const { calls } = await handOver(peer, job, refusing)
      assertThat(calls.length === 0, 'no request to the successor', calls[0]?.body)
      await awaitEnding(sender, job, 'failed', { outcome: 'failed', reason: 'revoked' })
    },
  },
]
