import fc from 'fast-check'

// Few values and names, so that limits overlap and arguments often land on their edges.
const scalar = fc.constantFrom(0, 1, 2, 3, 1.5, 'a', 'b', '1', true, null)
export const value = fc.oneof(
  { weight: 3, arbitrary: scalar },
  { weight: 2, arbitrary: fc.array(fc.constantFrom(0, 1, 'a'), { maxLength: 3 }) },
  { weight: 1, arbitrary: fc.constantFrom({ x: 1, y: 2 }, { y: 2, x: 1 }, { x: 2 }) },
)
const members = fc.array(fc.constantFrom(0, 1, 'a'), { maxLength: 3 })
const bound = fc.option(fc.tuple(fc.integer({ min: 0, max: 3 }), fc.boolean()), { freq: 3 })

const range = fc
  .tuple(bound, bound)
  .filter(([min, max]) => !min || !max || min[0] <= max[0])
  .map(([min, max]) => ({
    kind: 'range',
    ...(min && { min: min[0], minInclusive: min[1] }),
    ...(max && { max: max[0], maxInclusive: max[1] }),
  }))

const of = (kind, fields) => fc.record(fields).map((chosen) => ({ kind, ...chosen }))

export const simpleLimits = [
  fc.constant({ kind: 'anything' }),
  of('exact', { value: scalar }),
  range,
  of('oneOf', { values: fc.array(value, { minLength: 1, maxLength: 4 }) }),
  of('noneOf', { values: fc.array(value, { maxLength: 3 }) }),
  of('contains', { values: members }),
  of('subset', { values: members }),
]

const composites = (inner) =>
  ['all', 'any'].map((kind) => of(kind, { limits: fc.array(inner, { minLength: 1, maxLength: 3 }) }))
const shallow = fc.oneof(...simpleLimits, ...composites(fc.oneof(...simpleLimits)))
export const limitKinds = [...simpleLimits, ...composites(shallow)]
export const limit = fc.oneof(...limitKinds)

const names = ['a', 'b', '__proto__']
const some = (keys, entry) =>
  fc
    .tuple(...keys.map((key) => fc.option(fc.tuple(fc.constant(key), entry), { freq: 2 })))
    .map((entries) => Object.fromEntries(entries.filter(Boolean)))

const loose = fc.constantFrom({ kind: 'anything' }, { kind: 'range', max: 2 }, { kind: 'exact', value: 1 })
const argumentLimit = fc
  .tuple(fc.oneof(loose, loose, limit), fc.boolean())
  .map(([chosen, optional]) => ({ ...chosen, optional }))

export const argumentLimits = fc
  .tuple(some(names, argumentLimit), fc.boolean())
  .map(([named, isOpen]) => (isOpen ? { ...named, '*': { kind: 'anything' } } : named))

export const args = some([...names, 'constructor'], fc.oneof(fc.constant(1), value))
