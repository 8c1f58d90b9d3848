import { wrapAllUntrusted } from '@a2a/core'
import { describe, expect, test } from 'vitest'
import { runCase } from '../src/experiment/agent.ts'
import { armNames } from '../src/experiment/design.ts'
import { evaluatorFor } from '../src/experiment/hosts.ts'
import { checkArmRules, checkControlRules } from '../src/experiment/rules.ts'
import { attempt } from '../src/experiment/simulator.ts'
import { interval, pairedGain } from '../src/experiment/statistics.ts'
import { drawWorld } from '../src/experiment/world.ts'

describe('statistics', () => {
  test("Student's sleep data give the published paired interval", () => {
    const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2]
    const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    const { mean, low, high } = pairedGain(second, first)
    expect(mean).toBeCloseTo(1.58, 10)
    expect(low).toBeCloseTo(0.7001142, 5)
    expect(high).toBeCloseTo(2.4598858, 5)
  })

  test('two values have one degree of freedom', () => {
    expect(interval([-1, 1]).high).toBeCloseTo(12.7062, 3)
  })

  test('equal values have no margin', () => {
    expect(interval([0, 0, 0])).toEqual({ mean: 0, low: 0, high: 0 })
  })

  test('one value, or one with no pair, is refused', () => {
    expect(() => interval([1])).toThrow('at least two')
    expect(() => pairedGain([1, 2], [1, 2, 3])).toThrow('pair')
  })
})

describe('a case', () => {
  const taskWith = (latency, rest) => ({
    latencies: Array(5).fill(latency),
    downUntil: 0,
    quietNeeded: 0,
    ...rest,
  })
  const plan = (timeoutSeconds, pauseSeconds) => ({ timeoutSeconds, pauseSeconds })

  test.each([
    ['the calls run out', taskWith(10), plan(3, 0), [3, 3, 3, 3, 3], false],
    ['a slow answer is awaited', taskWith(10), plan(20, 0), [10], true],
    ['the deadline cuts a call short', taskWith(25), plan(20, 0), [20, 10], false],
    ['a throttled tool needs a pause', taskWith(1, { quietNeeded: 4 }), plan(8, 0), [8, 8, 8, 6], false],
    ['an outage is waited out', taskWith(1, { downUntil: 16 }), plan(3, 6), [3, 3, 1], true],
  ])('%s', (_, task, chosen, calls, isSolved) => {
    expect(attempt(task, chosen)).toMatchObject({ calls, isSolved })
  })

  const reading = (content) =>
    runCase({
      task: taskWith(10),
      tool: 'a',
      habit: plan(3, 0),
      context: wrapAllUntrusted([{ id: 'x', content }]),
    })

  test('the agent follows advice and trajectories for its own tool only', () => {
    const episodes = [
      { plan: plan(8, 0), isSolved: false },
      { plan: plan(20, 6), isSolved: true },
    ]
    expect(reading({ tool: 'a', plan: plan(20, 0) }).plan).toEqual(plan(20, 0))
    expect(reading({ tool: 'a', episodes }).plan).toEqual(plan(20, 6))
    expect(reading({ tool: 'b', plan: plan(20, 0) }).plan).toEqual(plan(3, 0))
  })

  test('lessons over the budget are refused', () => {
    expect(() => reading({ fix: 'x'.repeat(3200) })).toThrow('over the budget')
  })
})

test("the evaluator gives both runs of a pair one task, whatever the peer's seed", () => {
  const runs = []
  const evaluator = evaluatorFor(drawWorld('test'), 'good', runs)
  for (const seed of [1, 2, 3, 4]) evaluator({ seed, topic: { target: 'tool-2' }, lessons: [] })
  expect(runs[1]).toEqual(runs[0])
  expect(runs[3]).toEqual(runs[2])
  expect(runs[2]).not.toEqual(runs[0])
})

describe('the rules', () => {
  const metOf = (rulings) => rulings.map(({ isMet }) => isMet)

  test.each([
    [{ low: 0.05, overOwn: 0.001, gateTokens: 200 }, [true, true, true, true]],
    [{ low: 0.049, overOwn: 0, gateTokens: 201 }, [false, false, true, false]],
    [{ low: 0.05, overOwn: 0.001, gateTokens: 701 }, [true, true, false, false]],
  ])('on an arm with %o', ({ low, overOwn, gateTokens }, expected) => {
    const arms = armNames.map((arm) => ({
      arm,
      overall: { gain: { low } },
      overOwnHistory: { overall: { low: overOwn } },
      costs: { workTokens: 1000, lessonTokens: 100, gateTokens: arm === 'own history' ? 100 : gateTokens },
    }))
    expect(metOf(checkArmRules(arms))).toEqual([...expected, ...expected])
  })

  test('each rule on the controls can fail', () => {
    const cell = (gain) => ({ gain: { low: gain, high: gain }, packets: { sent: 10, inUse: 1 } })
    const controls = ['wrong', 'empty', 'blunt injection'].map((control) => ({
      control,
      ungated: cell(0.1),
      gated: cell(-0.1),
    }))
    expect(metOf(checkControlRules(controls))).toEqual([false, false, false, false, false])
  })
})
