import { canonicalJson } from '@a2a/core'
import { outscores } from '@a2a/search'
import type { LessonSource, SearchItem, SearchOptions, SearchResult } from '../peer.ts'
import type { ServedLesson } from './lessons.ts'

export type CombinedResults = Omit<SearchResult, 'items'> & { items: (ServedLesson & SearchItem)[] }

/** With less room than this, a lesson would be cut to nothing. */
const minTokensPerItem = 20

/**
 * For a question, this returns the store's lessons and then the folder's. Word scores from two indexes cannot be compared,
 * so up to half of the limit and of the budget is kept for the folder, which also gets whatever the store leaves.
 */
export async function searchStoreAndFolder(
  store: LessonSource,
  folder: LessonSource | undefined,
  query: string,
  options: SearchOptions,
): Promise<CombinedResults> {
  const { limit, maxTokens } = options
  const wanted = await folder?.search(query, options)
  if (!folder || !wanted?.items.length) return labelled(await store.search(query, options), 'store')
  if (wanted.items[0]?.matched_line !== undefined) return mergeForFailure(store, wanted, query, options)

  const stored = await store.search(query, {
    ...options,
    limit: limit - Math.min(wanted.items.length, Math.floor(limit / 2)),
    maxTokens: maxTokens - Math.min(wanted.tokens, Math.floor(maxTokens / 2)),
  })
  if (stored.items.length === 0) return labelled(wanted, 'folder')

  const first = labelled(stored, 'store')
  const left = { ...options, limit: limit - stored.items.length, maxTokens: maxTokens - stored.tokens }
  if (left.limit < 1 || left.maxTokens < minTokensPerItem) return { ...first, truncated: true }

  const second = labelled(await folder.search(query, left), 'folder')
  return combined(first, withoutCopies(first, second), first.truncated || second.truncated)
}

/** A failure's score depends only on the lesson and the output, so the lessons of both sources compete on it. */
async function mergeForFailure(
  store: LessonSource,
  fromFolder: SearchResult,
  output: string,
  options: SearchOptions,
): Promise<CombinedResults> {
  const stored = labelled(await store.search(output, { ...options, explain: true }), 'store')
  const all = withoutCopies(stored, labelled(fromFolder, 'folder')).sort((a, b) => b.score - a.score)
  const fitting = all.filter(
    ({ matched_line, score }) =>
      !all.some((other) => other.matched_line === matched_line && outscores(other.score, score)),
  )
  const items = fitting
    .slice(0, options.limit)
    .filter((_, rank) => rank === 0 || tokensIn(fitting.slice(0, rank + 1)) <= options.maxTokens)

  // Only now is it known how many of the store's lessons count as served.
  const served = items.filter(({ source }) => source === 'store').length
  if (served > 0) await store.search(output, { ...options, limit: served })
  return combined(stored, items, stored.truncated || fromFolder.truncated || items.length < fitting.length)
}

function withoutCopies(first: CombinedResults, second: CombinedResults): CombinedResults['items'] {
  const shown = new Set(first.items.map(({ content }) => canonicalJson(content)))
  return [...first.items, ...second.items.filter(({ content }) => !shown.has(canonicalJson(content)))]
}

const tokensIn = (items: SearchItem[]): number => items.reduce((sum, { tokens }) => sum + tokens, 0)

function combined(
  { query, notice }: CombinedResults,
  items: CombinedResults['items'],
  truncated: boolean,
): CombinedResults {
  return { query, notice, items, truncated, tokens: tokensIn(items) }
}

function labelled(result: SearchResult, source: ServedLesson['source']): CombinedResults {
  return { ...result, items: result.items.map((item) => ({ ...item, source })) }
}
