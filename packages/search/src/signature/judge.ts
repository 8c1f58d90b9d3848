import type { JsonObject } from '@a2a/core'
import { judgePasted } from './judge-pasted.ts'
import { judgeSentence } from './judge-sentence.ts'
import { signaturesOf } from './signatures.ts'
import type { Statement } from './statements.ts'
import { bestOf, type Verdict } from './verdict.ts'

/** Says whether a lesson is about the cause of a failure, and why not. */
export function judgeLesson(content: JsonObject, output: Statement[]): Verdict {
  const lesson = signaturesOf(content)
  const verdicts = [
    ...lesson.pasted.map((pasted) => judgePasted(pasted, output, lesson.fix)),
    ...lesson.sentences.flatMap((sentence) => judgeSentence(sentence, output, lesson) ?? []),
  ]
  return bestOf(verdicts) ?? { fits: false, why: 'it quotes none of the error lines' }
}
