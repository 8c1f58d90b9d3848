import { type ExperiencePacket, headlineTexts, parseProject, stringValuesOf } from '@a2a/core'
import { linesOf, withoutColours } from './text/lines.ts'
import { termsOf } from './text/terms.ts'

/** This is about 100 kB of text. The rest of a longer lesson is stored and served, but is not searchable. */
const maxTerms = 20_000

/** A document is what an index keeps of a lesson. `head` and `body` hold terms that are joined by spaces. */
export type SearchDocument = {
  /** The headline is the lesson's title if it has one, and otherwise the line of its problem that names the error. */
  head: string
  body: string
  may_expire: 0 | 1
}

const maxHeadLength = 300

export function toSearchDocument({ content, absorption, expiry }: ExperiencePacket): SearchDocument {
  // The digests of a project are no words, and their digits would match error codes.
  const texts = stringValuesOf([content, absorption.target ?? null]).map(
    (text) => (text === content.only_in_project && parseProject(text)?.names[0]) || text,
  )
  const headline = headlineTexts(content)[0] ?? texts.find((text) => text.trim() !== '') ?? ''
  const said = linesOf(headline.slice(0, 8000)).filter(
    ({ text, role }) => role !== 'frame' && text.trim() !== '',
  )
  const line = said.slice(0, 5).find(({ role }) => role === 'error') ?? said[0]
  return {
    head: termsOf(line?.text.slice(0, maxHeadLength) ?? '').join(' '),
    body: termsOf(withoutColours(texts.join('\n')), maxTerms).join(' '),
    may_expire: expiry === undefined ? 0 : 1,
  }
}

export const splitTerms = (field: string): string[] => (field === '' ? [] : field.split(' '))
