import { abbreviate } from '@a2a/core'
import type { Episode } from '@a2a/peer'
import { statusLabel } from '../describe.ts'
import { counted } from '../output.ts'
import type { AgentRun } from './agent.ts'
import type { FieldTrial } from './field-trial.ts'

/** Shows each script that was tried on one line, with the build that followed it. */
export function describeRun({ episode, steps: [first, ...later], recorded }: AgentRun): string[] {
  const served = first?.items.map(({ content }) => `a2a serves a lesson: "${content.fix}"`) ?? []
  const tries = later.flatMap(({ command, hasFailed }, index) =>
    index % 2 === 1 ? [`$ ${later[index - 1]?.command}; ${command}`.padEnd(34) + outcome(hasFailed)] : [],
  )
  return [
    `$ ${first?.command}`,
    abbreviate(episode.error.split('\n')[0] ?? '', 100),
    ...(served.length > 0 ? served : ['a2a has no lesson for this error.']),
    ...tries,
    `The failure is ${episode.status} after ${counted(episode.commands ?? 0, 'command')}.`,
    ...(recorded
      ? [`a2a asks once for the fix, and the agent records "${recorded.packet.content.fix}"`]
      : []),
  ]
}

const outcome = (hasFailed: boolean): string => (hasFailed ? 'fails' : 'passes')

export function describeTrial({ lesson, episodes }: FieldTrial): string[] {
  if (lesson === undefined) return ['The hub refused one of the lessons.']
  const arm = (name: 'served' | 'withheld') => {
    const runs = episodes.filter((episode) => episode[name].includes(lesson.id))
    return runs.length === 0
      ? `never ${name}`
      : `${name} in ${counted(runs.length, 'run')}: ${meanCommands(runs)}`
  }
  return [
    `"${abbreviate(String(lesson.packet.content.fix), 100)}"`,
    `  ${arm('served')}; ${arm('withheld')}; now ${statusLabel(lesson)}`,
  ]
}

function meanCommands(episodes: Episode[]): string {
  const total = episodes.reduce((sum, { commands }) => sum + (commands ?? 0), 0)
  return `${Number((total / episodes.length).toFixed(1))} commands each`
}
