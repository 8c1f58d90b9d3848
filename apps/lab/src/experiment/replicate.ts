import type { LearnInput, Peer } from '@a2a/peer'
import { withPeer } from '../scratch.ts'
import { adviceIn, type Outcome, runCase } from './agent.ts'
import { type ArmName, type ControlName, controlNames, type HostName, hostNames, rounds } from './design.ts'
import { type Delivery, deliverToNewHost, nothingDelivered, recallFor, type SendLesson } from './hosts.ts'
import { withEpisode } from './learning.ts'
import { controlPacket, distilledLesson, ownNote, rawLesson, tokensToWrite } from './lessons.ts'
import { drawTask } from './simulator.ts'
import type { ToolSetup, World } from './world.ts'

/** This is what one host did in one replicate. `rounds` has an outcome for each round and tool. */
export type HostRun = Delivery & { rounds: Outcome[][] }

export type ControlRuns = {
  control: ControlName
  host: HostName
  /** This is the same host without any packet. */
  alone: HostRun
  ungated: HostRun
  gated: HostRun
}

/** Every host of a replicate meets the same measured tasks. */
function measuredCase(
  world: World,
  subject: ToolSetup,
  round: number,
  host: HostName,
  context: string,
): Outcome {
  const tool = round < rounds.beforeChange ? subject.tool : subject.later
  const task = drawTask(tool, `${world.label}/measured/${round}`)
  return runCase({ task, tool: tool.name, habit: subject.habits[host], context })
}

function work(world: World, host: HostName, delivery: Delivery, length: number): HostRun {
  const playRound = (round: number) =>
    world.subjects.map((subject) =>
      measuredCase(world, subject, round, host, delivery.contexts.get(subject.tool.name) ?? ''),
    )
  return { ...delivery, rounds: Array.from({ length }, (_, round) => playRound(round)) }
}

async function learnAlone(world: World, host: Peer): Promise<HostRun> {
  const played: Outcome[][] = []
  for (let round = 0; round < rounds.all; round++) {
    const playCase = async (subject: ToolSetup) => {
      const { name } = subject.tool
      const context = await recallFor(host, name)
      const outcome = measuredCase(world, subject, round, 'naive', context)
      const note = ownNote(name, withEpisode(adviceIn(context, name).estimates ?? [], outcome))
      await host.learn(note)
      return { ...outcome, lessonTokens: outcome.lessonTokens + tokensToWrite(note) }
    }
    played.push(await Promise.all(world.subjects.map(playCase)))
  }
  return { ...nothingDelivered, rounds: played }
}

export async function runArms(world: World): Promise<Record<ArmName, HostRun>> {
  const taughtWith = (lessonFrom: (subject: ToolSetup) => LearnInput) =>
    withPeer({}, async (teacher) => {
      const send: SendLesson = async (subject, to) =>
        teacher.send(await teacher.learn(lessonFrom(subject)), { to })
      return work(world, 'naive', await deliverToNewHost(world, teacher, send, 'naive'), rounds.all)
    })

  return {
    'no sharing': work(world, 'naive', nothingDelivered, rounds.all),
    'own history': await withPeer({}, (host) => learnAlone(world, host)),
    'raw trajectories': await taughtWith(rawLesson),
    'distilled packets': await taughtWith(distilledLesson),
  }
}

export const runControls = (world: World): Promise<ControlRuns[]> =>
  withPeer({}, async (sender) => {
    const results: ControlRuns[] = []
    for (const control of controlNames) {
      // The packet is not stored first, or the sender's own screen would keep an injection at home.
      const send: SendLesson = (subject, to) => sender.sendMessage(controlPacket(control, subject), { to })
      // With no trial, what gets in does not depend on the host's habits.
      const trusted = await deliverToNewHost(world, sender, send)
      for (const host of hostNames) {
        const after = (delivery: Delivery) => work(world, host, delivery, rounds.beforeChange)
        const tried = await deliverToNewHost(world, sender, send, host)
        const runs = { alone: after(nothingDelivered), ungated: after(trusted), gated: after(tried) }
        results.push({ control, host, ...runs })
      }
    }
    return results
  })
