import { existsSync } from 'node:fs'
import type { JsonObject } from '@a2a/core'
import type { Searcher } from '@a2a/peer'
import { type HostEvent, readHostEvent } from '../hosts/events.ts'
import { noteHookFired } from '../hosts/last-event.ts'
import type { HostName } from '../hosts/names.ts'
import type { Invocation } from '../invocation.ts'
import { currentProject } from '../project.ts'
import { forgetStaleRuns, mayBeFollowed, noteIfFollowed } from './followed-runs.ts'
import { lessonContext } from './lesson-context.ts'
import { readEvent } from './read-event.ts'
import { startSync } from './start-sync.ts'

/** Takes the event on standard input. The host gets its answer first, so that a fault in the bookkeeping cannot lose it. */
export async function handleEvent(
  host: HostName,
  call: Invocation,
  answer: (value: JsonObject) => void,
): Promise<void> {
  const event = readHostEvent(host, await readEvent())
  const { home } = call
  if (home === undefined) return
  noteHookFired(home, host)
  if (event === undefined) return
  const { run } = event
  const isPass = event.kind === 'command' && !event.hasFailed
  if (isPass && (run === undefined || !mayBeFollowed(home, run))) return

  const databaseUrl = await call.databaseUrl()
  // Only an episode is a reason to set up a home.
  const opensEpisode = event.kind === 'command' && run !== undefined
  if (!opensEpisode && databaseUrl === undefined && !existsSync(home)) return

  const peer = await call.searcher()
  if (event.kind === 'command') {
    const context = await contextAfter(event, peer)
    if (context) answer(event.answer(context))
  } else if (event.kind === 'start') forgetStaleRuns(home)
  else if (run !== undefined && mayBeFollowed(home, run)) await peer.episodes.endRun(run)

  if (run === undefined) return
  await noteIfFollowed(home, run, () => peer.episodes.isFollowing(run))
  // A session's start fetches lessons before they are needed, and a turn's end sends what it has learned.
  const due = isPass ? [] : await peer.claimDueSyncs({ isUrgent: event.kind !== 'command' })
  if (due.length > 0) startSync(home, databaseUrl, due)
}

async function contextAfter(
  event: HostEvent & { kind: 'command' },
  peer: Searcher,
): Promise<string | undefined> {
  const { run, id, command, hasFailed } = event
  const output = event.output().trim()
  const project = hasFailed ? currentProject(event.folder) : undefined
  const { items, request } = await peer.episodes.observe({ run, id, command, output, hasFailed, project })
  return items.length > 0 ? lessonContext(items) : request
}
