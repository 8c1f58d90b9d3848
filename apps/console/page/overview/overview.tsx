import { Link, useSearchParams } from 'wouter'
import { Card, Facts, Heading, Tabs } from '../components/frame.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { Plot, ticksFor } from '../components/plot.tsx'
import { type OutputOf, useApi } from '../lib/api.ts'
import { counted, numberText, percent } from '../lib/format.ts'
import { MissingLessons } from './missing-lessons.tsx'
import { WhatHelps } from './what-helps.tsx'

export type Stats = OutputOf<'stats'>

const dayMs = 86_400_000
const dayFormat = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' })

/** Episodes leave no record, so the pulse would not tell of them. The more there are, the longer a read takes. */
const pollForEpisodes = { every: (stats?: Stats) => (stats && stats.episodes.total > 20_000 ? 30_000 : 5000) }

export function Overview() {
  const days = useSearchParams()[0].get('days') === '7' ? 7 : 30
  const query = useApi('stats', { days }, pollForEpisodes)
  const machines = query.data?.machines ?? []
  const where = machines.some((name) => name !== 'local')
    ? counted(machines.length, 'machine')
    : 'this machine'
  return (
    <>
      <Heading
        title="Overview"
        lead={`The commands that failed for agents on ${where}, and what lessons did about them.`}
      />
      <Tabs
        label="Period"
        tabs={[
          { name: 'Last 30 days', href: '/overview', isCurrent: days === 30 },
          { name: 'Last 7 days', href: '/overview?days=7', isCurrent: days === 7 },
        ]}
      />
      <Loaded query={query}>
        {(stats) =>
          stats.episodes.total + stats.lessons.length === 0 ? (
            <Empty title="No failures yet">
              Once <code>a2a install</code> has connected a coding agent, each command that fails is followed
              until it is mended. Meanwhile, see the <Link href="/inbox">inbox</Link> or{' '}
              <Link href="/lessons/new">write a lesson</Link>.
            </Empty>
          ) : (
            <>
              <Totals stats={stats} />
              <Days stats={stats} count={days} />
              <div className="halves">
                <WhatHelps stats={stats} />
                <MissingLessons missing={stats.missing} />
              </div>
            </>
          )
        }
      </Loaded>
      {query.data && <TrialSpending trials={query.data.trials} />}
    </>
  )
}

function TrialSpending({ trials: { runs, cost, today, limits, open } }: Pick<Stats, 'trials'>) {
  if (runs + open === 0) return null
  const within = (spent: number, limit: number | null) =>
    numberText(spent) + (limit === null ? '' : ` of ${numberText(limit)}`)
  return (
    <Card title="What trials cost">
      <Facts
        of={{
          'Runs today': within(today.runs, limits.runs),
          'Cost today': (cost > 0 || limits.cost !== null) && within(today.cost, limits.cost),
          'In the period': `${counted(runs, 'run')}${cost > 0 ? `, at a cost of ${numberText(cost)}` : ''}`,
          Queued: open,
        }}
      />
    </Card>
  )
}

const meanText = (mean: number | null): string => (mean === null ? '–' : mean.toFixed(1))

function Totals({ stats: { episodes, commands_to_fix: commands } }: { stats: Stats }) {
  const { total, resolved, with_lesson, open } = episodes
  const shareOf = (count: number) => (total === 0 ? '–' : percent(count / total))
  const tiles = [
    [numberText(total), `failures met${open > 0 ? `, besides ${numberText(open)} still open` : ''}`],
    [shareOf(resolved), `resolved (${numberText(resolved)})`],
    [shareOf(with_lesson), `matched a lesson (${numberText(with_lesson)})`],
    [meanText(commands.with_lesson), 'commands with a lesson'],
    [meanText(commands.without_lesson), 'commands without one'],
  ]
  return (
    <ul className="tiles">
      {tiles.map(([figure, meaning]) => (
        <li key={meaning} className="card">
          <strong>{figure}</strong> {meaning}
        </li>
      ))}
    </ul>
  )
}

function Days({ stats, count }: { stats: Stats; count: number }) {
  const lastMs = Math.max(Date.now(), Date.parse(stats.days.at(-1)?.day ?? stats.since))
  const dates = Array.from({ length: count }, (_, index) => new Date(lastMs - (count - 1 - index) * dayMs))
  const days = dates.map((date) => stats.days.find(({ day }) => date.toISOString().startsWith(day)))
  const steps = dates.map((date) => dayFormat.format(date))
  const commands = (side: keyof Stats['commands_to_fix']) =>
    days.map((day) => day?.commands_to_fix[side] ?? null)
  const { resolved, unresolved, routine } = stats.episodes
  const { with_lesson, without_lesson } = stats.commands_to_fix
  return (
    <div className="halves even">
      <Card title="Failures met and resolved">
        <Plot
          title="Failures a day"
          description={`${numberText(resolved)} were resolved, and ${numberText(unresolved)} were not`}
          kind="stacked"
          steps={steps}
          ticks={ticksFor(days.map((day) => day?.episodes.total ?? 0))}
          label={numberText}
          series={[
            { name: 'Resolved', className: 'with', values: days.map((day) => day?.episodes.resolved ?? 0) },
            {
              name: 'Unresolved',
              className: 'without',
              values: days.map((day) => day?.episodes.unresolved ?? 0),
            },
          ]}
        />
        <p className="caption">
          Days are in UTC.{' '}
          {routine > 0 &&
            `${numberText(routine)} of the failures were ordinary cycles of editing and testing.`}
        </p>
      </Card>
      <Card title="Commands to a fix">
        <Plot
          title="The mean of each day"
          description={`A fix took ${meanText(with_lesson)} commands with a lesson, and ${meanText(without_lesson)} without`}
          steps={steps}
          ticks={ticksFor([...commands('with_lesson'), ...commands('without_lesson')])}
          label={numberText}
          series={[
            { name: 'With a lesson', className: 'with', values: commands('with_lesson') },
            { name: 'Without', className: 'without', values: commands('without_lesson') },
          ]}
        />
        <p className="caption">
          This is only observed, since the failures that have lessons differ from the rest.
        </p>
      </Card>
    </div>
  )
}
