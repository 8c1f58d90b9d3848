import { expect, test } from 'vitest'
import {
  generateIdentity,
  jwksOf,
  readKeyChain,
  restoreIdentity,
  rotateIdentity,
  saveIdentity,
} from '../src/index.ts'
import { signStatement, verifyStatement } from '../src/jws/statement.ts'
import { continuesChain } from '../src/key-chain.ts'

test('a fingerprint is the thumbprint of RFC 8037, appendix A.3', () => {
  expect(readKeyChain('11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo').fingerprint).toBe(
    'kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k',
  )
})

test('a rotation keeps the fingerprint, and retires the old key and any fork made with it', () => {
  const first = generateIdentity()
  const second = restoreIdentity(saveIdentity(rotateIdentity(first)))
  expect(second.fingerprint).toBe(first.fingerprint)
  expect(jwksOf(second).keys.map(({ kid }) => kid)).toEqual([second.current.id, first.current.id])

  expect(continuesChain(second, first.text)).toBe(true)
  expect(continuesChain(first, second.text)).toBe(false)
  expect(continuesChain(rotateIdentity(first), second.text)).toBe(false)
})

test("nobody can hang a key on another's chain", () => {
  const [victim, thief] = [generateIdentity(), rotateIdentity(generateIdentity())]
  expect(readKeyChain(`${victim.text}.${thief.text.split('.')[1]}`)).toBeUndefined()
  expect(readKeyChain(`${victim.text}.${thief.current.jwk.x}`)).toBeUndefined()
  expect(() => restoreIdentity({ ...saveIdentity(thief), keys: victim.text })).toThrow(/not the current key/)
})

test('a chain has at most 24 keys', () => {
  let identity = generateIdentity()
  while (identity.keys.length < 24) identity = rotateIdentity(identity)
  expect(() => rotateIdentity(identity)).toThrow(/at most 24/)
})

test('a statement holds only for its type, and only unchanged', () => {
  const identity = rotateIdentity(generateIdentity())
  const jws = signStatement(identity, 'note', { id: 'é' })
  expect(verifyStatement(jws, 'note')).toMatchObject({
    signer: { fingerprint: identity.fingerprint },
    claims: { id: 'é' },
  })
  expect(verifyStatement(jws, 'other')).toBeUndefined()

  for (let at = 0; at < jws.length - 1; at += 7) {
    expect(
      verifyStatement(jws.slice(0, at) + (jws[at] === 'A' ? 'B' : 'A') + jws.slice(at + 1), 'note'),
    ).toBeUndefined()
  }
  for (const junk of [undefined, 7, '', 'a.b.c', `${jws}.`])
    expect(verifyStatement(junk, 'note')).toBeUndefined()
})
