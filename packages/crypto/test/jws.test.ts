import { expect, test } from 'vitest'
import { generateIdentity } from '../src/identity.ts'
import {
  decodeSegment,
  signJws,
  signJwsAsync,
  splitJws,
  toSigningInput,
  verifyJws,
  verifyJwsAsync,
} from '../src/jws/compact.ts'

const signer = generateIdentity()
const signingInput = toSigningInput('{"alg":"EdDSA"}', '{"kiln":"窯"}')
const text = signJws(signingInput, signer)

const verdicts = async (jws, key) => [verifyJws(splitJws(jws), key), await verifyJwsAsync(splitJws(jws), key)]

test('both ways of signing give one JWS, which verifies under an imported key and under a bare JWK', async () => {
  expect(await signJwsAsync(signingInput, signer)).toBe(text)
  expect(decodeSegment(splitJws(text).payload).toString()).toBe('{"kiln":"窯"}')
  const { id, jwk } = signer.current
  for (const key of [signer.current, { id, jwk }]) expect(await verdicts(text, key)).toEqual([true, true])
})

test.each([
  ['another signer', signJws(signingInput, generateIdentity())],
  ['another payload', text.replace(signingInput, toSigningInput('{"alg":"EdDSA"}', '{}'))],
  ['no signature', `${signingInput}.`],
  ['spare bits that are set', text.slice(0, -1) + String.fromCharCode(text.charCodeAt(text.length - 1) + 1)],
])('a JWS with %s does not verify', async (_, jws) => {
  expect(await verdicts(jws, signer.current)).toEqual([false, false])
})

test('only three segments of base64url are a compact JWS', () => {
  for (const other of ['', signingInput, `${text}.e30`, `${text}==`, `${text}\n`, `.e30.${'A'.repeat(86)}`])
    expect(splitJws(other)).toBeUndefined()
})
