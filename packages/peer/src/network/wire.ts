/** The names that our extensions use on the wire. docs/protocol.md and schema/extensions/ specify them. */

export const paths = {
  keys: '/.well-known/jwks.json',
  profile: '/.well-known/a2a-profile.json',
  pair: '/a2a/pair',
  feed: '/a2a/feed',
  notice: '/a2a/notice',
  introductions: '/a2a/introductions',
} as const

export const statementTypes = {
  card: 'a2a-profile+jwt',
  envelope: 'a2a-envelope+jwt',
  retraction: 'a2a-retraction+jwt',
} as const
