import { existsSync } from 'node:fs'
import { A2AError, fenceUntrusted, isJsonObject, type JsonObject } from '@a2a/core'
import type { SearchItem } from '@a2a/peer'
import type { Invocation } from '../invocation.ts'
import { currentProject } from '../project.ts'
import { decodeText } from '../text-encoding.ts'
import { readHostEvent } from './events.ts'
import type { HostName } from './names.ts'

/** JSON's escapes can make the event of a coloured log much larger than the log. */
const maxEventBytes = 16 * 1024 * 1024

/** The hook gives less than a search does, since the agent has not asked. */
const budget = { limit: 2, maxTokens: 600 }

const guidance = [
  'Each lesson above was matched to the line of this output that it shows as matched_line. Check that the cause is the same before you use its fix.',
  'If you try it, give its id to the a2a tool report_outcome, with the outcome helped or harmed.',
  'If it is about another error, report the outcome not_applicable with that line as the error, and it will not be served for this error again.',
  'A lesson that ends in … was cut, and get_experience has it whole.',
].join(' ')

/** Returns what to tell the host about the event on standard input, if there is anything. */
export async function answerEvent(host: HostName, call: Invocation): Promise<JsonObject | undefined> {
  const event = readHostEvent(host, await readEvent())
  if (event?.kind !== 'command' || !event.hasFailed) return undefined
  const output = event.output().trim()
  if (!output) return undefined
  // A home that does not exist has no lessons, and is not for a hook to set up.
  if (!(call.home && existsSync(call.home)) && (await call.databaseUrl()) === undefined) return undefined

  const peer = await call.searcher()
  const project = currentProject(event.folder)
  const { items } = await peer.search(output, { ...budget, project, isFailure: true })
  if (items.length === 0) return undefined
  return event.answer(
    [fenceUntrusted(items.map(withMatchedLine)), ...items.flatMap(cautionOn), guidance].join('\n\n'),
  )
}

/** A host gives our answer the system's role, and the line is a command's output, so it may stand only inside the fence. */
function withMatchedLine({ id, type, content, matched_line = '' }: SearchItem): JsonObject {
  return { id, type, content: { ...content, matched_line } }
}

/** The caution quotes nothing from the lesson, since it stands outside the untrusted wrapper. */
function cautionOn({ origin, unevaluable_expiry }: SearchItem, index: number): string[] {
  const cautions = [
    origin === 'recorded' && 'was recorded by a model',
    unevaluable_expiry && 'may be stale',
  ].filter(Boolean)
  return cautions.length === 0 ? [] : [`Lesson ${index + 1} ${cautions.join(' and ')}.`]
}

async function readEvent(): Promise<JsonObject> {
  const chunks: Buffer[] = []
  let size = 0
  // Read to the end even past the limit, or the host would find its pipe broken.
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size <= maxEventBytes) chunks.push(chunk)
  }
  if (size > maxEventBytes) throw new A2AError('invalid_event', `the event is over ${maxEventBytes} bytes`)

  const event: unknown = JSON.parse(decodeText(Buffer.concat(chunks)))
  if (!isJsonObject(event)) throw new A2AError('invalid_event', 'the event must be a JSON object')
  return event
}
