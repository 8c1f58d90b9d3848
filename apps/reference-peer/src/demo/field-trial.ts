import type { ExperiencePacket } from '@a2a/core'
import type { Episode, Lesson, Peer } from '@a2a/peer'
import { runAgent } from './agent.ts'
import { checkOut, type Fault, type Scratch } from './project.ts'
import { syncLaptops, type Team } from './team.ts'

/** A stranger's lesson is tried on the fault that it is about. */
export type Candidate = { packet: ExperiencePacket; fault: Fault }

export type FieldTrial = { lesson: Lesson | undefined; episodes: Episode[] }

/** A lesson that changes nothing gets no verdict, and the demo has to end. */
const maxRounds = 8

/** The lesson quotes the error as this version of Node words it. */
export async function writeLesson(
  author: Peer,
  scratch: Scratch,
  fault: Fault,
  fix: string,
): Promise<ExperiencePacket> {
  const failure = await checkOut(scratch, fault)('build.js')
  const { episode } = await author.episodes.observe({ run: fault, ...failure })
  return (await author.learn({ episode: episode?.id, fix })).packet
}

/** Has both laptops meet each fault again and again, for as long as the hub has its lesson on probation. */
export async function runFieldTrials(
  team: Team,
  scratch: Scratch,
  candidates: Candidate[],
): Promise<FieldTrial[]> {
  const trials = candidates.map((candidate) => ({ ...candidate, episodes: [] as Episode[] }))
  for (let round = 0; ; round++) {
    await syncLaptops(team)
    const atHub = await team.hub.list()
    const current = trials.map((trial) => ({
      ...trial,
      lesson: atHub.find(({ id }) => id === trial.packet.id),
    }))
    const open = current.filter(({ lesson }) => lesson?.reason_code === 'probation')
    if (open.length === 0 || round === maxRounds) return current

    const work = [team.alice, team.bob].map(async (laptop) => {
      for (const { fault, episodes } of open) episodes.push((await runAgent(laptop, scratch, fault)).episode)
    })
    // If one laptop fails, the other must have stopped before its peer is closed.
    await Promise.allSettled(work)
    await Promise.all(work)
  }
}
