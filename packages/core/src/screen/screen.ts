import { isJsonObject, type JsonObject, type JsonValue, visitStrings } from '../json/value.ts'
import { type MessageKind, messageKind, packetRefOf, unknownRef } from '../messages.ts'
import { isUsableString } from '../text.ts'
import { type Directive, directivesOf } from './findings.ts'
import { type DirectiveClass, protocolPatterns } from './patterns.ts'
import { prepare } from './prepare.ts'
import { type Screening, screeningOf } from './screening.ts'

/** The protocol's classes of directive that any string or key in `value` matches, and nothing more. */
export function directivesIn(value: JsonValue | undefined): DirectiveClass[] {
  const texts = new Set<string>()
  visitStrings(value, (text) => texts.add(text))
  const prepared = Array.from(texts, prepare)
  return protocolPatterns()
    .filter(({ pattern }) => prepared.some((text) => pattern.test(text)))
    .map(({ name }) => name)
}

const nestedFields = ['offered_packet', 'conditional_packet']

function outsideContent(packet: JsonObject, prefix: string[], kind: MessageKind): Directive[] {
  // A valid result or profile must be acknowledged, and a result's reason may quote a directive.
  if (kind === 'result' || kind === 'profile') return []

  const isTop = prefix.length === 0
  const { content, ...fields } = packet
  for (const name of nestedFields) {
    if (isTop && isJsonObject(fields[name])) fields[name] = null
  }
  const directives = directivesOf(fields, prefix, isTop && kind === 'negotiation')
  // A negotiation cannot be held for review, so a doubt about its wording would cost it a rejection.
  return kind === 'negotiation' ? directives.filter(({ isDoubtful }) => !isDoubtful) : directives
}

type Part = { packet: JsonObject; inContent: Directive[]; directives: Directive[] }

function partOf(packet: JsonObject, prefix: string[], kind: MessageKind): Part {
  const inContent = packet.content === undefined ? [] : directivesOf(packet.content, [...prefix, 'content'])
  return { packet, inContent, directives: [...inContent, ...outsideContent(packet, prefix, kind)] }
}

/** Screens a message, valid or not, and the packets nested in it. A tripwire: passing proves nothing. */
export function checkContent(message: JsonObject): Screening | undefined {
  const kind = messageKind(message)
  const parts = [partOf(message, [], kind)]
  for (const field of nestedFields) {
    const packet = message[field]
    if (isJsonObject(packet)) parts.push(partOf(packet, [field], kind))
  }

  // SCREEN-2: the first content that matches is the one reported.
  const reported =
    parts.find(({ inContent }) => inContent.length > 0) ??
    parts.find(({ directives }) => directives.length > 0)
  if (!reported) return undefined

  const { packet, inContent, directives } = reported
  const ownRef = isUsableString(packet.id) ? packet.id : unknownRef
  const packetRef = packet === message && inContent.length === 0 ? packetRefOf(message) : ownRef
  return screeningOf(
    packetRef,
    directives,
    parts.flatMap((part) => part.directives),
  )
}
