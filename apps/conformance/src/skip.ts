/** A case throws this when it finds that it cannot judge the peer. */
export class SkipCase extends Error {
  readonly code = 'skip'
}

/** Skips a case whose outcome the suite cannot bring about, if the peer did not happen to produce it. */
export const noOccasion = (why: string) => new SkipCase(`the peer gave no occasion: ${why}`)
