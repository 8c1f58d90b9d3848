import { align } from './align.ts'
import { type Comparison, compare } from './compare.ts'
import { causesIn, type LessonText, type Signature, signaturesOf } from './lesson.ts'
import type { Statement } from './output.ts'
import { isFixed, startsClause, type Token, totalWeight, weightOf } from './tokens.ts'
import { absence, linkingWords, supplying } from './vocabulary.ts'

export type Verdict =
  | { fits: true; line: Statement; lines: Statement[]; weight: number }
  | { fits: false; why: string; line?: Statement }

const minWeight = 1.5
type Found = Comparison & { line?: Statement }

function find(quotation: Token[], lines: Statement[], fix: string): Found {
  const causes = causesIn(quotation, fix)
  let best: Found = { outcome: 'absent' }
  for (const line of lines) {
    const found = compare(quotation, line.tokens, causes)
    const isBetter = found.outcome === 'same' ? best.outcome !== 'same' || found.coverage > best.coverage : found.outcome === 'differs' && best.outcome === 'absent'
    if (isBetter) best = { ...found, line }
  }
  return best
}
const isTroubled = ({ role }: Statement) => role === 'error' || role === 'trouble'
const differs = (found: Found & { outcome: 'differs' }): Verdict => ({ fits: false, line: found.line, why: `the lesson has "${found.ours}" where the output has "${found.theirs}"` })

function judgePasted(pasted: Statement[], lines: Statement[], fix: string): Verdict {
  let weight = 0, missing = 0
  const matched: Statement[] = []
  const hasTrouble = pasted.some(isTroubled)
  const lastError = pasted.findLastIndex(({ role }) => role === 'error')
  for (const [index, statement] of pasted.entries()) {
    const found = find(statement.tokens, lines, fix)
    const isRequired = statement.role === 'error' || (statement.role === 'trouble' && (lastError < 0 ? matched.length === 0 : index < lastError))
    if (found.outcome === 'same' && found.line) {
      if (isRequired && !found.isWholeClause && found.coverage < 0.7) return { fits: false, line: found.line, why: 'the line says more' }
      weight += found.weight
      if (isTroubled(statement) || !hasTrouble) matched.push(found.line)
    } else if (isRequired || (found.outcome === 'differs' && statement.role === 'trouble')) {
      return found.outcome === 'differs' ? differs(found) : { fits: false, why: `the output lacks "${statement.text.trim()}"` }
    } else if (statement.role !== 'remark') missing += totalWeight(statement.tokens)
  }
  const line = matched.filter(isTroubled).toSorted((a, b) => totalWeight(b.tokens) - totalWeight(a.tokens))[0]
  if (!line || weight < minWeight) return { fits: false, why: 'too little' }
  if (missing > weight) return { fits: false, line, why: 'most of the lesson is absent' }
  return { fits: true, line, lines: matched, weight }
}

const isEnough = (found: Found & { outcome: 'same' }, context = false) =>
  found.isGeneric ? found.coverage >= 0.7 || context : found.coverage >= 0.7 ? found.weight >= 1.5 : found.weight >= [3, 2.2, 1.8][found.ends] || (context && found.weight >= 1.4)

/** Finds the stretch of a sentence that repeats a line without quotation marks. */
function unmarkedQuotation(sentence: Token[], line: Token[]): Token[] | Found | undefined {
  const { shared, gaps } = align(sentence, line)
  const [before, after] = [gaps[0], gaps.at(-1)]
  if (!before || !after || shared.filter(isFixed).length < 2) return undefined
  let [from, to] = [before.ours.length, sentence.length - after.ours.length]
  const isName = (token?: Token) => token && (!isFixed(token) || token.mayBeName)
  const [lineBefore, lineAfter] = [before.theirs.at(-1), after.theirs[0]]
  const opens = (token?: Token, previous?: Token) => !token || !previous || startsClause(token)
  const first = line[before.theirs.length]
  if (isName(lineBefore) && sentence[from - 1] && !linkingWords.has(sentence[from - 1]!.key)) from--
  else if (!opens(first, lineBefore) && !isName(lineBefore) && !opens(sentence[from], sentence[from - 1]) && !linkingWords.has(sentence[from - 1]!.key)) from--
  if (isName(lineAfter) && sentence[to] && !linkingWords.has(sentence[to]!.key) && (isName(sentence[to]) || !startsClause(sentence[to]!))) to++
  else if (lineAfter && !startsClause(lineAfter) && !isName(lineAfter) && sentence[to] && !startsClause(sentence[to]!) && !linkingWords.has(sentence[to]!.key)) to++
  return sentence.slice(from, to)
}

function judgeSentence(sentence: Token[], quotes: Token[][], all: Statement[], { problem, fix }: LessonText, command: string): Verdict {
  const lines = all.filter(isTroubled)
  const codes = sentence.filter(({ kind }) => kind === 'code')
  const keysOf = (statements: Statement[]) => new Set(statements.flatMap(({ tokens }) => tokens.map(({ key }) => key)))
  const said = keysOf(all)
  if (codes.length > 0 && !codes.some(({ key }) => said.has(key))) return { fits: false, why: `the output lacks ${codes[0]?.text}` }
  const bonus = totalWeight(codes.filter(({ key }) => said.has(key)))
  const programs = new Set(command.toLowerCase().split(/[^\w+-]+/).slice(0, 3))
  const context = bonus > 0 || sentence.some(({ key }) => programs.has(key) && key.length > 1)

  let verdict: Verdict | undefined
  let best: Verdict & { fits: true } | undefined
  const attempts = quotes.map((quote) => find(quote, all, fix))
  const isQuoting = quotes.some((quote) => totalWeight(quote) >= 2 && absence.test(quote.map((t) => t.text).join(' '))) || attempts.some((a) => a.outcome === 'differs')
  if (!isQuoting) for (const line of lines) {
    const quotation = unmarkedQuotation(sentence, line.tokens)
    if (Array.isArray(quotation)) attempts.push({ ...find(quotation, [line], fix), ...{isUnmarked: true} })
  }
  for (const found of attempts) {
    if (found.outcome === 'differs') verdict ??= differs(found)
    if (found.outcome !== 'same' || !found.line) continue
    const isUnmarked = 'isUnmarked' in found
    if (!isEnough(found, context && !isUnmarked)) continue
    if (!isTroubled(found.line) && found.weight < 3) continue
    if (!best || found.weight > best.weight) best = { fits: true, line: found.line, lines: [found.line], weight: found.weight }
  }
  if (best) return best
  if (verdict || isQuoting) return verdict ?? { fits: false, why: 'the quotation is absent' }

  const text = `${problem}\n${fix}`.toLowerCase()
  for (const code of codes) {
    const line = lines.find(({ tokens }) => tokens.some(({ key }) => key === code.key))
    if (!line) continue
    const causes = weightOf(code) < 3 || /install|link/i.test(fix) ? [...causesIn(line.tokens, fix)] : []
    const isNamed = causes.length > 0 && causes.some(({ key }) => text.includes(key))
    if (isNamed || (causes.length === 0 && weightOf(code) >= 3)) return { fits: true, line, lines: [line], weight: weightOf(code) }
  }
  return { fits: false, why: 'no quotation' }
}

export function judge(lesson: LessonText, lines: Statement[], command = ''): Verdict {
  let best: Verdict = { fits: false, why: 'no signature' }
  for (const signature of signaturesOf(lesson)) {
    const verdict = signature.pasted ? judgePasted(signature.pasted, lines, lesson.fix) : judgeSentence(signature.sentence, signature.quotes, lines, lesson, command)
    if (verdict.fits ? !best.fits || verdict.weight > best.weight : !best.fits && !best.line) best = verdict
  }
  return best
}
