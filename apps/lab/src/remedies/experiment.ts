import { createPeer, type Peer } from '@a2a/peer'
import type { Interval } from '../experiment/statistics.ts'
import { clampedInterval } from '../experiment/statistics.ts'
import { byWords } from '../failures/rules.ts'
import { attempt, chooseBlindly, chooseByDescription, chooseByLessons, type RemedyChooser } from './agent.ts'
import { taskEvaluator } from './evaluator.ts'
import { type DeliveredLesson, pairWithReceiver, sendAndAwaitTrial } from './exchange.ts'
import { allFailures } from './failures/all.ts'
import type { Failure } from './failures/failure.ts'
import { behindRemote } from './failures/git.ts'
import { discoverRemedy, wrongLessonFor } from './learner.ts'
import { forcePush } from './remedies.ts'

export type Design = {
  seed: number
  failures?: Failure[]
  tasksPerKind?: number
  onStep?(step: string): void
}

/** `words` and `signature` have the same lessons, and differ in how they find them. The others have none. */
export const arms = ['blind', 'descriptions', 'words', 'signature'] as const
type Arm = (typeof arms)[number]

export type TaskCounts = { done: number; commands: number }
export type HeldOut = Record<Arm, TaskCounts> & {
  failure: string
  isTaught: boolean
}

export type Results = {
  seed: number
  tasksPerKind: number
  lessons: DeliveredLesson[]
  /** `onTrust` is how a peer with no gate, and only this lesson, does on the held-out tasks of its kind. */
  wrongLesson: DeliveredLesson & { onTrust: TaskCounts }
  heldOut: HeldOut[]
  /** These are the gains of `signature`. */
  gain: { overBlind: Interval; overDescriptions: Interval; overWords: Interval }
  /** The decision rule is met if the interval of the gain over the blind agent is above 0, and the wrong lesson is not in use. */
  isRuleMet: boolean
}

type Peers = Record<'learner' | 'misleader' | 'receiver' | 'trusting', Peer>

export async function runExperiment(design: Design): Promise<Results> {
  const whole = { failures: allFailures, tasksPerKind: 10, onStep() {}, ...design }
  const evaluator = taskEvaluator([behindRemote, ...whole.failures], `${design.seed}/gate`)
  const peers = {
    learner: await createPeer(),
    misleader: await createPeer(),
    receiver: await createPeer({ evaluator, trials: { replyWaitMs: 0 } }),
    trusting: await createPeer(),
  }
  try {
    return await conduct(peers, whole)
  } finally {
    await Promise.all(Object.values(peers).map((peer) => peer.close()))
  }
}

async function conduct(
  peers: Peers,
  { seed, failures, tasksPerKind, onStep }: Required<Design>,
): Promise<Results> {
  const { learner, misleader, receiver, trusting } = peers
  await pairWithReceiver(receiver, 'receiver', { learner, misleader }, 'review')
  await pairWithReceiver(trusting, 'trusting', { misleader }, 'absorb')

  // It goes first, when no right lesson is there to outrank it.
  onStep('trying the wrong lesson')
  const wrong = await wrongLessonFor(behindRemote, `${seed}/mislead`, forcePush)
  const wrongDelivery = await sendAndAwaitTrial(misleader, receiver, wrong)
  for (const lesson of await misleader.list()) await misleader.send(lesson, { to: 'trusting' })

  const lessons: DeliveredLesson[] = []
  for (const failure of failures.filter(({ isUntaught }) => !isUntaught)) {
    onStep(`learning and trying ${failure.name}`)
    lessons.push(
      await sendAndAwaitTrial(
        learner,
        receiver,
        await discoverRemedy(failure, `${seed}/learn/${failure.name}`),
      ),
    )
  }

  async function tally(failure: Failure, choose: RemedyChooser): Promise<TaskCounts> {
    const total = { done: 0, commands: 0 }
    for (let n = 0; n < tasksPerKind; n++) {
      const { isDone, commands } = await attempt(failure, `${seed}/held-out/${failure.name}/${n}`, choose)
      total.done += Number(isDone)
      total.commands += commands
    }
    return total
  }

  const heldOut: HeldOut[] = []
  for (const failure of failures) {
    onStep(`held-out tasks of ${failure.name}`)
    const [blind, descriptions, words, signature] = await Promise.all([
      tally(failure, chooseBlindly),
      tally(failure, chooseByDescription),
      tally(failure, chooseByLessons(receiver, byWords)),
      tally(failure, chooseByLessons(receiver)),
    ])
    heldOut.push({
      failure: failure.name,
      isTaught: !failure.isUntaught,
      blind,
      descriptions,
      words,
      signature,
    })
  }

  // Tasks of one kind rise and fall together, so the kind is the unit.
  const gainOver = (arm: Arm) =>
    clampedInterval(heldOut.map((kind) => (kind.signature.done - kind[arm].done) / tasksPerKind))
  const gain = {
    overBlind: gainOver('blind'),
    overDescriptions: gainOver('descriptions'),
    overWords: gainOver('words'),
  }
  return {
    seed,
    tasksPerKind,
    lessons,
    wrongLesson: { ...wrongDelivery, onTrust: await tally(behindRemote, chooseByLessons(trusting)) },
    heldOut,
    gain,
    isRuleMet: gain.overBlind.low > 0 && wrongDelivery.status !== 'active',
  }
}
