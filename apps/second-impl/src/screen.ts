import { compile } from './automaton.ts'
import { type Json, type JsonObject, member, stringsIn } from './json.ts'
import { firstUsable } from './message.ts'
import { PATTERNS } from './patterns.ts'
import { rejected } from './replies.ts'
import { prepare, tokensOf } from './tokens.ts'

const search = compile(PATTERNS)

/** The classes that some string or key in `content` matches, in the specification's order. */
export function classesIn(content: Json): string[] {
  const found = new Set<string>()
  for (const text of new Set(stringsIn(content))) {
    // The newline stands for the start of the string, and the full stop is a next character at its end.
    for (const name of search(tokensOf(`\n${prepare(text)}.`))) found.add(name)
  }
  return Object.keys(PATTERNS).filter((name) => found.has(name))
}

/** Step 10: the rejection for the first content that matches, if any does. */
export function screen(message: JsonObject): JsonObject | undefined {
  for (const packet of [message, message.get('offered_packet'), message.get('conditional_packet')]) {
    const classes = classesIn(member(packet, 'content') ?? null)
    if (classes.length === 0) continue
    const reason = `content_policy: directive pattern(s) in content: ${classes.join(', ')}`
    return rejected(firstUsable(member(packet, 'id')), reason)
  }
  return undefined
}
