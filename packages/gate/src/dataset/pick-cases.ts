import { type ExperiencePacket, stringValuesOf } from '@a2a/core'
import { keywordsOf } from '@a2a/search'
import { defaultTrialRules } from '../rules.ts'
import { fewestPairs } from '../sequential-test.ts'

/** `target` is in the form that `normalizeText` gives. */
export type IndexedCase = { target: string; keywords: Set<string> }

/** People type one text with different spacing and letter case. */
export const normalizeText = (text = ''): string =>
  text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()

/** Builds the function that picks the cases which a lesson could bear on. */
export function casePicker<Case extends IndexedCase>(cases: Case[]): (candidate: ExperiencePacket) => Case[] {
  const counts = new Map<string, number>()
  for (const { keywords } of cases) for (const word of keywords) counts.set(word, (counts.get(word) ?? 0) + 1)
  const enough = fewestPairs(defaultTrialRules)

  return ({ content, absorption: { target } }) => {
    const wanted = normalizeText(target)
    const ofTarget = cases.filter((each) => wanted !== '' && each.target === wanted)
    if (ofTarget.length > 0) return ofTarget

    const texts = [target ?? '', ...stringValuesOf(content)]
    // A word that nearly every case has, as from a template, tells none of them apart.
    const words = keywordsOf(texts.join('\n')).filter((word) => (counts.get(word) ?? 0) < cases.length * 0.9)
    const sharing = (least: number) =>
      cases.filter(({ keywords }) => words.filter((word) => keywords.has(word)).length >= least)
    const [close, near] = [sharing(2), sharing(1)]
    if (close.length >= enough) return close
    // Advice on how to work often shares no words with the work, beyond a stray one.
    return near.length >= enough || close.length > 0 ? near : cases
  }
}
