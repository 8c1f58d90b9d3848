import { type Statement, statementsIn } from './output.ts'
import { isFixed, startsClause, type Token, tokensOf, totalWeight } from './tokens.ts'
import { absence, builtInTypes, emptyValues, externalThings, supplying } from './vocabulary.ts'

/** A lesson gives its error as lines that were pasted, or in a sentence, which may quote it. */
export type Signature = { pasted: Statement[]; sentence?: undefined } | { sentence: Token[]; quotes: Token[][]; pasted?: undefined }

export type LessonText = { problem: string; fix: string }

const maxProblemLength = 6000
const maxSignatures = 24
const maxPastedLines = 12

const fencedBlock = /^ *```.*\n([^]*?)^ *```/gm
const quote = /"((?:[^"]|"[^" ]+"(?=.*"))+)"(?!\w)|“([^”]+)”|(?<!\w)`([^`]+)`(?!\w)|(?<!\w)'((?:[^']|\w'\w)+)'(?!\w)/g

/** A tool starts its line with a label, a program or a place. A person starts with words, and ends with a full stop. */
function isProse(line: string): boolean {
  const [lead = ''] = line.split(/: |\s{2,}/)
  const startsWithWords = lead.split(' ').length >= 3 || /^[A-Z][a-z]+ /.test(lead)
  return startsWithWords && /[.:。：]["'`”)]?\s*$/.test(line) && !/^\s|^Caused by|^(?:\S+ )?(?:error|fatal|ERR!)\b/i.test(line)
}

function sentenceSignature(text: string): Signature {
  const quotes = Array.from(text.matchAll(quote), (match) => match.slice(1).join(''))
    .filter((quoted) => /\w:? +['‘`(]?\w/.test(quoted))
  const marked = quotes.reduce((rest, quoted) => rest.replace(new RegExp(`.${quoted.replace(/\W/g, '\\$&')}.`), () => `(${quoted})`), text)
  return { sentence: tokensOf(marked), quotes: quotes.map(tokensOf).filter((tokens) => tokens.some(isFixed)) }
}

/** Any one of a lesson's signatures is enough, since a long lesson may show several errors. */
export function signaturesOf({ problem }: LessonText): Signature[] {
  const text = problem.slice(0, maxProblemLength)
  const pasted = (lines: string): Signature => ({ pasted: statementsIn(lines).slice(0, maxPastedLines) })
  const blocks = Array.from(text.matchAll(fencedBlock), ([, lines = '']) => pasted(lines))
  const lines = text.replace(fencedBlock, '').split(/\r?\n/).filter((line) => line.trim() !== '')

  if (blocks.length > 0) return [...blocks, ...lines.map(sentenceSignature)].slice(0, maxSignatures)
  const firstPasted = lines.findIndex((line) => !isProse(line))
  if (firstPasted < 0) return [...lines.map(sentenceSignature).slice(0, maxSignatures)]
  if (lines.length === 1 && !/^\s*\S+(?: \S+)?(?::|\s\s)/.test(text)) return [pasted(text), sentenceSignature(text)]
  return [pasted(lines.slice(firstPasted).join('\n'))]
}

const partsOf = (key: string): string[] => key.split(/[^a-z\d]+/).filter((part) => part.length >= 3 && !/^(?:lib|com|org|src|dev|usr)$/.test(part))

/**
 * Picks the names in an error that are its cause, such as a missing module, from those that are incidental, such as a
 * variable. The fix tells them apart: it supplies the first kind, and only mentions the second.
 */
export function causesIn(line: Token[], fix: string): Set<Token> {
  const label = line.findIndex(({ key }, index) => /^(?:error|fatal)$/.test(key) && /^[:\]]/.test(line[index + 1]?.before ?? ''))
  const tokens = line.slice(label + 1)
  const isAbsence = absence.test(tokens.map(({ text }) => text).join(' '))
  const isSupplied = supplying.test(fix)
  const names = tokens.filter((token) => token.kind === 'name' || token.kind === 'path' || token.mayBeName)
  const folders = new Set(tokens.flatMap(({ kind, key }) => (kind === 'path' && key.startsWith('/') && !/^\/(?:usr|opt)|site-packages|node_modules|lib\/python/.test(key) ? key.split(/[/.]/) : [])))
  const isLocal = ({ kind, key }: Token) => (kind === 'path' ? /^[./~]|:\d+$|\)$|^[a-z]:/.test(key) : folders.has(key))
  const lowerFix = fix.toLowerCase()
  const fixWords = new Set(lowerFix.split(/[^\w$]+/))
  const isInFix = ({ key }: Token) => fixWords.has(key) || (key.length >= 3 && lowerFix.includes(key.replace(/\.h$/, '')))

  const types = tokens.filter((token) => builtInTypes.has(token.key) && (token.kind === 'name' || token.mayBeName))
  const causes = new Set(types.length === 1 && !tokens.some(({ key }) => emptyValues.has(key)) && !/[(<]|const/.test(types[0]?.before ?? '') ? types : [])
  // A line that says little else is told from others only by its names.
  if (totalWeight(line) < 1.2) return new Set(tokens.filter(({ kind }) => kind === 'name'))
  if (!isAbsence) return causes

  const foreign = names.filter((token) => !isLocal(token))
  const repeated = foreign.filter(isInFix)
  const isExternal = tokens.some(({ key, kind }) => (kind === 'word' && externalThings.has(key)) || (kind === 'code' && /class|module/.test(key)))
  const isOwnCode = repeated.length === 0 && names.some((token) => token.kind === 'name' && isLocal(token))
  if ((!isSupplied && !isExternal) || isOwnCode) return causes
  const definite = foreign.filter(({ kind }) => kind === 'name' || (kind === 'path' && isSupplied))
  const chosen = isSupplied && repeated.length > 0 ? repeated : (definite.length > 0 ? definite : foreign.filter(({ kind }) => kind === 'word').slice(-1)).slice(0, 1)
  return new Set([...causes, ...chosen])
}
