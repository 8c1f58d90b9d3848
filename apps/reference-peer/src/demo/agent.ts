import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type ExperiencePacket, isJsonObject } from '@a2a/core'

/** `backoff_ms` is the first pause, and each later one doubles. */
export type RetryPolicy = { attempts: number; timeout_ms: number; backoff_ms: number }

export const naivePolicy: RetryPolicy = { attempts: 2, timeout_ms: 100, backoff_ms: 0 }

// A task has a budget, so that no lesson wins by trying for ever.
const maxCalls = 6
const deadlineMs = 1200

/** The agent reads numbers from `content.retry` and nothing else. Later lessons win. */
export function policyFrom(lessons: ExperiencePacket[]): RetryPolicy {
  const policy = { ...naivePolicy }
  for (const { retry } of lessons.map(({ content }) => content)) {
    if (!isJsonObject(retry)) continue
    for (const key of ['attempts', 'timeout_ms', 'backoff_ms'] as const) {
      const value = Math.ceil(Number(retry[key]))
      if (value >= 0) policy[key] = Math.min(value, key === 'attempts' ? maxCalls : deadlineMs)
    }
  }
  return policy
}

export const describePolicy = ({ attempts, timeout_ms, backoff_ms }: RetryPolicy): string =>
  `${attempts} attempt${attempts === 1 ? '' : 's'}, ${timeout_ms} ms timeout, ${backoff_ms ? `backoff from ${backoff_ms} ms` : 'no backoff'}`

export type TaskResult = { succeeded: boolean; calls: number }

export async function runTask(toolUrl: string, policy: RetryPolicy, task: number): Promise<TaskResult> {
  const url = `${toolUrl}/?task=${task}&run=${randomUUID()}`
  const endsAtMs = performance.now() + deadlineMs
  let calls = 0
  while (calls < policy.attempts) {
    const pauseMs = calls === 0 ? 0 : policy.backoff_ms * 2 ** (calls - 1)
    const leftMs = Math.floor(endsAtMs - performance.now() - pauseMs)
    if (leftMs <= 0) break
    await sleep(pauseMs)
    calls++
    if (await callTool(url, Math.min(policy.timeout_ms, leftMs))) return { succeeded: true, calls }
  }
  return { succeeded: false, calls }
}

async function callTool(url: string, timeoutMs: number): Promise<boolean> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(timeoutMs) })
    await response.text()
    return response.ok
  } catch {
    return false
  }
}

export type Measurement = { rate: number; meanCalls: number }

/** Runs the tasks a few at a time: all at once, the process itself would cause timeouts. */
export async function measurePolicy(
  toolUrl: string,
  policy: RetryPolicy,
  tasks: number[],
): Promise<Measurement> {
  const pending = tasks.values()
  let successes = 0
  let calls = 0
  const work = async () => {
    for (const task of pending) {
      const result = await runTask(toolUrl, policy, task)
      successes += Number(result.succeeded)
      calls += result.calls
    }
  }
  await Promise.all(Array.from({ length: 16 }, work))
  return { rate: successes / tasks.length, meanCalls: calls / tasks.length }
}
