import { randomUUID } from 'node:crypto'

export const refused =
  'Error: connect ECONNREFUSED 127.0.0.1:5432\n    at TCPConnectWrap.afterConnect (node:net:1611:16)\n'
export const refusedLesson = {
  problem: 'Error: connect ECONNREFUSED 127.0.0.1:5432',
  fix: 'Start the database first',
}

export const locked = 'fatal: the deploy lock is held by another pipeline\n'
export const lockedLesson = { problem: locked.trim(), fix: 'Run make unlock' }

/** Stands for one run of an agent with a shell. */
export function agentRun({ episodes }, run = randomUUID()) {
  const observe = (command, output, hasFailed, id = randomUUID()) =>
    episodes.observe({ run, id, command, output, hasFailed })
  const agent = {
    fail: (command, output, id) => observe(command, output, true, id),
    pass: (command, output = '', id) => observe(command, output, false, id),
    end: () => episodes.endRun(run),

    /** Meets a failure, and mends it in as many commands as `effort` says, given whether a lesson was served. */
    async meet(output, effort = () => 1) {
      const met = await agent.fail('make deploy', output)
      for (let left = effort(met.items.length > 0); left > 1; left--) await agent.pass('git status')
      return { ...met, ...(await agent.pass('make deploy')), items: met.items, episode: met.episode }
    },
  }
  return agent
}

/** Coins that serve and withhold in turn. */
export function alternating() {
  let draws = 0
  return () => (draws++ % 2 === 0 ? 0 : 0.99)
}

/** Has fresh runs meet a failure until `isDone`, and says how many that took. It gives up after 60. */
export async function meetUntil(peer, output, effort, isDone) {
  let episodes = 0
  for (; episodes < 60 && !(await isDone()); episodes++) await agentRun(peer).meet(output, effort)
  return episodes
}

export const helpful = (isServed) => (isServed ? 1 : 8)
export const harmful = (isServed) => (isServed ? 8 : 1)
