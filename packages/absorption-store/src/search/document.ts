import { type ExperiencePacket, visitStrings } from '@a2a/core'
import { termsOf } from './terms.ts'

/** About 100 kB of text. The rest of a longer lesson is stored and served, and is not searchable. */
const maxTerms = 20_000

/** A lesson as terms, each field joined by spaces. */
export type SearchDocument = {
  /** What the lesson is about: its title if it has one, and else the first line of its problem. */
  head: string
  body: string
}

const maxHeadLength = 300
const headKeys = ['title', 'name', 'problem', 'trigger', 'error', 'description', 'compressed_signal']

export function documentOf({ content, absorption }: ExperiencePacket): SearchDocument {
  const texts: string[] = []
  visitStrings([content, absorption.target ?? null], (text, _, isKey) => {
    if (!isKey) texts.push(text)
  })
  const headline = [...headKeys.map((key) => content[key]), ...texts].find(
    (text) => typeof text === 'string' && text.trim() !== '',
  )
  const [firstLine = ''] = String(headline ?? '')
    .trim()
    .slice(0, maxHeadLength)
    .split('\n')
  return { head: termsOf(firstLine).join(' '), body: termsOf(texts.join('\n'), maxTerms).join(' ') }
}

export const splitTerms = (field: string): string[] => (field === '' ? [] : field.split(' '))
