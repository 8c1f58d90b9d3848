import { hash } from 'node:crypto'
import { seededRandom } from '../scale/corpus.ts'
import { deadlineSeconds, maxCalls } from './design.ts'

export const faults = ['slow', 'hanging', 'throttled', 'down'] as const

/** `severity` runs from 0 to 1. */
export type Tool = { name: string; fault: (typeof faults)[number]; severity: number }

export type Plan = { timeoutSeconds: number; pauseSeconds: number }

export const plans: Plan[] = [3, 8, 20].flatMap((timeoutSeconds) =>
  [0, 6].map((pauseSeconds) => ({ timeoutSeconds, pauseSeconds })),
)

/** A call has just timed out. All that can happen next is drawn ahead, so every plan meets the same luck. */
export type Task = { latencies: number[]; downUntil: number; quietNeeded: number }

/** `calls` has the seconds that each call lasted. Only the last can have been answered. */
export type Episode = { plan: Plan; calls: number[]; isSolved: boolean }

/** Each label has numbers of its own, which keeps teaching, trial and measured tasks apart. */
export const randomFor = (label: string): (() => number) =>
  seededRandom(hash('sha256', label, 'buffer').readUIntBE(0, 6))

export function drawTask({ name, fault, severity }: Tool, label: string): Task {
  const random = randomFor(`${label}/${name}`)
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
  const around = (median: number) => median * Math.exp(0.4 * normal())
  const between = (mild: number, severe: number) => mild + (severe - mild) * severity
  const hangRate = fault === 'hanging' ? between(0.45, 0.7) : 0.05

  return {
    latencies: Array.from({ length: maxCalls }, () =>
      random() < hangRate ? Number.POSITIVE_INFINITY : around(fault === 'slow' ? between(8, 14) : 1.5),
    ),
    downUntil: fault === 'down' ? around(between(10, 20)) : 0,
    quietNeeded: fault === 'throttled' ? around(between(3, 5)) : 0,
  }
}

/** Pauses and calls, in virtual time, until an answer comes or the time or the calls run out. */
export function attempt({ latencies, downUntil, quietNeeded }: Task, plan: Plan): Episode {
  const calls: number[] = []
  let now = 0
  for (const latency of latencies) {
    now += plan.pauseSeconds
    if (now >= deadlineSeconds) break
    const patience = Math.min(plan.timeoutSeconds, deadlineSeconds - now)
    const isHeard = now >= downUntil && plan.pauseSeconds >= quietNeeded
    if (isHeard && latency <= patience) return { plan, calls: [...calls, latency], isSolved: true }
    calls.push(patience)
    now += patience
  }
  return { plan, calls, isSolved: false }
}
