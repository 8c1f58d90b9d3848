import { sha256 } from '@a2a/audit'
import { type JudgedLesson, matchFailure } from '@a2a/search'
import type { Uses } from '../../context/services.ts'
import { feedbackFactor } from './feedback.ts'
import { withExpiryApplied } from './lesson.ts'
import { isSelectable, type SearchHit } from './select.ts'

export type JudgedHit = Omit<SearchHit, 'matched'> & JudgedLesson

/** Judges the active lessons that share words with a failed command's output. Those to serve come first, with each content once. */
export async function judgeForFailure(
  { store, view }: Uses<'store' | 'view'>,
  output: string,
  project: string | undefined,
  { ignoresReports = false, includesProbation = false } = {},
): Promise<{ signature: string[]; hits: JudgedHit[] }> {
  const context = view()
  const loaded = new Map<string, Pick<SearchHit, 'lesson' | 'feedback'>>()
  const contents = new Set<string>()

  async function load(deltaId: string) {
    const [stored, feedback] = await Promise.all([store.lessons.get(deltaId), store.usage.feedback(deltaId)])
    const lesson = stored && withExpiryApplied(context, stored)
    if (!isSelectable(lesson, includesProbation) || contents.has(lesson.content_digest)) return undefined
    contents.add(lesson.content_digest)
    loaded.set(deltaId, { lesson, feedback })
    const inapplicable = ignoresReports ? [] : await store.usage.inapplicableSignatures(lesson.content_digest)
    return {
      content: lesson.packet.content,
      preference: feedbackFactor(feedback),
      isRuledOut: (signature: string) => inapplicable.length > 0 && inapplicable.includes(sha256(signature)),
    }
  }

  const { signature, lessons } = await matchFailure(
    includesProbation ? store.termsWithProbation : store.terms,
    output,
    { project, load },
  )
  const hits = lessons.flatMap((judged) => {
    const found = loaded.get(judged.deltaId)
    return found ? [{ ...found, ...judged }] : []
  })
  return { signature, hits }
}
