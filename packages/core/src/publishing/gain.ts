import { isJsonNumber, isJsonObject, type JsonValue, visitStrings } from '../json/value.ts'
import { abbreviate } from '../text.ts'
import { error, type PublishingRuleViolation } from './problem.ts'

// Every repeat is bounded, so a long text costs linear time.
const number = String.raw`(?<![\w.])\d{1,12}(?:[.,]\d{1,12})?`
const share = String.raw`${number} ?(?:%|(?:percent|per cent|percentage points?|pp)\b)`
const factor = String.raw`${number} ?(?:×|(?:x|times|-?fold)\b)`
const amount = `(?:${share}|${factor}|${number}(?: ?[a-z]{1,12})?)`
const better = '(?:faster|quicker|cheaper|better|fewer|speed-?up|improvement|gain|reduction|savings?)'
const more = '(?:more|less|higher|lower|smaller|shorter|increase|drop)'
const improves = String.raw`\b(?:improv(?:e[sd]?|ing|ement)|boost(?:s|ed)?|gain(?:s|ed)?|speed(?:s|ed)? ?-?up|sav(?:e[sd]|ings?))\b`
const changes = String.raw`\b(?:reduc(?:e[sd]|tion)|cuts?|raise[sd]|rose|rises|fell|falls|increase[sd]|lower(?:s|ed)|lift(?:s|ed))\b`
const measure = String.raw`\b(?:(?:success|recovery|pass|win)[ _](?:rate|sr)|accuracy)\b`
const withinClause = String.raw`(?:[^.;\n]|\.(?=\d)){0,50}?`

const statedGain = new RegExp(
  [
    String.raw`${amount} ${better}\b`,
    String.raw`(?:${share}|${factor}) ${more}\b`,
    `(?:${improves}|${changes})${withinClause}(?:${share}|${factor}|\\bby ${number}|\\bfrom ${amount} to ${number})`,
    `${improves}:? (?:of |about )?\\+?${number}`,
    String.raw`${measure}${withinClause}(?:${share}|(?<![\w.])[01]\.\d{1,12})`,
    String.raw`(?<![\w+])\+${share}`,
  ].join('|'),
  'i',
)

const gainField =
  /(?:^|[ _-])(?:gain|improvement|speed_?up|uplift|(?:success|recovery)_(?:rate|sr))(?:$|[ _-])/i

const memberAt = (root: JsonValue | undefined, keys: readonly string[]): JsonValue | undefined =>
  keys.reduce(
    (value, key) =>
      Array.isArray(value) ? value[Number(key)] : isJsonObject(value) ? value[key] : undefined,
    root,
  )

const isFigure = (value: JsonValue | undefined): boolean =>
  isJsonNumber(value) || (typeof value === 'string' && /^[+-]?\.?\d/.test(value))

/** Checks PUB-4 by English wording and by the names of fields. A setting, such as "wait 30 s", is no gain. */
export function checkNoGain(value: JsonValue | undefined, field: string): PublishingRuleViolation[] {
  const found: PublishingRuleViolation[] = []
  visitStrings(value, (text, keys, isKey) => {
    const isNamedFigure = isKey && gainField.test(text) && isFigure(memberAt(value, keys))
    const words = isNamedFigure ? text : statedGain.exec(text)?.[0]
    if (words === undefined) return
    const detail = `nothing was measured for a synthetic packet, yet this states a gain ("${abbreviate(words)}")`
    found.push(error('numeric_gain', abbreviate([field, ...keys].join('.'), 200), detail))
  })
  return found
}
