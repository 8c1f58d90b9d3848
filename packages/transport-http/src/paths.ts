/** Where every message is posted. The protocol matches it exactly: no query, no trailing slash. */
export const messagePath = '/a2a/message'

export const healthPath = '/healthz'
export const readinessPath = '/readyz'

/** Whether `path` survives URL parsing unchanged, so that a client and a server mean the same by it. */
export const isRoutePath = (path: string): boolean => /^(?:\/(?!\.\.?(?:\/|$))[\w.~:@+-]*)+$/.test(path)
