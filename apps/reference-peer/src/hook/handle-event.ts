import { existsSync } from 'node:fs'
import type { JsonObject } from '@a2a/core'
import type { Searcher } from '@a2a/peer'
import { exitStatus } from '../exit-status.ts'
import { catchUpBeforeLookup, refreshForHook } from '../follow/before-lookup.ts'
import type { HostEvent } from '../hosts/events.ts'
import { type CommonFlags, Invocation } from '../invocation.ts'
import { printStderr } from '../output.ts'
import { currentProject } from '../project.ts'
import { cachedConfig, cachedRepositoryIds } from './cache.ts'
import { forgetStaleRuns, mayBeFollowed, noteIfFollowed } from './followed-runs.ts'
import { lessonContext } from './lesson-context.ts'
import { startSync } from './start-sync.ts'

/** This is longer than a write waits for its turn. It is reached if the store cannot even be read, as while it is being moved. */
const maxIdleMs = 4000

type StoreLocation = { home: string; databaseUrl: string | undefined }

type Answer = (value: JsonObject) => void

/** Takes an event into the store. The host gets its answer first, so that a fault in the bookkeeping cannot lose it. */
export async function handleEvent(
  event: HostEvent,
  flags: CommonFlags & { home: string },
  answer: Answer,
): Promise<void> {
  const call = new Invocation(flags, await cachedConfig(flags.home))
  const watch = giveUpWhenIdle()
  await follow(event, flags.home, call, answer)
    .finally(() => call.close())
    .finally(() => clearInterval(watch))
}

/** Time spent working does not count, so a busy machine is not taken for a store that hangs. */
function giveUpWhenIdle(): NodeJS.Timeout {
  const start = performance.eventLoopUtilization()
  return setInterval(() => {
    if (performance.eventLoopUtilization(start).idle < maxIdleMs) return
    printStderr(`a2a: the hook gave up after ${maxIdleMs} ms of waiting for the store`)
    process.exit(exitStatus.done)
  }, 250).unref()
}

async function follow(event: HostEvent, home: string, call: Invocation, answer: Answer): Promise<void> {
  const { run } = event
  const isPass = event.kind === 'command' && !event.hasFailed
  const databaseUrl = await call.databaseUrl()
  // Only an episode is a reason to set up a home.
  const opensEpisode = event.kind === 'command' && run !== undefined
  if (!opensEpisode && databaseUrl === undefined && !existsSync(home)) return

  const peer = await call.searcher()
  try {
    await noteEvent(event, { home, databaseUrl }, peer, answer)
  } finally {
    // A session's start fetches lessons before they are needed, and a turn's end sends what it has learned.
    const maySync = run !== undefined && !isPass
    const due = maySync ? await peer.claimDueSyncs({ isUrgent: event.kind !== 'command' }) : []
    if (due.length > 0) startSync(home, databaseUrl, due)
  }
}

async function noteEvent(
  event: HostEvent,
  store: StoreLocation,
  peer: Searcher,
  answer: Answer,
): Promise<void> {
  const { run } = event
  const { home } = store
  // The start and the end of a turn examine every followed file, and wait for no reading.
  if (event.kind !== 'command') await catchUpBeforeLookup(peer, store, 0)
  if (event.kind === 'command') {
    const context = await contextAfter(event, store, peer)
    if (context) answer(event.answer(context))
  } else if (event.kind === 'start') forgetStaleRuns(home)
  else if (run !== undefined && mayBeFollowed(home, run)) await peer.episodes.endRun(run)

  if (run !== undefined) await noteIfFollowed(home, run, () => peer.episodes.isFollowing(run))
}

async function contextAfter(
  event: HostEvent & { kind: 'command' },
  store: StoreLocation,
  peer: Searcher,
): Promise<string | undefined> {
  const { run, id, command, hasFailed } = event
  const output = event.output().trim()
  const project = hasFailed
    ? currentProject(event.folder, (checkout) => cachedRepositoryIds(store.home, checkout))
    : undefined
  const { items, request } = await peer.episodes.observe({
    run,
    id,
    command,
    output,
    hasFailed,
    project,
    environment: process.env,
    refresh: refreshForHook(peer, store),
  })
  return items.length > 0 ? lessonContext(items) : request
}
