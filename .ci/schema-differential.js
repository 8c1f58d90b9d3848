// The Node half of schema-differential.py. Reads one [kind, message] a line, and prints for each whether
// the built validator accepts it. A message that is taken for another kind counts as refused.
import { readFileSync } from 'node:fs'
import { isJsonObject, messageKind, parseJson, validateMessage } from '../packages/core/dist/index.js'

const verdicts = readFileSync(0, 'utf8')
  .split('\n')
  .map((line) => {
    const [kind, message] = parseJson(line)
    return isJsonObject(message) && !validateMessage(message, kind).refusal && messageKind(message) === kind
  })

console.log(JSON.stringify(verdicts))
