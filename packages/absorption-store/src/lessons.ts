import { A2AError, canonicalJson, type ExperiencePacket, formatJson } from '@a2a/core'
import type { Cause, EventWriter } from './events.ts'
import {
  type Lesson,
  type LessonRow,
  type LessonStatus,
  type Origin,
  type Standing,
  toLesson,
} from './lesson.ts'
import { type Sql, type SqlValue, where } from './sql.ts'

/** What a lesson is known by. `variant` tells apart those whose author cannot vouch for an id, and is else empty. */
export type LessonKey = { author: string; id: string; variant: string }

export type NewLesson = {
  deltaId: string
  author: string
  variant: string
  sender: string
  origin: Origin
  packetDigest: string
  contentDigest: string
  packet: ExperiencePacket
}

export type LessonFilter = {
  status?: LessonStatus
  sender?: string
  target?: string
  contentDigest?: string
  /** Continues a listing after the lesson with this `delta_id`. */
  after?: string
  /** Default `newest`. */
  first?: 'newest' | 'oldest'
}

export type Tally = { status: LessonStatus; lessons: number; size_bytes: number }

export type LessonReader = {
  get(deltaId: string): Promise<Lesson | undefined>
  find(key: LessonKey): Promise<Lesson | undefined>
  /** Several authors can choose the same packet id. */
  withPacketId(id: string, limit: number): Promise<Lesson[]>
  list(filter: LessonFilter, limit: number): Promise<Lesson[]>
  /** How much each status holds of one sender's lessons. It takes constant time. */
  tallies(sender: string): Promise<Tally[]>
  /** The `delta_id` of the lesson whose rollback keeps this content out, if any. */
  barredBy(contentDigest: string): Promise<string | undefined>
}

/** Each of these appends its own event, so no caller can change a lesson without a record. */
export type LessonWriter = LessonReader & {
  add(lesson: NewLesson, standing: Standing, cause: Cause): Promise<Lesson>
  /** `bar` keeps the content out from now on. Becoming active lifts any bar, and becoming isolated its own. */
  update(deltaId: string, standing: Standing, cause: Cause & { bar?: boolean }): Promise<Lesson>
}

export function lessonReader(sql: Sql): LessonReader {
  const select = async (rest: string, ...values: SqlValue[]) =>
    (await sql.all<LessonRow>(`SELECT * FROM lessons ${rest}`, ...values)).map(toLesson)

  return {
    get: async (deltaId) => (await select('WHERE delta_id = ?', deltaId))[0],

    find: async ({ id, author, variant }) =>
      (await select('WHERE packet_id = ? AND author = ? AND variant = ?', id, author, variant))[0],

    withPacketId: (id, limit) => select('WHERE packet_id = ? ORDER BY seq DESC LIMIT ?', id, limit),

    list({ status, sender, target, contentDigest, after, first = 'newest' }, limit) {
      const [beyond, order] = first === 'newest' ? ['<', 'DESC'] : ['>', 'ASC']
      const { clause, values } = where(
        ['status = ?', status],
        ['sender = ?', sender],
        ['target = ?', target],
        ['content_digest = ?', contentDigest],
        [`seq ${beyond} (SELECT seq FROM lessons WHERE delta_id = ?)`, after],
      )
      return select(`${clause} ORDER BY seq ${order} LIMIT ?`, ...values, limit)
    },

    tallies: (sender) =>
      sql.all(
        'SELECT status, lessons, size_bytes FROM lesson_tallies WHERE sender = ? AND lessons > 0',
        sender,
      ),

    async barredBy(contentDigest) {
      const query = 'SELECT delta_id FROM barred_content WHERE content_digest = ?'
      return (await sql.get<{ delta_id: string }>(query, contentDigest))?.delta_id
    },
  }
}

export function lessonWriter(sql: Sql, events: EventWriter): LessonWriter {
  async function tally({ sender, status, size_bytes }: LessonRow, sign: 1 | -1): Promise<void> {
    await sql.run(
      `INSERT INTO lesson_tallies (sender, status, lessons, size_bytes) VALUES (?, ?, ?, ?)
       ON CONFLICT (sender, status) DO UPDATE SET
         lessons = lesson_tallies.lessons + excluded.lessons,
         size_bytes = lesson_tallies.size_bytes + excluded.size_bytes`,
      sender,
      status,
      sign,
      sign * size_bytes,
    )
  }

  async function record(
    row: LessonRow | undefined,
    standing: Standing,
    { actor, atMs }: Cause,
  ): Promise<Lesson> {
    if (row === undefined)
      throw new A2AError('store_unusable', 'the store did not return the lesson that it wrote')
    const { status, reason, evidence, effect } = standing
    const detail = { reason, evidence, note: effect?.note }
    await events.append({ kind: status, deltaId: row.delta_id, actor, atMs, detail })
    await tally(row, 1)
    return toLesson(row)
  }

  return {
    ...lessonReader(sql),

    async add(lesson, standing, cause) {
      const packet = canonicalJson(lesson.packet)
      const row = await sql.get<LessonRow>(
        `INSERT INTO lessons (delta_id, packet_id, author, variant, sender, origin, target, packet_digest,
           content_digest, packet, size_bytes, created_at, updated_at, status, reason, evidence, effect)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *`,
        lesson.deltaId,
        lesson.packet.id,
        lesson.author,
        lesson.variant,
        lesson.sender,
        lesson.origin,
        lesson.packet.absorption.target ?? null,
        lesson.packetDigest,
        lesson.contentDigest,
        packet,
        Buffer.byteLength(packet),
        cause.atMs,
        cause.atMs,
        ...standingColumns(standing),
      )
      return record(row, standing, cause)
    },

    async update(deltaId, standing, cause) {
      const before = await sql.get<LessonRow>('SELECT * FROM lessons WHERE delta_id = ?', deltaId)
      if (before === undefined)
        throw new A2AError('lesson_not_found', `no lesson has the delta_id ${deltaId}`)
      await tally(before, -1)

      if (standing.status === 'active') {
        await sql.run('DELETE FROM barred_content WHERE content_digest = ?', before.content_digest)
      } else if (standing.status === 'isolated') {
        const lift = 'DELETE FROM barred_content WHERE content_digest = ? AND delta_id = ?'
        await sql.run(lift, before.content_digest, deltaId)
      } else if (cause.bar) {
        const insert =
          'INSERT INTO barred_content (content_digest, delta_id) VALUES (?, ?) ON CONFLICT DO NOTHING'
        await sql.run(insert, before.content_digest, deltaId)
      }

      const row = await sql.get<LessonRow>(
        `UPDATE lessons SET status = ?, reason = ?, evidence = ?, effect = ?, updated_at = ?
         WHERE delta_id = ? RETURNING *`,
        ...standingColumns(standing),
        cause.atMs,
        deltaId,
      )
      return record(row, standing, cause)
    },
  }
}

function standingColumns({ status, reason, evidence, effect }: Standing): SqlValue[] {
  return [status, reason ?? null, evidence ?? null, effect === undefined ? null : formatJson(effect)]
}
