import { stringValuesOf } from '@a2a/core'
import type { Lesson } from '../model/lesson.ts'
import { type Condition, holding } from '../sql/sql.ts'

const maxWords = 8
const maxWordLength = 200
const maxLettersTested = 3

const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/\S+/g) ?? [])
    .slice(0, maxWords)
    .map((word) => word.slice(0, maxWordLength).toWellFormed())

const hasCase = (letter: string): boolean => letter > '\x7f' && letter !== letter.toUpperCase()

/**
 * Gives SQL conditions that leave out most of the lessons for which `holdsWords` is false. Both databases lower only
 * ASCII, so any other letter is looked for in each of its cases.
 */
export function mayHoldWords(text = ''): Condition[] {
  return wordsOf(text).flatMap((word): Condition[] => {
    const pattern = Array.from(holding(word), (letter) =>
      hasCase(letter) || letter === '\u0307' ? '%' : letter,
    ).join('')
    const letters = [...new Set(word)].filter(
      (letter) => hasCase(letter) && letter.toUpperCase().toLowerCase() === letter,
    )
    const stored = 'lower(delta_id || packet)'
    return [
      ...letters
        .slice(0, maxLettersTested)
        .map(
          (letter): Condition => [
            '(packet LIKE ? OR packet LIKE ?)',
            `%${letter}%`,
            `%${letter.toUpperCase()}%`,
          ],
        ),
      [
        `${stored} LIKE ? ESCAPE '!' AND replace(${stored}, ?, '') LIKE ? ESCAPE '!'`,
        pattern,
        `${JSON.stringify(word)}:`,
        pattern,
      ],
    ]
  })
}

/** Tells whether each word is in a lesson's ids, its topic or the text of its content, in any case. The names of fields do not count. */
export function holdsWords({ delta_id, id, packet }: Lesson, text = ''): boolean {
  const words = wordsOf(text)
  if (words.length === 0) return true
  const texts = [delta_id, id, packet.absorption.target ?? '', ...stringValuesOf(packet.content)]
  const whole = texts.join('\n').toLowerCase()
  return words.every((word) => whole.includes(word))
}
