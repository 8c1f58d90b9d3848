import { abbreviate } from '@a2a/core'
import type { Episode } from '@a2a/peer'
import { counted } from '../output.ts'

const errorLinesShown = 2

/** The lines are indented and marked, so that a command's output cannot pose as our own words. */
export const describeFailure = (command: string | null | undefined, error = ''): string[] => [
  ...(command ? [`    $ ${abbreviate(command.replace(/\s+/g, ' '), 110)}`] : []),
  ...error.split('\n', errorLinesShown).flatMap((line) => (line ? [`    | ${abbreviate(line, 110)}`] : [])),
]

export function describeEpisode(episode: Episode): string[] {
  const { id, opened_at, status, commands, score, served, withheld, is_routine, recorded_as } = episode
  const facts = [
    status === 'resolved'
      ? `resolved ${commands === null ? `with score ${score}` : `in ${counted(commands, 'command')}`}`
      : status,
    served.length > 0 && `served ${served.join(', ')}`,
    withheld.length > 0 && `withheld ${withheld.join(', ')}`,
    served.length + withheld.length === 0 && (is_routine ? 'an edit-and-test cycle' : 'no lesson'),
    recorded_as && `recorded as ${recorded_as}`,
  ]
  const time = `${opened_at.slice(0, 16).replace('T', ' ')} UTC`
  return [
    `${id}  ${time}  ${facts.filter(Boolean).join('; ')}`,
    ...describeFailure(episode.command, episode.error),
  ]
}
