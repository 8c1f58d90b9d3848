import type { LearnInput } from '@a2a/peer'
import { describePolicy, type Measurement, measurePolicy, naivePolicy, type RetryPolicy } from './agent.ts'

export const demoTopic = 'flaky_tool_retries'

export type PolicyResult = Measurement & { policy: RetryPolicy }

/** Tries a grid of policies on the same tasks. The best succeeds most, and then calls least. */
export async function findBestPolicy(
  toolUrl: string,
  tasks: number[],
  onTried: (tried: PolicyResult) => void,
): Promise<RetryPolicy> {
  let best: PolicyResult = { policy: naivePolicy, rate: -1, meanCalls: 0 }
  for (const attempts of [2, 5]) {
    for (const backoff_ms of [0, 4, 30]) {
      const policy = { ...naivePolicy, attempts, backoff_ms }
      const tried = { policy, ...(await measurePolicy(toolUrl, policy, tasks)) }
      onTried(tried)
      if (tried.rate > best.rate || (tried.rate === best.rate && tried.meanCalls < best.meanCalls))
        best = tried
    }
  }
  return best.policy
}

export function retryLesson(policy: RetryPolicy): LearnInput {
  return {
    problem: 'Calls to the tool time out, or fail with 429 Too Many Requests',
    fix: `Retry with ${describePolicy(policy)}`,
    details: { retry: policy },
    target: demoTopic,
  }
}
