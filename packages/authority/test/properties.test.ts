import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { consentScope } from '../src/index.ts'
import { checkActions, readActions, writeActions } from '../src/scope/codec.ts'
import { findMissingScope } from '../src/scope/missing.ts'
import { findWidening, narrows } from '../src/scope/narrows.ts'
import { satisfies } from '../src/scope/satisfies.ts'
import { args, argumentLimits, limit, limitKinds, value } from './arbitraries.ts'
import { alice, bob, delegate, details, issue, request, rewriteLeaf, verdict, verifier } from './fixtures.ts'

const seed = 6
const plain = (json) => JSON.parse(JSON.stringify(json))
const values = plain(fc.sample(value, { seed, numRuns: 120 }))
const calls = plain(fc.sample(args, { seed, numRuns: 150 }))

/** The meaning of a limit, written apart from the code under test. */
function means(limit, value) {
  const has = (list, wanted) => list.some((each) => isDeepStrictEqual(each, wanted))
  const { kind, min, max, values, limits } = limit
  const isOnOpenEdge =
    (value === min && limit.minInclusive === false) || (value === max && limit.maxInclusive === false)
  return {
    anything: () => true,
    exact: () => has([limit.value], value),
    range: () => typeof value === 'number' && !(value < min) && !(value > max) && !isOnOpenEdge,
    oneOf: () => has(values, value),
    noneOf: () => !has(values, value),
    contains: () => Array.isArray(value) && values.every((each) => has(value, each)),
    subset: () => Array.isArray(value) && value.every((each) => has(values, each)),
    all: () => limits.every((each) => means(each, value)),
    any: () => limits.some((each) => means(each, value)),
  }[kind]()
}

function permits(limits, call) {
  const named = new Map(Object.entries(limits))
  const isOpen = named.size === 0 || named.delete('*')
  return (
    Object.entries(call).every(([name, value]) =>
      named.has(name) ? means(named.get(name), value) : isOpen,
    ) && [...named].every(([name, { optional }]) => optional || Object.hasOwn(call, name))
  )
}

test('a value satisfies a limit exactly when it should', () => {
  const property = fc.property(limit, (limit) =>
    values.every((value) => satisfies(value, limit) === means(limit, value)),
  )
  fc.assert(property, { seed, numRuns: 300 })
})

test.each(limitKinds.map((kind) => [fc.sample(kind, 1)[0].kind, kind]))(
  'what narrows %s admits nothing that it does not',
  (_, kind) => {
    let witnessed = 0
    const property = fc.property(
      kind,
      fc.array(fc.oneof(kind, limit), { minLength: 12 }),
      (parent, children) => {
        const admitted = children
          .filter((child) => narrows(parent, child))
          .flatMap((child) => values.filter((value) => means(child, value)))
        witnessed += Math.sign(admitted.length)
        return narrows(parent, parent) && admitted.every((value) => means(parent, value))
      },
    )
    fc.assert(property, { seed, numRuns: 120 })
    expect(witnessed).toBeGreaterThan(15)
  },
)

test('no child scope permits a call that its parent does not', () => {
  const scopes = fc.sample(argumentLimits, { seed, numRuns: 250 })
  const permitted = scopes.map((limits) => calls.filter((call) => permits(limits, call)))
  let witnessed = 0
  for (const parent of scopes) {
    for (const [index, child] of scopes.entries()) {
      if (findWidening({ act: parent }, { act: child })) continue
      const escaped = permitted[index].find((call) => !permits(parent, call))
      if (escaped) expect.fail(JSON.stringify({ parent, child, escaped }))
      if (Object.keys(parent).some((name) => name !== '*')) witnessed += permitted[index].length
    }
  }
  expect(witnessed).toBeGreaterThan(1000)
})

test('a scope survives the wire, narrows itself, and misses just the calls that it does not permit', () => {
  const property = fc.property(argumentLimits, (limits) => {
    const scope = readActions(plain(writeActions(checkActions({ act: limits }))))
    expect(JSON.stringify(checkActions(scope))).toBe(JSON.stringify(checkActions({ act: limits })))
    expect(findWidening(scope, scope)).toBeUndefined()
    return calls.every((call) => !findMissingScope(scope, 'act', call) === permits(limits, call))
  })
  fc.assert(property, { seed, numRuns: 150 })
})

test('consent covers the refused call and no other', () => {
  const property = fc.property(
    argumentLimits,
    fc.constantFrom('act', 'other'),
    args,
    (limits, action, call) => {
      const missing = findMissingScope({ act: limits }, action, plain(call))
      fc.pre(missing !== undefined)
      const scope = consentScope(plain(missing))
      expect(Object.keys(scope)).toEqual([action])
      return [plain(call), ...calls].every(
        (other) => permits(scope[action], other) === isDeepStrictEqual(other, plain(call)),
      )
    },
  )
  fc.assert(property, { seed, numRuns: 100 })
})

test('a signed child, honest or not, never gets an allow that its parent would not', async () => {
  const authorizer = verifier()
  const seen = new Set()
  const property = fc.asyncProperty(argumentLimits, argumentLimits, async (parent, child) => {
    const root = await issue({ actions: { act: parent } })
    const chain = rewriteLeaf(await delegate(root, alice, bob), alice, details(writeActions({ act: child })))
    const wanted = calls.filter((call) => permits(child, call))
    const call = wanted.find((call) => !permits(parent, call)) ?? wanted[0] ?? {}
    const answer = await verdict(
      authorizer.authorize(await request(chain, bob, { action: 'act', args: call })),
    )
    seen.add(answer)
    return answer !== 'allow' || permits(parent, call)
  })
  await fc.assert(property, { seed, numRuns: 100 })
  expect([...seen].sort()).toEqual(['allow', 'consent_required', 'widened'])
})
