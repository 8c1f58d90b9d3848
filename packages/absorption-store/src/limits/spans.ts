/** A span is a stretch of time that includes both its ends. */
export type Span = [fromMs: number, throughMs: number]

const maxSpans = 32

export const spansContain = (spans: readonly Span[], ms: number): boolean =>
  spans.some(([from, through]) => from <= ms && ms <= through)

/** Merges the earlier spans and these moments into a few ordered spans, by closing the gaps that matter least. */
export function addTimesToSpans(earlier: readonly Span[], momentsMs: readonly number[]): Span[] {
  const all = [...earlier, ...momentsMs.map((ms): Span => [ms, ms])].sort(([a], [b]) => a - b)
  const endMs = Math.max(...all.map(([, through]) => through))

  // The wider a gap is for its age, the more it matters. One that a jump of the clock has left scores close to 1.
  const gaps: { span: Span; score: number }[] = []
  let reachedMs = all[0]?.[1] ?? 0
  for (const [from, through] of all) {
    if (from > reachedMs)
      gaps.push({ span: [reachedMs, from], score: (from - reachedMs) / (endMs - reachedMs) })
    reachedMs = Math.max(reachedMs, through)
  }
  const kept = gaps
    .sort((a, b) => b.score - a.score)
    .slice(0, maxSpans - 1)
    .map(({ span }) => span)
    .sort(([a], [b]) => a - b)

  const starts = [...all.slice(0, 1).map(([from]) => from), ...kept.map(([, end]) => end)]
  return starts.map((from, index) => [from, kept[index]?.[0] ?? endMs])
}
