import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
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
  const print = (title: string, ours: Answer[], theirs: Answer[]) => {
    console.log(`\n${title}\n${bySignature.name}`)
    report(figuresOf(ours))
    console.log(baseline.name)
    // The baseline has no target to miss.
    report(figuresOf(theirs).map(({ name, value }) => ({ name, value })))
  }

  await withScratchFolder(async (scratch) => {
    // Filling a home is slow, so only another build gets one of its own.
    const ourHome = join(scratch, 'ours')
    const theirHome = against === undefined ? ourHome : join(scratch, 'theirs')
    await addDistractors(bySignature, ourHome, distractors)
    if (theirHome !== ourHome) await addDistractors(baseline, theirHome, distractors)

    const [allOurs, allTheirs]: [Answer[], Answer[]] = [[], []]
    for (const set of sets) {
      const ours = await answerSet(bySignature, set, ourHome)
      const theirs = await answerSet(baseline, set, theirHome)
      if (verbose) for (const answer of ours.filter(isFaulty)) printFault(answer)
      print(set.folder, ours, theirs)
      allOurs.push(...ours)
      allTheirs.push(...theirs)
    }
    if (sets.length > 1) print('In all', allOurs, allTheirs)
  })
}

/** Each set gets its own copy of the home that holds the distractors. */
function answerSet(rule: Rule, set: FailureSet, filledHome: string): Promise<Answer[]> {
  return withScratchFolder(async (home) => {
    cpSync(filledHome, home, { recursive: true })
    const peer = await rule.createPeer({ home })
    return answerFailures(peer, set, rule.options).finally(() => peer.close())
  })
}

async function addDistractors(rule: Rule, home: string, { lessonsFrom, synthetic, reports }: Distractors) {
  mkdirSync(home, { mode: 0o700 })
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
