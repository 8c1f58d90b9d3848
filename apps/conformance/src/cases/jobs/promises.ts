import { claimsOf, handOn, signRevocation } from '../../authority/grants.ts'
import { rejected, schemaInvalid, unauthenticated } from '../../client/expectations.ts'
import { hourMs, unique } from '../../client/peer-client.ts'
import { subjectOf } from '../../jobs/promises.ts'
import { awaitEnding, requestJob } from '../../jobs/requests.ts'
import { canonicalJson } from '../../json/write.ts'
import { newIdentity } from '../../network/keys.ts'
import { assertThat } from '../../network/member.ts'
import { unpairedClient } from '../../network/pairing.ts'
import { assertClaims } from '../../records/auditor.ts'
import { vectors } from '../../schema.ts'
import { postRevocation } from '../authority/grants.ts'
import {
  consentRequired,
  currentKeyOf,
  delegateOf,
  granted,
  rootFor,
  unauthorized,
} from '../authority/verifier.ts'
import type { Case } from '../case.ts'
import { echo, fail, newSender, wait } from './worker.ts'

const notFound = rejected('not_found')

export const promiseCases: Case[] = [
  {
    id: 'job/completed',
    title: 'signs a promise for a job, and ends it with its result and one signed record',
    cites: ['EXT-JOB-2', 'EXT-JOB-5', 'EXT-JOB-7', 'EXT-RECORD-2'],
    async run(peer) {
      const sender = await newSender(peer)
      const request = { action: echo, args: { seat: '14C', bags: [1, 2] } }
      const { job, promise } = await requestJob(sender, request)
      const asked = { action: echo, asker: sender.identity.fingerprint }
      assertClaims(promise, { ...asked, outcome: 'admitted', subject: subjectOf(request) })
      const { job: ended } = await awaitEnding(sender, job, 'completed', { ...asked, outcome: 'completed' })
      assertThat(
        canonicalJson(ended.result ?? null) === canonicalJson(request.args),
        'the arguments as the result',
        ended,
      )
      assertThat(ended.workflow === claimsOf(sender.chain).workflow, 'the workflow of its grant', ended)
    },
  },
  {
    id: 'job/failed',
    title: 'ends a job whose handler fails',
    cites: ['EXT-JOB-5'],
    async run(peer) {
      const sender = await newSender(peer)
      await awaitEnding(sender, (await requestJob(sender, { action: fail })).job, 'failed', {
        outcome: 'failed',
      })
    },
  },
  {
    id: 'job/lapsed',
    title: 'signs a lapse for a job that is open at its deadline',
    cites: ['EXT-JOB-5'],
    async run(peer) {
      const sender = await newSender(peer)
      const { job } = await requestJob(sender, { action: wait, deadline_ms: Date.now() + 2000 })
      await awaitEnding(sender, job, 'lapsed', { outcome: 'lapsed' })
    },
  },
  {
    id: 'job/cancelled',
    title: 'records a job that its operator cancels as failed',
    cites: ['EXT-JOB-5'],
    async run(peer) {
      const sender = await newSender(peer)
      const { job } = await requestJob(sender, { action: wait })
      await peer.setUp('cancel-job', { id: job.id })
      await awaitEnding(sender, job, 'cancelled', { outcome: 'failed', reason: 'cancelled' })
    },
  },
  {
    id: 'job/deadline',
    title: 'promises the deadline that is asked for, an hour without one, and 30 days at most',
    cites: ['EXT-JOB-1', 'EXT-JOB-2'],
    async run(peer) {
      const sender = await newSender(peer)
      const inHours = (hours: number) => Date.now() + hours * hourMs
      for (const [deadline_ms, hours] of [
        [inHours(5), 5],
        [undefined, 1],
        [inHours(1000), 720],
      ] as const) {
        const { job } = await requestJob(sender, { action: echo, deadline_ms })
        const isRight = Math.abs(Date.parse(String(job.deadline)) - inHours(hours)) < 60_000
        assertThat(isRight, `a deadline in ${hours} hours`, job)
      }
      await sender.call('/a2a/jobs', { action: echo, deadline_ms: inHours(-1) }, schemaInvalid)
    },
  },
  {
    id: 'job/checks',
    title: 'checks the sender, the form, the grant and the handler, in that order',
    cites: ['EXT-JOB-1'],
    async run(peer) {
      const [stranger, sender] = [await unpairedClient(peer), await newSender(peer)]
      const unknown = { action: unique('job') }
      await stranger.call('/a2a/jobs', { action: 7 }, unauthenticated, {
        step: 'from a stranger with no grant',
      })
      for (const changes of [{ action: 7 }, { args: [] }, { key: 7 }, { deadline_ms: 'soon' }])
        await sender.call('/a2a/jobs', { ...unknown, ...changes }, schemaInvalid)
      await sender.call('/a2a/jobs', unknown, consentRequired, {
        step: 'an unknown job that is out of scope',
      })
      await granted(sender, { [unknown.action]: {} }).call('/a2a/jobs', unknown, notFound, {
        step: 'in scope',
      })
    },
  },
  {
    id: 'job/scope',
    title: "tests a job's arguments against each kind of limit, as the vectors have it",
    cites: ['EXT-JOB-1', 'GRANT-SCOPE-3', 'GRANT-SCOPE-4'],
    async run(peer) {
      const client = await unpairedClient(peer)
      // The peer runs none of the vectors' actions, so a step in scope gets as far as the search for a handler.
      for (const { why, scope, action, args, in_scope } of vectors.grants.steps)
        await granted(client, scope).call(
          '/a2a/jobs',
          { action, args },
          in_scope ? notFound : consentRequired,
          { step: why },
        )
    },
  },
  {
    id: 'job/key',
    title: 'gives the same job and promise for the same key, to that sender alone',
    cites: ['EXT-JOB-1', 'EXT-JOB-3'],
    async run(peer) {
      const sender = await newSender(peer)
      const request = { action: echo, args: { seat: '2A' }, key: unique('key') }
      const first = await requestJob(sender, request)
      await awaitEnding(sender, first.job, 'completed', { outcome: 'completed' })
      const again = await requestJob(sender, request, 'the same key again')
      const isSame = again.promise.hash === first.promise.hash && again.job.state === 'completed'
      assertThat(isSame, 'the same promise, and the job as it now stands', again.job)
      await sender.call('/a2a/jobs', { ...request, args: { seat: '2B' } }, rejected('id_conflict'))
      const { job } = await requestJob(delegateOf(sender), request, 'the same key from another sender')
      assertThat(job.id !== first.job.id, 'a job of its own for another sender', job)
    },
  },
  {
    id: 'job/status',
    title: 'shows a job to nobody but its sender',
    cites: ['EXT-JOB-7'],
    async run(peer) {
      const [sender, stranger] = [await newSender(peer), await unpairedClient(peer)]
      const { id } = (await requestJob(sender, { action: echo })).job
      await stranger.call('/a2a/jobs/status', { id }, notFound, { step: 'from another key' })
      await sender.call('/a2a/jobs/status', { id: unique('job') }, notFound, { step: 'an unknown id' })
    },
  },
  {
    id: 'job/grant-for-subtasks',
    title: "takes a grant for subtasks only if it is for its own key, in the job's workflow, and not revoked",
    cites: ['EXT-JOB-4'],
    async run(peer) {
      const [sender, key] = [await newSender(peer), await currentKeyOf(peer)]
      const grant = handOn(sender.chain, sender.identity, key)
      await requestJob(sender, { action: echo, grant })
      await postRevocation(sender, signRevocation(sender.identity, grant))
      for (const [step, unfit, expectation] of [
        ['revoked', grant, unauthorized('revoked')],
        [
          'for another key',
          handOn(sender.chain, sender.identity, newIdentity().current),
          rejected('unauthorized'),
        ],
        ['in another workflow', rootFor(key), rejected('unauthorized')],
      ] as const)
        await sender.call('/a2a/jobs', { action: echo, grant: unfit }, expectation, { step })
    },
  },
]
