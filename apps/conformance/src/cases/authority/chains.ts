import {
  claimsOf,
  grantHeader,
  handOn,
  hashOf,
  rootClaims,
  wholeSeconds,
  withScope,
} from '../../authority/grants.ts'
import { Holder } from '../../authority/holder.ts'
import { either } from '../../client/expectations.ts'
import { type JsonObject, Verbatim } from '../../json/value.ts'
import { newIdentity } from '../../network/keys.ts'
import { unpairedClient } from '../../network/pairing.ts'
import { signToken } from '../../network/statements.ts'
import { vectors } from '../../schema.ts'
import type { Case } from '../case.ts'
import { packet } from '../messages.ts'
import {
  allowed,
  consentRequired,
  delegateOf,
  everyAction,
  granted,
  issuer,
  newHolder,
  unauthorized,
} from './verifier.ts'

const expectCode = (holder: Holder, code: string, step: string) =>
  holder.send(packet(), unauthorized(code), { step })

export const chainCases: Case[] = [
  {
    id: 'chain/tokens',
    title: 'refuses a root that breaks the format, and ignores what it does not know',
    cites: [
      'GRANT-TOKEN-1',
      'GRANT-TOKEN-2',
      'GRANT-TOKEN-3',
      'GRANT-TOKEN-4',
      'GRANT-FORMAT-1',
      'EXT-AUTH-3',
    ],
    async run(peer) {
      const client = await unpairedClient(peer)
      function holderWith(header: JsonObject, changes: JsonObject = {}) {
        const claims = { ...rootClaims(issuer, client.identity.current, everyAction), ...changes }
        return new Holder(client, signToken(issuer, { ...grantHeader, ...header }, claims))
      }
      await holderWith({ kid: 'any' }, { note: 'unknown' }).send(packet(), allowed, {
        step: 'unknown members',
      })
      await expectCode(holderWith({ alg: 'EdDSA' }), 'bad_signature', 'the older name of the algorithm')
      await expectCode(holderWith({ typ: 'JWT' }), 'malformed', 'another typ')
      await expectCode(holderWith({ crit: ['exp'] }), 'malformed', 'crit')
      await expectCode(holderWith({}, { exp: undefined }), 'malformed', 'no exp')
      await expectCode(
        holderWith({}, { note: new Verbatim('{"a": 1, "a": 2}') }),
        'malformed',
        'a member twice',
      )
      await expectCode(
        holderWith({}, { note: 9007199254740993n }),
        'malformed',
        'a number that a double alters',
      )
      await expectCode(holderWith({}).but({ headers: { 'a2a-grant': 'let.me' } }), 'malformed', 'no JWS')
    },
  },
  {
    id: 'chain/root',
    title: 'refuses a root that a trusted key has not signed',
    cites: ['GRANT-CHAIN-1', 'GRANT-FORMAT-3', 'EXT-AUTH-3'],
    async run(peer) {
      const client = await unpairedClient(peer)
      const { identity } = client
      const signedInNameOf = (named = identity) =>
        new Holder(client, signToken(identity, grantHeader, rootClaims(named, identity.current, everyAction)))
      await expectCode(signedInNameOf(), 'untrusted_root', 'a root by its own holder')
      await expectCode(signedInNameOf(issuer), 'bad_signature', "the same, in the trusted issuer's name")
    },
  },
  {
    id: 'chain/links',
    title: 'takes a chain of three grants, and refuses a child that does not follow from its parent',
    cites: ['GRANT-CHAIN-1', 'GRANT-FORMAT-2', 'GRANT-FORMAT-3'],
    async run(peer) {
      const first = await newHolder(peer)
      await delegateOf(delegateOf(first)).send(packet(), allowed, { step: 'three grants' })

      const { jti, iat, exp } = claimsOf(first.chain)
      for (const [code, changes] of [
        ['malformed', { par_hash: hashOf(granted(first).chain) }],
        ['malformed', { del_depth: 2 }],
        ['malformed', { jti }],
        ['widened', { exp: Number(exp) + 1 }],
        ['widened', { iat: Number(iat) - 1 }],
        ['widened', { del_max_depth: 5 }],
      ] as const)
        await expectCode(delegateOf(first, changes), code, `a child with a wrong ${Object.keys(changes)}`)

      const forged = handOn(first.chain, newIdentity(), first.identity.current)
      await expectCode(new Holder(first, forged), 'bad_signature', 'a child that another key signed')
      const last = delegateOf(first, { del_max_depth: 1 })
      await expectCode(delegateOf(last), 'too_deep', 'a child of a grant that may not be handed on')
    },
  },
  {
    id: 'chain/time-and-audience',
    title: 'refuses a chain that is outside its time, or has a grant for another verifier',
    cites: ['GRANT-CHAIN-1'],
    async run(peer) {
      const first = await newHolder(peer)
      await expectCode(delegateOf(first, { exp: wholeSeconds() - 5 }), 'expired', 'an expired child')
      await expectCode(
        delegateOf(first, { iat: wholeSeconds() + 120 }),
        'not_yet_valid',
        'a start in two minutes',
      )
      const [here, elsewhere] = [first.audience, newIdentity().fingerprint]
      await delegateOf(first, { aud: [elsewhere, here] }).send(packet(), allowed, {
        step: 'among its audience',
      })
      const misdirected = delegateOf(granted(first, everyAction, { aud: elsewhere }), { aud: here })
      await expectCode(misdirected, 'wrong_audience', 'a root for another verifier')
    },
  },
  {
    id: 'chain/narrowing',
    title: "refuses a child whose scope goes beyond its parent's, as the vectors have it",
    cites: ['GRANT-NARROW-1', 'GRANT-NARROW-2', 'GRANT-NARROW-3', 'GRANT-NARROW-4'],
    async run(peer) {
      const client = await unpairedClient(peer)
      // No scope in the vectors covers a packet, so a chain that holds gets as far as the test of its scope.
      for (const { why, parent, child, narrows } of vectors.grants.narrowings) {
        const holder = delegateOf(granted(client, parent), withScope(child))
        await holder.send(packet(), narrows ? consentRequired : unauthorized('widened'), { step: why })
      }
    },
  },
  {
    id: 'chain/invalid-limits',
    title: 'refuses a grant with a limit that it cannot read, as the vectors have it',
    cites: ['GRANT-SCOPE-1', 'GRANT-SCOPE-2'],
    async run(peer) {
      const client = await unpairedClient(peer)
      for (const { why, scope, code } of vectors.grants.invalid_scopes)
        await expectCode(granted(client, { ...everyAction, ...scope }), code, why)
    },
  },
  {
    id: 'chain/citation',
    title: 'takes a hash in place of a chain only if it has seen that chain',
    cites: ['GRANT-CHAIN-2'],
    async run(peer) {
      const holder = await newHolder(peer)
      const citing = holder.but({ headers: { 'a2a-grant': hashOf(holder.chain) } })
      await expectCode(citing, 'unknown_chain', 'before the chain was shown')
      await holder.send(packet(), allowed)
      await citing.send(packet(), either(allowed, unauthorized('unknown_chain')), { step: 'afterwards' })
    },
  },
]
