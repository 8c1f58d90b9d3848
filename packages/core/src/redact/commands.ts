import { lazy } from '../lazy.ts'
import { readCommand, unquoted, type Word } from './command-line.ts'
import { closesString, hasProseWord, isPlaceholder } from './placeholders.ts'
import { programs } from './programs.ts'
import { isReference } from './references.ts'
import { type Finding, notAfter, outermost, precompiled } from './rule.ts'

const wordStart = notAfter(String.raw`\w.-`)

const patterns = lazy(() => {
  // Between the words of `docker login` a list has quotes and commas.
  const names = programs.map(([program]) => program.replaceAll(' ', String.raw`[\s"'\\,[-]{1,48}`))
  return {
    anyProgram: precompiled(
      new RegExp(String.raw`${wordStart}(?:${names.join('|')})(?:\.exe)?(?=[\s"'\\,}])`, 'gi'),
    ),
    table: programs.map(([program, secret, kind = 'password']) => ({
      program: new RegExp(String.raw`${wordStart}(?:${program})(?:\.exe|\})?(?= )`, 'i'),
      secret: new RegExp(secret, 'dg'),
      kind,
    })),
  }
})

const isLiteral = (text: string): boolean =>
  !isPlaceholder(text) &&
  !isReference(text) &&
  !closesString(text) &&
  (text.includes(' ') || !hasProseWord(text))

/** Describes a secret in the argument with this index. `start` and `end` count from the start of that argument. */
export type ArgumentFinding = Finding & { index: number }

/** Finds the secrets among the arguments of one command, in order. */
export function findInArguments(words: readonly string[]): ArgumentFinding[] {
  if (words.length < 2) return []
  const line = words.map((word) => word.replace(/\s/g, '\0')).join(' ')
  const original = words.join(' ')
  const findings: Finding[] = []
  for (const { program, secret, kind } of patterns().table) {
    const named = program.exec(line)
    if (!named) continue
    const offset = named.index + named[0].length
    for (const match of line.slice(offset).matchAll(secret)) {
      const [from, to] = match.indices?.findLast((span) => span !== undefined) ?? [0, 0]
      const { text, start } = unquoted({
        text: original.slice(offset + from, offset + to),
        start: offset + from,
      })
      if (isLiteral(text)) findings.push({ kind, start, end: start + text.length })
    }
  }

  let index = 0
  let wordOffset = 0
  const nextOffset = (): number => wordOffset + (words[index] as string).length + 1
  return outermost(findings).map(({ kind, start, end }) => {
    for (; nextOffset() <= start; index++) wordOffset = nextOffset()
    return { kind, index, start: start - wordOffset, end: end - wordOffset }
  })
}

/** Finds the secrets in the commands of a text, and in those that they quote: `ssh host "mysql -p…"`. */
export function findInCommands(text: string): Finding[] {
  const { anyProgram } = patterns()
  const findings: Finding[] = []
  const add = (word: Word, { kind, start, end }: Finding): void => {
    findings.push({ kind, start: word.start + start, end: word.start + end })
  }
  anyProgram.lastIndex = 0
  for (let match = anyProgram.exec(text); match; match = anyProgram.exec(text)) {
    const { words, end } = readCommand(text, match.index)
    for (const found of findInArguments(words.map((word) => word.text)))
      add(words[found.index] as Word, found)
    for (const word of words.slice(1)) {
      if (/\s/.test(word.text)) for (const found of findInCommands(word.text)) add(word, found)
    }
    anyProgram.lastIndex = Math.max(end, match.index + 1)
  }
  return outermost(findings)
}
