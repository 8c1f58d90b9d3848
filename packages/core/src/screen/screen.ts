import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type StringVisitor,
  visitStrings,
} from '../json/value.ts'
import { type MessageKind, messageKind, packetRefOf, unknownRef } from '../protocol/messages.ts'
import { isUsableString } from '../text.ts'
import { asAscii } from './ascii.ts'
import { type Directive, directivesOf } from './findings.ts'
import { Budget } from './matching/budget.ts'
import { normalizeForMatching } from './prepare.ts'
import { type DirectiveClass, protocolPatterns } from './rules/patterns.ts'
import { overBudget, type ScreenRefusal, screeningOf } from './screening.ts'

/** Returns the protocol's classes of directive that any string or key in `value` matches, and nothing more. */
export function directivesIn(value: JsonValue | undefined): DirectiveClass[] {
  const texts = new Set<string>()
  visitStrings(value, (text) => texts.add(text))
  const prepared = Array.from(texts, (text) => asAscii(normalizeForMatching(text)))
  return protocolPatterns()
    .filter(({ pattern }) => prepared.some((text) => pattern.test(text)))
    .map(({ name }) => name)
}

const nestedFields = ['offered_packet', 'conditional_packet']

function outsideContent(
  packet: JsonObject,
  prefix: string[],
  kind: MessageKind,
  budget: Budget,
): Directive[] {
  // A valid result or profile must be acknowledged, and a result's reason may quote a directive.
  if (kind === 'result' || kind === 'profile') return []

  const isTop = prefix.length === 0
  const visitFields = (visit: StringVisitor): void => {
    const path = [...prefix]
    for (const key of Object.keys(packet)) {
      if (key === 'content') continue
      path.push(key)
      visit(key, path, true)
      const isPart = isTop && nestedFields.includes(key) && isJsonObject(packet[key])
      if (!isPart) visitStrings(packet[key], visit, path)
      path.pop()
    }
  }
  const directives = directivesOf(visitFields, budget, isTop && kind === 'negotiation')
  // A negotiation cannot be held for review, so a doubt about its wording would cost it a rejection.
  return kind === 'negotiation' ? directives.filter(({ isDoubtful }) => !isDoubtful) : directives
}

type Part = { packet: JsonObject; inContent: Directive[]; directives: Directive[] }

function partOf(packet: JsonObject, prefix: string[], kind: MessageKind, budget: Budget): Part {
  const inContent = directivesOf(
    (visit) => visitStrings(packet.content, visit, [...prefix, 'content']),
    budget,
  )
  return { packet, inContent, directives: [...inContent, ...outsideContent(packet, prefix, kind, budget)] }
}

/** Screens a message, valid or not, and the packets nested in it. A tripwire: passing proves nothing. */
export function checkContent(message: JsonObject): ScreenRefusal | undefined {
  const kind = messageKind(message)
  const budget = new Budget()
  const parts = [partOf(message, [], kind, budget)]
  for (const field of nestedFields) {
    const packet = message[field]
    if (isJsonObject(packet)) parts.push(partOf(packet, [field], kind, budget))
  }

  // SCREEN-2: the first content that matches is the one reported.
  const reported =
    parts.find(({ inContent }) => inContent.length > 0) ??
    parts.find(({ directives }) => directives.length > 0)
  if (!reported) return budget.isSpent ? overBudget(packetRefOf(message)) : undefined

  const { packet, inContent, directives } = reported
  const ownRef = isUsableString(packet.id) ? packet.id : unknownRef
  const packetRef = packet === message && inContent.length === 0 ? packetRefOf(message) : ownRef
  const all = parts.flatMap((part) => part.directives)
  const screening = screeningOf(packetRef, directives, all)
  return budget.isSpent ? overBudget(packetRef, screening) : screening
}
