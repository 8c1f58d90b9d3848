import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { createPeer, type SearchOptions } from '@a2a/peer'
import { a2aBin } from '../processes.ts'

/** A rule is a way to choose the lessons for a failure: a build, and how its search is asked. */
export type Rule = { name: string; bin: string; createPeer: typeof createPeer; options: SearchOptions }

/** This is how the hook asks. */
export const bySignature: Rule = {
  name: 'By signature',
  bin: a2aBin,
  createPeer,
  options: { isFailure: true, limit: 2, maxTokens: 600 },
}

/** This is how the hook of 0.1.0 asked. */
export const byWords: Rule = {
  ...bySignature,
  name: 'By words',
  options: { isFailure: false, limit: 3, maxTokens: 600 },
}

/** `file` is the bin/a2a.js of another checkout that has been built, or the entry of its `@a2a/peer`. */
export async function byWordsIn(file: string): Promise<Rule> {
  const entry = pathToFileURL(createRequire(resolve(file)).resolve('@a2a/peer'))
  const other: { createPeer: typeof createPeer } = await import(entry.href)
  const bin = fileURLToPath(new URL('../../../apps/reference-peer/bin/a2a.js', entry))
  return { ...byWords, name: `By words, in ${file}`, bin, createPeer: other.createPeer }
}
