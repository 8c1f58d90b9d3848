import { formatJson } from '@a2a/core'

// Control codes can take over a terminal, and format characters can hide or reorder text.
const unsafe = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu

const unicodeEscape = (character: string): string =>
  character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Makes anybody's text safe to print as one line of a terminal. */
export function printable(line: string): string {
  return line.replace(unsafe, (character) => (character === '\t' ? character : unicodeEscape(character)))
}

/** Returns the same JSON value, with nothing in it that a terminal would act on. */
export function printableJson(json: string): string {
  return json.replace(unsafe, (character) => (character === '\n' ? character : unicodeEscape(character)))
}

/** All text for people leaves through here, so a newline in a peer's text cannot forge a line. */
export function printLines(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''))
}

export function printJson(value: unknown): void {
  process.stdout.write(`${printableJson(formatJson(value, { indent: 2 }))}\n`)
}

/** Writes a long output piece by piece, and waits whenever the reader is slower than we are. */
export async function printChunks(chunks: AsyncIterable<string> | string[]): Promise<void> {
  for await (const chunk of chunks)
    if (!process.stdout.write(chunk)) await new Promise((resolve) => process.stdout.once('drain', resolve))
}

/** Yields the text of one JSON array, an item at a time. */
export async function* jsonArrayChunks<Item>(
  items: AsyncIterable<Item>,
  toJson: (item: Item) => string,
): AsyncGenerator<string> {
  let separator = '['
  for await (const item of items) {
    yield `${separator}\n${printableJson(toJson(item))}`
    separator = ','
  }
  yield separator === '[' ? '[]\n' : '\n]\n'
}

export const counted = (count = 0, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

/** Pads cells to these widths. A cell beyond them stays as it is. */
export const tableRow =
  (widths: number[]) =>
  (...cells: string[]): string =>
    cells.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join('  ')

/** Prints a line for the person on stderr, where it cannot spoil the output. */
export function printStderr(line: string): void {
  process.stderr.write(`${printable(line)}\n`)
}
