import { claimsOf, grantHeader, withScope } from '../../src/authority/grants.ts'
import { signToken } from '../../src/network/statements.ts'
import { type Answer, refusal } from '../network/hub-faults.ts'
import { type Faults, inFeed, inJob, lets, refusesPackets } from './lies.ts'

const overlooks = (code: string) => lets(new RegExp(`^unauthorized: ${code}`))

const changesConsent =
  (changes): Answer =>
  (body, { own }) =>
    body.grant && { ...body, grant: signToken(own, grantHeader, { ...claimsOf(body.grant), ...changes }) }

export const authorityFaults: Faults = {
  'authority/required': ['a paired peer needs no grant', overlooks('no_grant'), 'no_grant'],
  'authority/not-enforced': [
    'it reads grants with no root',
    refusesPackets('unauthorized: malformed'),
    'absorbed',
  ],
  'authority/holder': [
    'a holder has to sign its request too',
    (body) => body.status && refusal('signature verification failed', body.packet_ref),
    'not rejected',
  ],
  'authority/paired-holder': [
    "a delegate has its delegator's trust",
    (body) =>
      body.status === 'isolated' && {
        packet_ref: body.packet_ref,
        status: 'absorbed',
        effect_summary: { note: 'Trusted', metrics: { evidence: 'trust' } },
      },
    "another's trust",
  ],
  'authority/order': [
    'a refused packet is remembered',
    refusesPackets('unauthorized: no_grant'),
    'the same packet',
  ],
  'authority/waits-for-a-grant': [
    'it drops what is refused for want of a grant',
    (body) => body.items && { ...body, items: [] },
    'in its outbox',
  ],
  'proof/faults': ['a proof is not bound to the body', lets(/lacks the nonce/), 'for another body'],
  'proof/once': ['a proof can be used again', overlooks('proof_reused'), 'under the same jti'],
  'proof/other-step': [
    "the proof's step is not compared",
    overlooks('arguments_altered'),
    'arguments_altered',
  ],
  'scope/arguments': ['every action is open', lets(/it is not named/), 'does not name'],
  'scope/nested-packets': [
    'a conditional packet needs no grant',
    (_, { message }) => message?.conditional_packet && refusal('negotiation_unsupported: no'),
    'conditional_packet out of scope',
  ],
  'chain/tokens': ['a member may come twice', lets(/repeats the member/), 'a member twice'],
  'chain/root': ["only the root's name is checked", overlooks('bad_signature'), "trusted issuer's name"],
  'chain/links': ['a child may outlive its parent', lets(/expires later/), 'a wrong exp'],
  'chain/time-and-audience': [
    "only the last grant's audience counts",
    overlooks('wrong_audience'),
    'a root for another',
  ],
  'chain/narrowing': ['a child may drop a limit', lets(/drops the limit/), 'A required argument is left out'],
  'chain/invalid-limits': ['an unknown member of a limit is skipped', lets(/has a stray/), 'does not have'],
  'chain/citation': ['any citation will do', overlooks('unknown_chain'), 'before the chain was shown'],
  'grant/issued': [
    'a revoked grant is still listed',
    (body, { memory }) => {
      if (body.grants?.length > 0) memory.set('grants', body.grants)
      if (/revoked/.test(String(body.reason))) memory.set('isRevoked', true)
      return body.grants && memory.has('isRevoked') && { grants: memory.get('grants') }
    },
    'no revoked grant',
  ],
  'grant/received': [
    'its feed shows no grant',
    inFeed((item) => ({ ...item, grant: undefined, proof: undefined })),
    'an item with that grant',
  ],
  'revocation/from-anyone': [
    'a revocation does not reach the grants below',
    lets(/^unauthorized: revoked/, (_, { headers }) => headers['a2a-grant'].split('~').length > 2),
    'a grant below it',
  ],
  'revocation/as-notice': ['a notice revokes nothing', overlooks('revoked'), 'revoked'],
  'revocation/without-the-right': ['anyone can revoke', overlooks('bad_signature'), 'a stranger'],
  'revocation/removed-peer': ["a removed peer's delegates go on", overlooks('revoked'), 'revoked'],
  'consent/granted': [
    'a consent can be handed on without end',
    changesConsent({ del_max_depth: 16 }),
    'the one hop',
  ],
  'consent/no-arguments': [
    'no arguments means any',
    changesConsent(withScope({ 'a2a.report': {} })),
    'the scope',
  ],
  'consent/declined': [
    'a declined step waits again',
    (body) => body.state === 'declined' && { ...body, state: 'waiting' },
    'the state "declined"',
  ],
  'consent/checks': ['it takes a proof for another verifier', overlooks('wrong_audience'), 'other verifier'],
}

const callsIt = (state: string, instead: string) => inJob((job) => job.state === state && { state: instead })

export const jobFaults: Faults = {
  'job/completed': [
    'its reply gives another deadline than it signs',
    inJob(() => ({ deadline: '2099-01-01T00:00:00Z' })),
    "a promise with the job's id and deadline",
  ],
  'job/failed': ['a failure passes for success', callsIt('failed', 'completed'), 'a job that is failed'],
  'job/lapsed': ['a lapse passes for a failure', callsIt('lapsed', 'failed'), 'a job that is lapsed'],
  'job/cancelled': [
    "a cancelled job's ending is not in the log",
    (body) => body.records && { ...body, records: body.records.slice(0, -1) },
    'only ending in the log',
  ],
  'job/deadline': ['it takes a deadline that has passed', lets(/deadline_ms: has passed/), 'schema_invalid'],
  'job/checks': [
    'it says which jobs it runs before it checks the grant',
    (body) => /^consent_required/.test(String(body.reason)) && refusal('not_found: no such job'),
    'an unknown job that is out of scope',
  ],
  'job/scope': [
    'a string passes for a number',
    (_, { message }) => message?.args?.x === '1' && refusal('not_found: no such job'),
    'tells a number from a string',
  ],
  'job/key': ['a key may name two jobs', lets(/^id_conflict/), 'id_conflict'],
  'job/status': ['any key can read a job', lets(/^not_found/), 'from another key'],
  'job/grant-for-subtasks': ['a grant for any key will do', lets(/for this peer's key/), 'for another key'],
  'hand-over/taken': ['it takes any promise', lets(/^schema_invalid: promise/), 'a promise by another key'],
  'hand-over/given': [
    'it does not say where the job went',
    inJob(({ state }) => state === 'handed_over' && { result: undefined }),
    "the successor's URL",
  ],
  'hand-over/not-taken': [
    'it lets go of a job that nobody has promised',
    inJob((_, { path }) => path.endsWith('/status') && { state: 'handed_over' }),
    'still open',
  ],
  'hand-over/revoked': [
    'it hands over under a revoked grant',
    callsIt('failed', 'handed_over'),
    'a job that is failed',
  ],
}
