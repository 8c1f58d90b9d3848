import { type Lesson, lessonStatuses } from '@a2a/absorption-store'
import { formatProofFile, proveInclusion, readRecord } from '@a2a/audit'
import type { JsonObject, JsonValue } from '@a2a/core'
import { actors } from '../../context/actors.ts'
import type { ReadContext, Uses } from '../../context/services.ts'
import { endOverdueCommitments } from '../../model/commitments/unfinished.ts'

const maxRecordsInPage = 100

/** Each proof costs a signed checkpoint. */
const maxProofsInPage = 10

/** This much fits beside a result, in its context header. */
const maxLengthBesideResult = 5000

const standings = new Set<string>([...lessonStatuses, 'trial_queued'])

/** Returns the record of a lesson's last status, or the promise of its trial. Only its sender may have it. */
export async function statusRecord(
  view: ReadContext,
  lesson: Lesson,
  sender: string,
): Promise<string | undefined> {
  return (await latestEvents(view, lesson, sender)).find(({ kind }) => standings.has(kind))?.record
}

/** Returns the latest records of a lesson's status and of its trial, as far as they fit. */
export async function recordsBesideResult(
  view: ReadContext,
  lesson: Lesson,
  sender: string,
): Promise<string[]> {
  let length = 0
  return (await latestEvents(view, lesson, sender))
    .filter(({ kind }) => standings.has(kind) || kind.startsWith('trial_'))
    .map(({ record }) => record)
    .filter((record) => {
      length += record.length
      return length <= maxLengthBesideResult
    })
    .reverse()
}

const latestEvents = async ({ read }: ReadContext, { delta_id, sender }: Lesson, asker: string) =>
  sender === asker ? read.events.list({ deltaId: delta_id, first: 'newest', limit: 20 }) : []

/** Gives one page of the records that concern `sender`, oldest first. */
export async function recordsFor(
  services: Uses<'store' | 'transact' | 'keyring' | 'now'>,
  sender: string,
  request: JsonObject,
): Promise<JsonObject> {
  const { store, keyring } = services
  const commitment = textIn(request.commitment)
  if (commitment !== undefined) await endOverdueCommitments(services)
  const limit = request.proofs === true ? maxProofsInPage : maxRecordsInPage
  const events = await store.events.list({
    concerns: (commitment && (await namelessSenderOf(services, commitment))) || sender,
    commitment,
    workflow: textIn(request.workflow),
    afterSeq: Number.isSafeInteger(request.after) ? Number(request.after) : undefined,
    limit,
  })

  const records: JsonObject[] = []
  const identity = keyring.current()
  for (const { seq: cursor, record } of events) {
    const claims = request.proofs === true ? readRecord(record)?.claims : undefined
    const inclusion =
      claims?.issuer === identity.fingerprint &&
      (await proveInclusion({ storage: store.log, identity }, { epoch: claims.epoch, seq: claims.seq }))
    records.push({ cursor, record, ...(inclusion && { proof: formatProofFile(inclusion) }) })
  }
  return { records, more: events.length === limit }
}

/** An anonymous or shared-key sender cannot show who it is, so knowing the promise's random id has to do. */
async function namelessSenderOf({ store }: Uses<'store'>, id: string): Promise<string | undefined> {
  const sender = (await store.commitments.get(id))?.sender
  return sender === actors.anonymous || sender === actors.sharedKey ? sender : undefined
}

/** Text that cannot be in the log matches nothing, rather than everything. */
const textIn = (value: JsonValue | undefined): string | undefined =>
  value === undefined ? undefined : typeof value === 'string' && /^[!-~]{1,200}$/.test(value) ? value : '?'
