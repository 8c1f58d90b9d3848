import { isObject, type Json, type JsonObject, membersOf } from '../json/value.ts'
import { pythonJson } from '../json/write.ts'
import { counter, fullPacket, packet, profile, propose, pushedResult } from './messages.ts'

const oddValues = [undefined, null, -1.5, '', [true], {}]

const builders = [
  fullPacket,
  () => profile({ core_constraints: ['no payments'], identity: { fingerprint: 'f00d', alg: 'none' } }),
  () => pushedResult({ status: 'isolated', reason: 'isolated: awaiting review' }),
  () => propose({ offered_packet: packet(), duration: 'one day' }),
  () => counter({ conditional_packet: packet() }),
]

function pathsIn(object: JsonObject, depth: number): string[][] {
  return membersOf(object).flatMap(([key, member]) => {
    const below = depth > 1 && isObject(member) ? pathsIn(member, depth - 1) : []
    return [[key], ...below.map((path) => [key, ...path])]
  })
}

function replaced(object: JsonObject, [key = '', ...rest]: string[], value: Json | undefined): JsonObject {
  const member = object[key]
  return { ...object, [key]: rest.length > 0 && isObject(member) ? replaced(member, rest, value) : value }
}

/**
 * Builds messages of every kind, each with one member, at most `depth` levels down, removed or given an odd value.
 */
export function mutations(depth: number): { step: string; message: JsonObject }[] {
  return builders.flatMap((build) =>
    pathsIn(build(), depth).flatMap((path) =>
      oddValues.map((value) => ({
        step: `${path.join('.')} ${value === undefined ? 'removed' : `set to ${pythonJson(value)}`}`,
        message: replaced(build(), path, value),
      })),
    ),
  )
}
