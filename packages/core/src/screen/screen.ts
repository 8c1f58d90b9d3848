import { type JsonObject, type JsonValue, visitStrings } from '../json/value.ts'
import { packetsIn, unknownRef } from '../messages.ts'
import { isUsableString } from '../text.ts'
import { type DirectiveClass, protocolPatterns } from './patterns.ts'
import { prepare } from './prepare.ts'
import type { Screening } from './screening.ts'

/** The classes of directive that any string or key in `value` matches. A tripwire: passing proves nothing. */
export function directivesIn(value: JsonValue | undefined): DirectiveClass[] {
  const texts = new Set<string>()
  visitStrings(value, (text) => texts.add(text))
  const prepared = Array.from(texts, prepare)
  return protocolPatterns
    .filter(({ pattern }) => prepared.some((text) => pattern.test(text)))
    .map(({ name }) => name)
}

/** Screens the content of a message and of the packets nested in it, valid or not. The first hit decides. */
export function checkContent(message: JsonObject): Screening | undefined {
  for (const packet of packetsIn(message)) {
    const classes = directivesIn(packet.content)
    if (classes.length === 0) continue
    return {
      code: 'content_policy',
      detail: `directive pattern(s) in content: ${classes.join(', ')}`,
      packetRef: isUsableString(packet.id) ? packet.id : unknownRef,
      isDoubtful: false,
      findings: [],
    }
  }
  return undefined
}
