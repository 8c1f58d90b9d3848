import { rotateIdentity } from '@a2a/crypto'
import { signStatement } from '@a2a/crypto/jws'
import { expect, test } from 'vitest'
import { citeChain, revokeGrant, rootOf } from '../../src/index.ts'
import {
  alice,
  bob,
  carol,
  delegate,
  issue,
  mallory,
  person,
  request,
  rewriteLeaf,
  start,
  verdict,
  verifier,
} from '../fixtures.ts'

const root = await issue({ workflow: 'order-17' })
const middle = await delegate(root, alice, bob, { lifetimeSeconds: 60 })
const chain = await delegate(middle, bob, carol)
const claim = (signer, chain) => signStatement(signer, 'a2a-revocation+jwt', { chain })

test('revoking a grant kills all below it, and nothing above or beside', async () => {
  const authorizer = verifier()
  const ask = async (chain, holder) => verdict(authorizer.authorize(await request(chain, holder)))
  expect(await ask(chain, carol)).toBe('allow')
  expect(await authorizer.revoke(revokeGrant({ chain, revoker: alice, depth: 1 }))).toMatchObject({
    outcome: 'revoked',
    grantHash: citeChain(middle),
    keepUntilMs: start + 60_000,
    workflow: 'order-17',
    revoker: alice.fingerprint,
    isByRoot: false,
  })
  expect([await ask(middle, bob), await ask(chain, carol)]).toEqual(['revoked', 'revoked'])
  expect([await ask(root, alice), await ask(await delegate(root, alice, bob), bob)]).toEqual([
    'allow',
    'allow',
  ])
})

test.each([root, middle, chain].map((prefix, depth) => [depth, prefix]))(
  'grant %i can be revoked by its issuer and those above, rotated or not, and by nobody else',
  async (depth, prefix) => {
    for (const [position, original] of [person, alice, bob, carol, mallory].entries()) {
      for (const revoker of [original, rotateIdentity(original)]) {
        const isEntitled = position <= depth
        const answer = await verdict(verifier().verifyRevocation(claim(revoker, prefix)))
        expect(answer).toBe(isEntitled ? 'revoked' : 'bad_signature')
        const revoke = () => revokeGrant({ chain, revoker, depth })
        if (isEntitled) expect(revoke()).toBe(claim(revoker, prefix))
        else expect(revoke).toThrow('only the issuer')
      }
    }
  },
)

test("signing another's grant again gives its hash, but no right to revoke it", async () => {
  const copy = rewriteLeaf(root, mallory, {})
  expect(citeChain(copy)).toBe(citeChain(root))
  const authorizer = verifier({ roots: [rootOf(person), rootOf(mallory)] })
  const ownRoot = await issue({ issuer: mallory, holder: alice })
  const grafted = `${ownRoot}~${middle.split('~')[1]}`
  expect(await verdict(authorizer.revoke(claim(mallory, copy)))).toBe('bad_signature')
  expect(await verdict(authorizer.revoke(claim(mallory, grafted)))).toBe('malformed')
  expect(await verdict(authorizer.authorize(await request(chain, carol)))).toBe('allow')
})

test("a root's issuer revokes across a rotation, and a dropped key does not", async () => {
  const rotated = rotateIdentity(person)
  const later = await issue({ issuer: rotated })
  const unaware = verifier()
  expect(await unaware.revoke(revokeGrant({ chain: later, revoker: rotated }))).toMatchObject({
    isByRoot: true,
  })

  const strict = verifier({ roots: [{ ...rootOf(person), keys: rotated.current.jwk }] })
  expect(await verdict(strict.revoke(revokeGrant({ chain: root, revoker: rotated })))).toBe('revoked')
  for (const thief of [person, rotateIdentity(person)]) {
    expect(await verdict(strict.revoke(claim(thief, later)))).toBe('bad_signature')
  }
})

test('holders cannot crowd out the root, and room returns as grants expire', async () => {
  let time = start
  const authorizer = verifier({ capacity: { revocations: 1 }, now: () => time })
  const other = revokeGrant({ chain: await delegate(root, alice, bob), revoker: alice })
  expect(await verdict(authorizer.revoke(revokeGrant({ chain, revoker: bob })))).toBe('revoked')
  expect(await verdict(authorizer.revoke(revokeGrant({ chain, revoker: alice })))).toBe('revoked')
  expect(await verdict(authorizer.revoke(other))).toBe('overloaded')
  expect(await verdict(authorizer.revoke(revokeGrant({ chain: root, revoker: person })))).toBe('revoked')
  time += 60_000
  expect(await verdict(authorizer.revoke(other))).toBe('revoked')
})

test.each([
  [undefined, 'bad_signature'],
  [signStatement(person, 'other+jwt', { chain }), 'bad_signature'],
  [claim(person, 7), 'malformed'],
  [claim(mallory, await issue({ issuer: mallory })), 'untrusted_root'],
])('what is no revocation is refused: %#', async (statement, code) => {
  expect(await verdict(verifier().revoke(statement))).toBe(code)
})

test('a depth outside the chain is named', () => {
  expect(() => revokeGrant({ chain, revoker: person, depth: 3 })).toThrow('grants 0 to 2')
})
