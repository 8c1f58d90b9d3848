// The script of the peer's second thread.
import { parentPort } from 'node:worker_threads'
import { type JsonObject, parseJson } from '@a2a/core'
import { analyseText } from './flows/receive/prepare-message.ts'

parentPort?.on('message', (tasks: { text: string; needsTerms: boolean }[]) => {
  parentPort?.postMessage(
    tasks.map(({ text, needsTerms }) => analyseText(parseJson(text) as JsonObject, needsTerms)),
  )
})
