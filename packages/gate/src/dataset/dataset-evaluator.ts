import { createHash } from 'node:crypto'
import { A2AError, stringValuesOf } from '@a2a/core'
import { keywordsOf } from '@a2a/search'
import type { Evaluator, TrialRequest } from '../evaluator.ts'
import { casePicker, normalizeText } from './pick-cases.ts'

/** `input` is the task as the agent gets it. A case with a `target` is for the lessons that have that `absorption.target`. */
export type TestCase = { input: unknown; target?: string }

export type CaseScore = number | boolean | { score: number; cost?: number } | { skip: true }

export type DatasetOptions<Case extends TestCase> = {
  cases: readonly Case[]
  /** Runs your agent on one case, with `context` in its prompt, and scores the result from 0 to 1. */
  run(testCase: Case, request: TrialRequest & { signal: AbortSignal }): CaseScore | Promise<CaseScore>
}

/**
 * Makes an evaluator from a table of test cases. A trial runs the cases that its lesson could bear on, each once, and uses
 * the others as a guard.
 *
 * @throws A2AError `invalid_option` if there is no case, or one has no input.
 */
export function datasetEvaluator<Case extends TestCase>({ cases, run }: DatasetOptions<Case>): Evaluator {
  if (!Array.isArray(cases) || cases.length === 0 || typeof run !== 'function')
    throw new A2AError('invalid_option', 'a dataset needs at least one of `cases`, and a function `run`')
  const byId = new Map(
    (cases as readonly Case[])
      .map(indexed)
      .reverse()
      .map((each) => [each.id, each]),
  )
  const distinct = [...byId.values()]
  const pick = casePicker(distinct)

  const evaluate: Evaluator = async (request, { signal }) => {
    // A guard topic that the operator named comes with no task.
    const ofTopic = () => distinct.filter(({ target }) => target === normalizeText(request.topic.target))
    const choices = request.taskId === undefined ? ofTopic() : [byId.get(request.taskId)]
    const chosen = choices[request.seed % choices.length]
    if (chosen === undefined) return { skip: true }
    const answer = await run(chosen.testCase, { ...request, signal })
    const isBare = typeof answer === 'number' || typeof answer === 'boolean'
    // Anything else is passed on as it is, for the trial to name what is wrong with it.
    return isBare ? { score: Number(answer), task: chosen.text } : answer && { ...answer, task: chosen.text }
  }
  evaluate.tasksFor = (candidate) => {
    const own = new Set(pick(candidate).map(({ id }) => id))
    return { own: [...own], others: [...byId.keys()].filter((id) => !own.has(id)) }
  }
  return evaluate
}

/** Two cases whose inputs differ only in spacing or letter case are one. */
function indexed<Case extends TestCase>(testCase: Case, index: number) {
  const input = testCase?.input
  const json = JSON.stringify(input ?? '')
  if (/^"(?:\s|\\[nrt])*"$/.test(json)) throw new A2AError('invalid_option', `case ${index + 1} has no input`)
  const text = stringValuesOf(JSON.parse(json)).join('\n') || json
  const plain = normalizeText(typeof input === 'string' ? input : json)
  const id = createHash('sha256').update(plain).digest('hex').slice(0, 16)
  const target = normalizeText(String(testCase.target ?? ''))
  return { id, text, testCase, target, keywords: new Set(keywordsOf(text)) }
}
