import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../wait.ts'
import type { Harness, HarnessOptions } from './harness.ts'
import type { Replica } from './replica.ts'

export type Scenario = Pick<HarnessOptions, 'windowSeconds' | 'isProxied'> & {
  only?: HarnessOptions['store']
  /** These counts show that the fault took effect. A run in which one is zero proves nothing, and fails. */
  requiredCounts: string[]
  /** It throws if the replicas do not recover. */
  run(harness: Harness, options: { kills: number }): Promise<void>
}

const hourMs = 3_600_000

export const scenarios = {
  /** One time in four both replicas die, so that the store has to recover with nobody holding it open. */
  kills: {
    requiredCounts: ['requests cut off'],
    async run({ replicas, traffic, random }, { kills }) {
      traffic.start()
      for (let round = 0; round < kills; round++) {
        const victims = round % 4 === 3 ? replicas : [replicas[random() < 0.5 ? 0 : 1]]
        await traffic.flows(5)
        await sleep(random() * 500)
        // The burst makes the kill likely to fall inside a commit, or between one and its replies.
        traffic.burst(32)
        await sleep(random() * 30)
        await Promise.all(victims.map((victim) => victim.stop('SIGKILL')))
        await Promise.all(victims.map((victim) => victim.start()))
      }
    },
  },

  /** The killed replica stays down. */
  takeover: {
    requiredCounts: ['trials started again'],
    async run(harness) {
      const { holder, isAbsorbed } = await stallTrial(harness)
      harness.traffic.start()
      await holder.stop('SIGKILL')
      await isAbsorbed()
    },
  },

  /** The replica wakes with an expired lease, and with an evaluator that has its answer ready. */
  frozen: {
    requiredCounts: ['trials started again'],
    async run(harness) {
      const { holder, other, resume, isAbsorbed } = await stallTrial(harness)
      // PostgreSQL takes the lock from a frozen replica. SQLite cannot, so there it has to be caught without it.
      if (harness.cluster) {
        harness.traffic.start()
        await harness.traffic.flows(20)
      }
      await until('it is frozen', async () => {
        holder.signal('SIGSTOP')
        if (harness.cluster || (await sleep(1100).then(() => other.answers('/readyz')))) return true
        holder.signal('SIGCONT')
        return false
      })
      resume()
      await isAbsorbed()
      holder.signal('SIGCONT')
      await recover(harness)
    },
  },

  restart: {
    only: 'postgres',
    requiredCounts: ['requests told to retry'],
    async run(harness) {
      harness.traffic.start()
      for (const how of ['crash', 'cleanly'] as const) {
        await harness.traffic.flows(30)
        await harness.cluster?.stop(how)
        await checkDuringOutage(harness)
        await harness.cluster?.start()
        await recover(harness)
      }
    },
  },

  cuts: {
    only: 'postgres',
    isProxied: true,
    requiredCounts: ['requests told to retry'],
    async run(harness) {
      harness.traffic.start()
      for (let round = 0; round < 10; round++) {
        await harness.traffic.flows(5)
        harness.traffic.burst(16)
        await sleep(harness.random() * 30)
        await (round % 2 === 0 ? harness.proxy?.cut() : harness.proxy?.cutAfterCommit())
      }
      await recover(harness)
    },
  },

  /** First the room runs out in the middle of a write, and then there is none at all. */
  disk: {
    only: 'sqlite',
    requiredCounts: ['requests told to retry'],
    async run(harness) {
      const { replicas, traffic, home, random } = harness
      const limitTo = (bytes: number | 'unlimited') => {
        for (const replica of replicas) replica.limitFileSize(bytes)
      }
      traffic.start()
      await traffic.flows(30)
      limitTo(statSync(join(home, 'store.db-wal')).size + Math.floor(random() * 200_000))
      await until('the disk is full', () => traffic.ledger.askedToRetry > 0)
      limitTo(0)
      await checkDuringOutage(harness)
      limitTo('unlimited')
      await recover(harness)
    },
  },

  /** The senders follow each jump, as they would on a shared time service, so nonces are stored and dropped in the future. */
  clock: {
    windowSeconds: 300,
    requiredCounts: ['replays refused'],
    async run(harness) {
      const { replicas, traffic } = harness
      async function jumpTo(offsetMs: number): Promise<void> {
        traffic.clockOffsetMs = offsetMs
        await Promise.all(replicas.map((replica) => replica.setClock(offsetMs)))
      }
      traffic.start()
      await traffic.flows(30)
      await jumpTo(hourMs)
      await traffic.flows(30)
      await jumpTo(2 * hourMs)
      await harness.inspect(({ operation }) =>
        until('the earlier nonces are dropped', async () => {
          traffic.burst(128)
          await traffic.flows(128)
          return traffic.ledger.requests.length > (await operation.census()).nonces
        }),
      )
      // Each request is replayed at a time when its stamp passes. Those of the true time follow in the end.
      await traffic.replayAll()
      await jumpTo(hourMs)
      await traffic.replayAll()
      await jumpTo(0)
      await recover(harness)
    },
  },
} satisfies Record<string, Scenario>

/** Resolves once one replica is in the middle of a trial, where it stays until `resume`. */
async function stallTrial({ folder, replicas, traffic, inspect }: Harness) {
  const packet = traffic.packet('stalls')
  const marker = join(folder, packet.id)
  void traffic.send(packet)
  await until('a trial stalls', () => existsSync(marker) && statSync(marker).size > 0)
  const isFirst = readFileSync(marker, 'utf8') === replicas[0].name
  const [holder, other] = (isFirst ? replicas : replicas.toReversed()) as [Replica, Replica]
  return {
    holder,
    other,
    resume: () => writeFileSync(`${marker}.go`, ''),
    isAbsorbed: () =>
      inspect((peer) =>
        until(
          'the other replica ends the trial',
          async () => (await peer.show(packet.id)).status === 'active',
        ),
      ),
  }
}

/** While the store is down, every replica lives and is not ready, nothing is answered, and the log stays quiet. */
async function checkDuringOutage({ replicas, traffic }: Harness): Promise<void> {
  const startedMs = performance.now()
  const linesOf = () => replicas.reduce((lines, { errorLines }) => lines + errorLines, 0)
  const linesBefore = linesOf()
  for (const replica of replicas) {
    await until(`replica ${replica.name} is not ready`, async () => !(await replica.answers('/readyz')))
    if (!(await replica.answers('/healthz'))) throw new Error(`replica ${replica.name} has died`)
  }
  const packet = traffic.packet('waits')
  const refusals = traffic.ledger.askedToRetry + 100
  void traffic.send(packet)
  await until('100 requests are told to retry', () => traffic.ledger.askedToRetry >= refusals)
  if (traffic.ledger.answers.has(packet.id)) throw new Error('a packet was answered while the store was down')

  const allowed = replicas.length * 2 * Math.ceil((performance.now() - startedMs) / 10_000)
  if (linesOf() - linesBefore > allowed)
    throw new Error(`the outage made ${linesOf() - linesBefore} lines of log`)
}

/** Waits for the replicas to recover without a restart. */
async function recover({ replicas, traffic }: Harness): Promise<void> {
  for (const replica of replicas)
    await until(`replica ${replica.name} is ready`, () => replica.answers('/readyz'))
  traffic.burst(30)
  await traffic.flows(30)
}
