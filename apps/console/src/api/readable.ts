import {
  abbreviate,
  checkContent,
  type ExperiencePacket,
  formatJson,
  isJsonObject,
  type JsonObject,
  type JsonValue,
} from '@a2a/core'
import type { Lesson, Peer } from '@a2a/peer'

/** Holds one text from a packet and the keys that lead to it. The packet's author wrote both. */
export type Field = { path: string[]; text: string }

const titleKeys = ['title', 'name', 'problem', 'trigger', 'error', 'description', 'compressed_signal']
const leadingKeys = ['title', 'name', 'description', 'problem', 'trigger', 'error', 'fix']

const maxTitleLength = 140
const maxExcerptLength = 240

const maxFields = 300
const maxPathLength = 500

const isWord = (value: JsonValue): boolean => typeof value === 'string' && /^[^\n,]{1,60}$/.test(value)

/** Nothing is left out, not even a key with no value: a reviewer must see all that a model would. */
function* leavesOf(value: JsonValue, path: string[]): Generator<Field> {
  const members = Array.isArray(value)
    ? !value.every(isWord) && value.map((item, index) => [String(index + 1), item] as const)
    : isJsonObject(value) && Object.entries(value)
  if (!members) yield { path, text: Array.isArray(value) ? value.join(', ') : String(value) }
  else if (members.length === 0 && path.length > 0) yield { path, text: '' }
  else for (const [key, member] of members) yield* leavesOf(member, [...path, key])
}

/** Each field repeats its keys, so a small packet could make a vast page. Such a one is shown as its JSON. */
function fieldsOf(value: JsonObject): Field[] {
  const fields: Field[] = []
  for (const field of leavesOf(value, []))
    if (fields.push(field) > maxFields || field.path.join('').length > maxPathLength)
      return [{ path: ['as JSON'], text: formatJson(value) }]
  return fields
}

function rankOf({ path: [key = ''] }: Field): number {
  const rank = leadingKeys.indexOf(key)
  return rank >= 0 ? rank : leadingKeys.length + Number(key === 'meta')
}

function headlineOf({ id, content }: ExperiencePacket): { title: string; excerpt: string } {
  const texts = [...titleKeys.map((key) => content[key]), content.fix, ...Object.values(content)].filter(
    (text): text is string => typeof text === 'string' && text.trim() !== '',
  )
  const [first = id] = texts
  const second = texts.find((text) => text !== first) ?? ''
  return {
    title: abbreviate(first.trim().split(/\r?\n/, 1)[0] ?? '', maxTitleLength),
    excerpt: abbreviate(
      second
        .slice(0, maxExcerptLength * 2)
        .replace(/[ \t\r\n]+/g, ' ')
        .trim(),
      maxExcerptLength,
    ),
  }
}

/** Turns a packet into readable text. The screen runs again, since its findings are not stored. */
export function readable(packet: ExperiencePacket) {
  const { id, type, content, provenance, verification_claim, prior_outcomes, absorption, ...rest } = packet
  const { method, target, ...hints } = absorption
  const claims = { verification_claim, prior_outcomes, ...hints, ...rest }
  return {
    ...headlineOf(packet),
    type,
    method,
    target,
    provenance,
    content: fieldsOf(content).sort((a, b) => rankOf(a) - rankOf(b)),
    claims: fieldsOf(
      Object.fromEntries(Object.entries(claims).filter(([, value]) => value !== undefined)) as JsonObject,
    ),
    findings: checkContent(packet)?.findings ?? [],
  }
}

export type Readable = ReturnType<typeof readable>

export const isFlagged = ({ reason = '' }: { reason?: string }): boolean =>
  /^(isolated: )?content_policy/.test(reason)

export function rowOf(lesson: Lesson) {
  const { delta_id, status, evidence, sender, created_at, packet } = lesson
  return {
    delta_id,
    status,
    evidence,
    sender,
    created_at,
    isFlagged: isFlagged(lesson),
    ...headlineOf(packet),
  }
}

/** Finds a title for the subject of a record or an outbox item, which need not be a lesson. */
export async function titleOf(peer: Peer, deltaId: string | null): Promise<string | undefined> {
  const lesson = deltaId ? await peer.show(deltaId).catch(() => undefined) : undefined
  return lesson && lesson.delta_id === deltaId ? headlineOf(lesson.packet).title : undefined
}

export type LessonRow = ReturnType<typeof rowOf>
