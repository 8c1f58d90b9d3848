import { setTimeout as sleep } from 'node:timers/promises'
import type { Peer, Trust } from '@a2a/peer'
import type { FoundLesson } from './learner.ts'

export type DeliveredLesson = {
  failure: string
  remedy: string
  learningCommands: number
  status: string
  verdict: string
  pairs: number
  without: number
  with: number
  gateCommands: number
}

/** Pairs the senders with a receiver that listens on loopback. Each then knows it as `name`. */
export async function pairWithReceiver(
  receiver: Peer,
  name: string,
  senders: Record<string, Peer>,
  trust: Trust,
) {
  const { url } = await receiver.listen({ port: 0 })
  for (const [guest, sender] of Object.entries(senders))
    await sender.join((await receiver.invite({ url, name: guest, trust })).code, { name })
}

/** Learns a lesson at `sender`, sends it to the peer that it knows as "receiver", and waits out the trial. */
export async function sendAndAwaitTrial(
  sender: Peer,
  receiver: Peer,
  { lesson, commands }: FoundLesson,
): Promise<DeliveredLesson> {
  const { id } = await sender.learn(lesson)
  await sender.send(id, { to: 'receiver' })

  let shown = await receiver.show(id)
  while (shown.trials.some(({ state }) => state === 'queued' || state === 'running')) {
    await sleep(100)
    shown = await receiver.show(id)
  }

  const report = shown.trials.at(-1)?.report
  if (report?.verdict === 'no_evidence')
    throw new Error(`the trial on ${lesson.target} broke: ${report.cause}`)
  return {
    failure: String(lesson.target),
    remedy: String(lesson.details?.remedy),
    learningCommands: commands,
    status: shown.status,
    verdict: report?.verdict ?? 'not tried',
    pairs: report?.pairsRun ?? 0,
    without: report?.baselineRate ?? 0,
    with: report?.trialRate ?? 0,
    gateCommands: report?.cost ?? 0,
  }
}
