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
import { type LessonReader, lessonReader } from './lesson-reader.ts'
import { documentOf } from './search/document.ts'
import type { TermIndexWriter } from './search/term-index.ts'
import { isoTime, type Sql, type SqlValue } from './sql.ts'

export type NewLesson = {
  deltaId: string
  author: string
  variant: string
  sender: string
  origin: Origin
  project?: string
  /** The packet id of an earlier lesson that this one replaces. */
  supersedes?: string
  /** When it expires, if it is still isolated then. */
  waitsUntilMs?: number
  conditionalUntilMs?: number
  packetDigest: string
  contentDigest: string
  packet: ExperiencePacket
}

/** Each of these appends its own event, so no caller can change a lesson without a record. */
export type LessonWriter = LessonReader & {
  add(lesson: NewLesson, standing: Standing, cause: Cause): Promise<Lesson>
  /** `bar` keeps the content out from now on. Becoming active lifts any bar, and becoming isolated its own. */
  update(deltaId: string, standing: Standing, cause: Cause & { bar?: boolean }): Promise<Lesson>
  /** Moves the end of a conditional lesson. With `undefined` it is conditional no more. */
  setCondition(deltaId: string, untilMs: number | undefined, cause: Cause): Promise<void>
}

const outcomes: Record<LessonStatus, string> = {
  isolated: 'allow',
  active: 'absorbed',
  rejected: 'deny',
  rolled_back: 'rolled_back',
  expired: 'expired',
  superseded: 'superseded',
}

/** A reason begins with a code of ours. What follows may quote a sender, and stays out of the record. */
const codeIn = (reason = ''): string | undefined => /^[a-z_]{1,64}/.exec(reason)?.[0]

export function lessonWriter(sql: Sql, events: EventWriter, terms: TermIndexWriter): LessonWriter {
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

  async function record(row: LessonRow | undefined, standing: Standing, cause: Cause): Promise<Lesson> {
    if (row === undefined)
      throw new A2AError('store_unusable', 'the store did not return the lesson that it wrote')
    const { status, reason, evidence, effect } = standing
    const detail = { reason, evidence, note: effect?.note }
    const decision = {
      outcome: outcomes[status],
      reason: evidence ?? codeIn(reason),
      subject: row.packet_digest,
    }
    await events.append({
      ...cause,
      kind: status,
      deltaId: row.delta_id,
      detail,
      decision,
      concerns: row.sender,
    })
    await tally(row, 1)
    const lesson = toLesson(row)
    // Only what can be served is indexed, so a flood of packets that wait costs search nothing.
    if (status === 'active') {
      await terms.add(row.seq, {
        ...documentOf(lesson.packet),
        ...(row.conditional_until !== null && { may_expire: 1 }),
        delta_id: row.delta_id,
        project: row.project,
      })
    }
    return lesson
  }

  return {
    ...lessonReader(sql),

    async add(lesson, standing, cause) {
      const packet = canonicalJson(lesson.packet)
      const row = await sql.get<LessonRow>(
        `INSERT INTO lessons (delta_id, packet_id, author, variant, sender, origin, target, project,
           supersedes, waits_until, conditional_until, packet_digest, content_digest,
           packet, size_bytes, created_at, updated_at, status, reason, evidence, effect)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *`,
        lesson.deltaId,
        lesson.packet.id,
        lesson.author,
        lesson.variant,
        lesson.sender,
        lesson.origin,
        lesson.packet.absorption.target ?? null,
        lesson.project ?? null,
        lesson.supersedes ?? null,
        lesson.waitsUntilMs ?? null,
        lesson.conditionalUntilMs ?? null,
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
      await terms.remove(before.seq)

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

    async setCondition(deltaId, untilMs, cause) {
      await sql.run('UPDATE lessons SET conditional_until = ? WHERE delta_id = ?', untilMs ?? null, deltaId)
      const until = untilMs === undefined ? null : isoTime(untilMs)
      await events.append({ ...cause, kind: 'condition_changed', deltaId, detail: { until } })
    },
  }
}

function standingColumns({ status, reason, evidence, effect }: Standing): SqlValue[] {
  return [status, reason ?? null, evidence ?? null, effect === undefined ? null : formatJson(effect)]
}
