import { spawnSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { abbreviate } from '@a2a/core'
import { report } from '../figures.ts'
import { readReports } from '../reports.ts'
import { storeSynthetic } from '../scale/fill.ts'
import { withScratchFolder } from '../scratch.ts'
import { type FailureSet, readFailureSet } from './failure-set.ts'
import { bySignature, byWords, byWordsIn, type Rule } from './rules.ts'
import { type Answer, answerFailures, type Candidate, figuresOf, isFaulty } from './score.ts'

type Distractors = { lessonsFrom?: string[]; synthetic?: number; reports?: string }

export async function measureFailures(
  folders: string[],
  { against, verbose, ...distractors }: Distractors & { against?: string; verbose?: boolean },
): Promise<void> {
  const sets = folders.map(readFailureSet)
  const baseline = against === undefined ? byWords : await byWordsIn(against)
  const ours = await answerSets(bySignature, sets, distractors)
  const theirs = await answerSets(baseline, sets, distractors)

  const print = (title: string, answers: Answer[] = [], baselineAnswers: Answer[] = []) => {
    console.log(`\n${title}\n${bySignature.name}`)
    report(figuresOf(answers))
    console.log(baseline.name)
    // The baseline has no target to miss.
    report(figuresOf(baselineAnswers).map(({ name, value }) => ({ name, value })))
  }
  if (verbose) for (const answer of ours.flat().filter(isFaulty)) printFault(answer)
  for (const [index, { folder }] of sets.entries()) print(folder, ours[index], theirs[index])
  if (sets.length > 1) print('In all', ours.flat(), theirs.flat())
}

/** Each set gets its own copy of a home that holds the distractors. */
function answerSets(rule: Rule, sets: FailureSet[], distractors: Distractors): Promise<Answer[][]> {
  return withScratchFolder(async (filledHome) => {
    await addDistractors(rule, filledHome, distractors)
    const answers: Answer[][] = []
    for (const set of sets) {
      await withScratchFolder(async (home) => {
        cpSync(filledHome, home, { recursive: true })
        const peer = await rule.createPeer({ home })
        answers.push(await answerFailures(peer, set, rule.options).finally(() => peer.close()))
      })
    }
    return answers
  })
}

async function addDistractors(rule: Rule, home: string, { lessonsFrom, synthetic, reports }: Distractors) {
  if (lessonsFrom) {
    const args = [rule.bin, 'import', '--home', home, '--', ...lessonsFrom]
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' })
    if (status !== 0) throw new Error(`a2a import failed: ${stderr.slice(-2000)}`)
    console.log(`${rule.name}: ${stdout.trim()}`)
  }
  if (synthetic && reports) {
    const peer = await rule.createPeer({ home })
    await storeSynthetic(peer, readReports(reports), 0, synthetic).finally(() => peer.close())
    console.log(`${rule.name}: stored ${synthetic} synthetic lessons`)
  }
}

function printFault({ failure, served, missed, signature }: Answer): void {
  console.log(`\n${failure.id} expects ${failure.expect ?? 'no lesson'}`)
  for (const line of signature) console.log(`  signature: ${quoted(line)}`)
  for (const lesson of served) {
    const verdict = lesson.id === failure.expect ? 'right' : lesson.isDistractor ? 'distractor' : 'wrong'
    printCandidate(verdict, lesson)
  }
  if (missed) printCandidate('not served', missed)
}

function printCandidate(verdict: string, { id, problem, why, line }: Candidate): void {
  console.log(`  ${verdict}: ${id}, because ${why ?? 'it was not among the nearest candidates'}`)
  console.log(`    problem: ${quoted(problem)}`)
  if (line) console.log(`    line: ${quoted(line)}`)
}

/** Captured output can hold line breaks and terminal escapes. */
const quoted = (text: string): string => JSON.stringify(abbreviate(text, 400))
