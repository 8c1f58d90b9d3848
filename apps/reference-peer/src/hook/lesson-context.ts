import { fenceUntrusted, type JsonObject } from '@a2a/core'
import type { SearchItem } from '@a2a/peer'

const guidance = [
  'Each lesson above was matched to the line of this output that it shows as matched_line. Check that the cause is the same before you use its fix.',
  'If it did harm, give its id to the a2a tool report_outcome, with the outcome harmed.',
  'If it is about another error, report the outcome not_applicable with that line as the error, and it will not be served for this error again.',
].join(' ')

/** Words the lessons for a model. */
export const lessonContext = (items: SearchItem[]): string =>
  [fenceUntrusted(items.map(withMatchedLine)), ...items.flatMap(cautionOn), guidance].join('\n\n')

/** A host gives our answer the system's role, and the line is a command's output, so it may stand only inside the fence. */
function withMatchedLine({ id, type, content, matched_line = '' }: SearchItem): JsonObject {
  return { id, type, content: { ...content, matched_line } }
}

/** The caution quotes nothing from the lesson, since it stands outside the untrusted wrapper. */
function cautionOn({ origin, evidence, cut, unevaluable_expiry }: SearchItem, index: number): string[] {
  const cautions = [
    origin === 'recorded' && 'was recorded by a model',
    evidence === undefined && 'is still being tested',
    unevaluable_expiry && 'may be stale',
    cut && `was cut${evidence ? ', so get_experience has more of it' : ''}`,
  ].filter(Boolean)
  return cautions.length === 0 ? [] : [`Lesson ${index + 1} ${cautions.join(' and ')}.`]
}
