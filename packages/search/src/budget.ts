import { formatJson, isJsonObject, type JsonObject, type JsonValue } from '@a2a/core'
import { excerpterOf } from './excerpt.ts'
import { fixKeys } from './signature/signatures.ts'

/**
 * This estimate needs no model's tokenizer: a token is four bytes of JSON, which is four letters or about one Chinese
 * character.
 */
export const estimateTokens = (value: JsonValue): number =>
  Math.ceil(new TextEncoder().encode(formatJson(value)).length / 4)

const fixPriority = 8
const matchPriority = 3

/** These members get so many times the room of the rest. The reader came for the fix, and must know when it applies. */
const priorities = new Map([
  ...fixKeys.map((key) => [key, fixPriority] as const),
  ['title', fixPriority],
  ['context', fixPriority],
  ['problem', 2],
  ['trigger', 2],
])

/** A shorter stump says nothing, so its member is left out. */
const minStumpLength = 16

/**
 * Returns the most of `content` that fits, and keeps the part that matches `query` together with its fix. An ellipsis
 * stands wherever text was left out.
 */
export function cutToFit(content: JsonObject, maxTokens: number, query = ''): JsonObject {
  const title = typeof content.title === 'string' ? content.title : ''
  const hasFix = fixKeys.some((key) => content[key])
  const members = Object.entries(content)
    .map(([key, value]) => {
      const seeksFix = !hasFix && key !== 'title'
      const text = typeof value === 'string' ? excerpterOf(value, { query, title, seeksFix }) : undefined
      const priority = Math.max(
        priorities.get(key) ?? 1,
        text?.isMatch ? matchPriority : 0,
        seeksFix && key === 'notes' ? fixPriority : 0,
      )
      const cut = (room: number) =>
        (typeof value === 'string' &&
          value.length > room &&
          (seeksFix || text?.isMatch) &&
          text?.excerpt(room)) ||
        shorten(value, room)
      return { key, priority, cut }
    })
    .sort((a, b) => b.priority - a.priority)
  const withRoom = (room: number): JsonObject =>
    Object.fromEntries(
      members.slice(0, room).flatMap(({ key, priority, cut }) => {
        const kept = key.length > room * priority ? undefined : cut(room * priority)
        return kept === undefined ? [] : [[key, kept]]
      }),
    )

  let [fits, tooMuch] = [0, Math.min(maxTokens, estimateTokens(content)) * 4]
  while (tooMuch - fits > 1) {
    const room = Math.floor((fits + tooMuch) / 2)
    if (estimateTokens(withRoom(room)) <= maxTokens) fits = room
    else tooMuch = room
  }
  return withRoom(fits)
}

/** Returns about `room` characters of a value, from its start, or `undefined` if nothing of it is worth keeping. */
function shorten(value: JsonValue, room: number): JsonValue | undefined {
  if (typeof value === 'string') {
    if (value.length <= room) return value
    return room < minStumpLength ? undefined : `${value.slice(0, characterStart(value, room))}…`
  }
  if (!Array.isArray(value) && !isJsonObject(value)) return value

  const kept: [string, JsonValue][] = []
  let left = room
  for (const [key, member] of Object.entries(value)) {
    const part = left > key.length ? shorten(member, left - key.length) : undefined
    if (part === undefined) break
    kept.push([key, part])
    left -= key.length + formatJson(part).length
  }
  if (kept.length === 0) return undefined
  return Array.isArray(value) ? kept.map(([, part]) => part) : Object.fromEntries(kept)
}

let graphemes: Intl.Segmenter | undefined

/** Finds where the character that covers `index` starts. A flag or a family emoji counts as one character. */
function characterStart(text: string, index: number): number {
  // The segmenter is slow to load, and between ASCII or Chinese characters it has nothing to add.
  if (/^[\0-~、。\u4e00-\u9fff\uff01-\uff5e]{2}$/.test(text.slice(index - 1, index + 1))) return index
  graphemes ??= new Intl.Segmenter()
  return graphemes.segment(text.slice(0, index + 2)).containing(index)?.index ?? 0
}
