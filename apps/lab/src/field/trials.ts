import type { Peer } from '@a2a/peer'
import { failureOf, lessonAbout, playRun, type RunPlan } from './agent.ts'
import { Tally } from './tally.ts'
import { type Hub, type Machine, sync, type World } from './world.ts'

export type Verdict = 'gain' | 'harm' | 'none'

export type TrialResult = {
  verdict: Verdict
  /** Counts the episodes with a coin, for each machine that did the work. */
  episodes: number
  /** This is false if the peer's counts differ from what the agents saw. */
  isCountedRight: boolean
}

export type Trial = (world: World) => Promise<TrialResult>
export type DrawPlan = (random: () => number) => RunPlan

/** Every trial is of the lesson about the first. */
export const things = 'queue cache bucket index socket ledger mirror tunnel broker volume'.split(' ')
export const testedFailure = failureOf('queue')

/** A lesson's probation ends after this many episodes. The test over a sender never does, so its trials are cut off here. */
const maxEpisodes = 200

/** Gives nothing while the lesson is on probation. */
export async function verdictOn(peer: Peer, lessonId: string): Promise<Verdict | undefined> {
  const { evidence, reason_code } = await peer.show(lessonId)
  if (reason_code === 'probation') return undefined
  return evidence === 'field' ? 'gain' : reason_code === 'trial_failed' ? 'harm' : 'none'
}

/** Has a new sender put a lesson about one thing on probation at the hub. */
async function putOnProbation(world: World, hub: Hub, thing: string): Promise<string> {
  const sender = await world.member(hub, `${thing}-vendor`, { trust: 'field' })
  const { id } = await sender.peer.learn(lessonAbout(thing))
  await sync(sender)
  return id
}

/** A peer that loses episodes would never end a probation, and that must show as a miscount and not as a hang. */
const isOverdue = (tally: Tally): boolean => tally.episodes >= 1.1 * maxEpisodes

/** One machine tries a lesson until its probation ends. Each of `others` gets a lesson from another sender. */
export const oneMachine =
  (drawPlan: DrawPlan, others: string[] = []): Trial =>
  async (world) => {
    const hub = await world.hub()
    const id = await putOnProbation(world, hub, 'queue')
    for (const thing of others) await putOnProbation(world, hub, thing)

    const tally = new Tally()
    let verdict: Verdict | undefined
    while (verdict === undefined && !isOverdue(tally)) {
      const plan = drawPlan(world.random)
      const shown = await playRun(world, hub.peer, id, plan)
      verdict = await verdictOn(hub.peer, id)
      // A verdict in the middle of a run changes what its later meetings are shown.
      if (plan.output.includes(testedFailure)) tally.add(verdict ? shown.slice(0, 1) : shown)
    }
    world.wait(60)
    const { randomised } = await hub.peer.episodes.statsOf(id)
    return {
      verdict: verdict ?? 'none',
      episodes: tally.episodes,
      isCountedRight: tally.agreesWith(randomised),
    }
  }

/** Laptops take turns, each syncs after its run, and the verdict is the hub's. */
export const pooled =
  (size: number, plan: RunPlan): Trial =>
  async (world) => {
    const hub = await world.hub()
    const laptops: Machine[] = []
    for (let index = 0; index < size; index++)
      laptops.push(await world.member(hub, `laptop-${index}`, { trust: 'absorb' }))
    const id = await putOnProbation(world, hub, 'queue')
    await sync(...laptops)

    const tally = new Tally()
    let verdict: Verdict | undefined
    while (verdict === undefined && !isOverdue(tally)) {
      const laptop = laptops.shift()
      if (laptop === undefined) break
      // A laptop that has reached a verdict of its own draws no more coins.
      if (await verdictOn(laptop.peer, id)) continue
      tally.add(await playRun(world, laptop.peer, id, plan))
      await sync(laptop)
      laptops.push(laptop)
      verdict = await verdictOn(hub.peer, id)
    }
    const { randomised } = await hub.peer.episodes.statsOf(id)
    return {
      verdict: verdict ?? 'none',
      episodes: tally.episodes / size,
      isCountedRight: tally.agreesWith(randomised),
    }
  }

/** One sender has ten lessons, whose failures come in turn, and the verdict is the one on the sender. */
export const wholeSender =
  (commands: RunPlan['commands']): Trial =>
  async (world) => {
    const hub = await world.hub()
    const sender = await world.member(hub, 'vendor', { trust: 'field' })
    const lessons: { thing: string; id: string }[] = []
    for (const thing of things) lessons.push({ thing, id: (await sender.peer.learn(lessonAbout(thing))).id })
    await sync(sender)

    const tally = new Tally()
    let verdict: Verdict | undefined
    while (verdict === undefined && tally.episodes < maxEpisodes) {
      const lesson = lessons.shift()
      if (lesson === undefined) break
      if (await verdictOn(hub.peer, lesson.id)) continue
      tally.add(await playRun(world, hub.peer, lesson.id, { output: failureOf(lesson.thing), commands }))
      lessons.push(lesson)
      verdict = (await hub.peer.peers())[0]?.field_verdict
    }
    const { senders } = await hub.peer.episodes.stats()
    return {
      verdict: verdict ?? 'none',
      episodes: tally.episodes,
      isCountedRight: tally.agreesWith(senders[0]?.randomised),
    }
  }
