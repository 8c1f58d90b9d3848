import { actors, isKeyName } from './actors.ts'
import { minuteMs } from './durations.ts'
import type { EventBody, PendingRefusals } from './refusal-log.ts'
import type { WriteContext } from './services.ts'

/** A transaction that may be run again has to bring `pendingRefusals`. */
export type RecordingContext = WriteContext & { pendingRefusals?: PendingRefusals }

/** Records a message that stored no lesson. No quota of bytes covers these, so past a rate they are only counted. */
export async function recordMessage(write: RecordingContext, event: EventBody): Promise<void> {
  const { tx, settings, audit } = write
  const refusals = write.pendingRefusals ?? write.refusals
  if (audit.actor === actors.anonymous) {
    if (refusals.spendUnauthenticatedRate()) await tx.events.append({ ...audit, ...event })
    else refusals.fold(actors.anonymous, event)
    return
  }
  // A holder can hand its grant to any number of new keys, so all that are no peers share the rate of their root grant.
  const rootGrant = isKeyName(audit.actor) ? audit.request?.authority?.chain[0] : undefined
  const counter = { name: 'events', sender: rootGrant ?? audit.actor }
  const count = await tx.counters.increment(counter, audit.atMs, 60 * minuteMs)
  if (count <= settings.limits.eventsPerSenderPerHour) await tx.events.append({ ...audit, ...event })
  else refusals.fold(rootGrant ? actors.anonymous : audit.actor, event)
}
