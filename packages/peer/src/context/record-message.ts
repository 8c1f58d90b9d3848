import { actors, isKeyName } from './actors.ts'
import { minuteMs } from './durations.ts'
import type { EventBody } from './refusal-log.ts'
import type { WriteContext } from './services.ts'

/** Records a message that stored no lesson. No quota of bytes covers these, so past a rate they are only counted. */
export async function recordMessage(
  { tx, settings, audit, refusals }: WriteContext,
  event: EventBody,
): Promise<void> {
  if (audit.actor === actors.anonymous) {
    if (!refusals.foldsUnauthenticated(event)) await tx.events.append({ ...audit, ...event })
    return
  }
  // A holder can hand its grant to any number of new keys, so all that are no peers share the rate of their root grant.
  const rootGrant = isKeyName(audit.actor) ? audit.request?.authority?.chain[0] : undefined
  const counter = { name: 'events', sender: rootGrant ?? audit.actor }
  const count = await tx.counters.increment(counter, audit.atMs, 60 * minuteMs)
  if (count <= settings.limits.eventsPerSenderPerHour) await tx.events.append({ ...audit, ...event })
  else refusals.fold(rootGrant ? actors.anonymous : audit.actor, event)
}
