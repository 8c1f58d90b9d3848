import { type Reading, readColoured } from './colours.ts'

/** A finding is text to remove. It becomes the marker of its kind, unless it has a replacement. */
export type Finding = { kind: string; start: number; end: number; replacement?: string }

/**
 * `pattern` (global) proposes and `judge` decides. The search resumes after the match or the finding, so a
 * rule is linear if its pattern fails only after a bounded look, and its judge reads only what it skips
 * or a bounded amount around it.
 */
export type Rule = {
  pattern: RegExp
  judge: (match: RegExpExecArray, path: readonly string[]) => Finding | undefined
}

/** Lists what to remove from a text, ordered by where it ends. `path` is the text's place in the message. */
export type Finder = (text: string, path: readonly string[]) => Finding[]

export function finderOf({ pattern, judge }: Rule): Finder {
  return (text, path) => {
    const findings: Finding[] = []
    pattern.lastIndex = 0
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const finding = judge(match, path)
      if (!finding) continue
      findings.push(finding)
      pattern.lastIndex = Math.max(pattern.lastIndex, finding.end)
    }
    return findings
  }
}

const longText = ' '.repeat(1000)

/**
 * V8 compiles a pattern to bytecode for its first use and to machine code for its second, unless its first text is long.
 * Skipping the bytecode takes over a third off a process's first redaction, which the hook waits for.
 */
export function precompiled(pattern: RegExp): RegExp {
  longText.search(pattern)
  return pattern
}

/** Returns the findings in order, without those that lie inside another. */
export function outermost(findings: Finding[]): Finding[] {
  const outer: Finding[] = []
  for (const finding of findings.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (finding.end > (outer.at(-1)?.end ?? 0)) outer.push(finding)
  }
  return outer
}

export const marker = (kind: string): string => `[redacted:${kind}]`

export const markerSource = String.raw`\[redacted:[a-z_]{1,32}\]`

/** Logs often glue a word to an escaped line break or a percent escape. */
export const notAfter = (characters: string): string =>
  String.raw`(?<![${characters}](?<!\\[nrt]|%[0-9A-F]{2}))`

export const endOf = (match: RegExpExecArray): number => match.index + match[0].length

/** Returns the last `text.length` characters of the match, by default all of it. */
export function tail(match: RegExpExecArray, kind: string, text = match[0]): Finding {
  return { kind, start: endOf(match) - text.length, end: endOf(match) }
}

const contextLength = 48

export const textBefore = (text: string, index: number): string =>
  text.slice(Math.max(0, index - contextLength), index)

export const textAfter = (text: string, index: number): string => text.slice(index, index + contextLength)

/** Returns what a sticky pattern matches at `index`. */
export function readAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index
  return pattern.exec(text)?.[0] ?? ''
}

/** Makes a pattern that matches any of the whitespace-separated words. */
export const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`

/** `secret` is the text that became a marker. A finding with its own replacement has none. */
export type OnRemoval = (kind: string, secret?: string) => void

type Job = { path: readonly string[]; onRemoval: OnRemoval }

function replaceFindings(source: string, reading: Reading, find: Finder, { path, onRemoval }: Job): string {
  const { text, origins } = reading
  let result = ''
  let copied = 0
  for (const { kind, start, end, replacement } of find(text, path)) {
    // A finding that reaches back into the previous one makes this slice empty.
    result += source.slice(copied, origins?.[start] ?? start) + (replacement ?? marker(kind))
    copied = (origins?.[end - 1] ?? end - 1) + 1
    onRemoval(kind, replacement === undefined ? text.slice(start, end) : undefined)
  }
  return copied === 0 ? source : result + source.slice(copied)
}

function applyEach(text: string, finders: readonly Finder[], job: Job): string {
  let current = text
  for (const filler of ['', ' '] as const) {
    let reading = readColoured(current, filler)
    if (filler === ' ' && !reading.origins) break
    for (const find of finders) {
      const before = current
      current = replaceFindings(current, reading, find, job)
      if (current !== before) reading = readColoured(current, filler)
    }
  }
  return current
}

const maxPasses = 6

/** A removal can uncover another match, so this repeats until nothing changes. That makes it idempotent. */
export function applyRules(
  text: string,
  finders: readonly Finder[],
  path: readonly string[],
  onRemoval: OnRemoval,
): string {
  let current = text
  for (let pass = 0; pass < maxPasses; pass++) {
    const before = current
    current = applyEach(current, finders, { path, onRemoval })
    if (current === before) return current
  }
  // Only text built to uncover one match a pass gets here. Going on would take quadratic time.
  onRemoval('text')
  return marker('text')
}
