import { type JsonObject, visitStrings } from '../json/value.ts'

const headlineKeys = ['title', 'name', 'problem', 'trigger', 'error', 'description', 'compressed_signal']

/** Lists the members of a lesson's content that say what it is about, with the most telling first. */
export const headlineTexts = (content: JsonObject): string[] =>
  headlineKeys
    .map((key) => content[key])
    .filter((text): text is string => typeof text === 'string' && text.trim() !== '')

/** Returns the first line of a lesson's title, problem or the like, or else of its first text. */
export function headlineOf(content: JsonObject): string | undefined {
  let [headline] = headlineTexts(content)
  visitStrings(content, (text, _, isKey) => {
    if (!isKey && text.trim() !== '') headline ??= text
  })
  return headline?.trim().split(/[\r\n]/, 1)[0]
}
