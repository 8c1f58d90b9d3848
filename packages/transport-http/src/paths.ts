/** Where every message is posted. The protocol matches it exactly: no query, no trailing slash. */
export const messagePath = '/a2a/message'
