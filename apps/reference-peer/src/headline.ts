import { abbreviate, isUsableString, type JsonObject, visitStrings } from '@a2a/core'

/** Returns the first line of a lesson's title, problem or trigger, or else of its first text. */
export function headlineOf(content: JsonObject): string {
  const { title = null, problem = null, trigger = null } = content
  let headline: string | undefined
  visitStrings([title, problem, trigger, content], (text, _, isKey) => {
    if (!isKey && isUsableString(text)) headline ??= abbreviate(text.trim(), 300).split(/[\r\n]/)[0]
  })
  return headline ?? 'A lesson'
}
