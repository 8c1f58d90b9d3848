import { isNameLike, type Token, textOf, totalWeight } from './tokens.ts'
import {
  absence,
  builtInTypes,
  emptyValues,
  externalThings,
  genericClause,
  localThings,
  supplying,
} from './vocabulary.ts'

/** A line whose own words weigh less than this, such as `KeyError: 'x'`, is told from others only by its names. */
const minWeightWithoutNames = 1.2

export const saysAbsent = (tokens: Token[]): boolean => absence.test(textOf(tokens))

/**
 * Picks the names in an error that are its cause, such as a missing module, from those that are incidental, such as a
 * variable. The lesson's fix tells them apart: it supplies the first kind, and at most mentions the second.
 */
export function causesIn(line: Token[], fix: string): Set<Token> {
  // What comes before the label is the program's name.
  const label = line.findIndex(
    ({ key }, at) => /^(?:error|fatal)$/.test(key) && /^[:\]]/.test(line[at + 1]?.before ?? ''),
  )
  const tokens = line.slice(label + 1)
  const isGeneric = genericClause.test(textOf(line.filter((token) => !isNameLike(token))))
  const names = tokens.filter(({ kind }) => kind === 'name')
  if (names.length > 0 && (isGeneric || totalWeight(line) < minWeightWithoutNames)) return new Set(names)
  return new Set([...typeAtFault(tokens), ...suppliedNames(tokens, fix)])
}

/** If a line names just one built-in type, as `'dict' object has no attribute` does, the fix is for that type. */
function typeAtFault(tokens: Token[]): Token[] {
  const types = tokens.filter((token) => builtInTypes.has(token.key) && isNameLike(token))
  const isTarget = /\bto type \S+$/.test(textOf(tokens))
  const isAlone = types.length === 1 && !isTarget && !/[(<]/.test(types[0]?.before ?? '')
  return isAlone && !tokens.some(({ key }) => emptyValues.has(key)) ? types : []
}

function suppliedNames(tokens: Token[], fix: string): Token[] {
  const isSupplied = supplying.test(fix)
  const isExternal = tokens.some(({ key, kind }) =>
    kind === 'code' ? /class|module/.test(key) : kind === 'word' && externalThings.has(key),
  )
  if (!isSupplied && !isExternal) return []

  const isLocal = localIn(tokens)
  const foreign = tokens.filter((token) => isNameLike(token) && token.kind !== 'value' && !isLocal(token))
  const definite = foreign.filter(({ kind }) => kind !== 'word')
  const mentioned = (definite.length > 0 ? definite : foreign).filter(mentionedIn(fix))
  if (isSupplied && mentioned.length > 0) return mentioned
  if (!saysAbsent(tokens) || tokens.some((token) => token.kind === 'name' && isLocal(token))) return []
  const name =
    foreign.find(({ kind }) => kind === 'name' || (kind === 'path' && isSupplied)) ??
    foreign.findLast(({ kind }) => kind === 'word')
  return name && !localThings.has(tokens[tokens.indexOf(name) - 1]?.key ?? '') ? [name] : []
}

/** A path that starts from a folder is the project's own, and so is a name that is part of one. */
function localIn(tokens: Token[]): (token: Token) => boolean {
  const installed = /^\/(?:usr|opt)\/|site-packages|node_modules|lib\/python/
  const paths = tokens.filter(
    ({ kind, key }) => kind === 'path' && key.startsWith('/') && !installed.test(key),
  )
  const parts = new Set(paths.flatMap(({ key }) => key.split(/[/.]/)))
  return ({ kind, key }) => (kind === 'path' ? /^[./~]|^[a-z]:|:\d+$|\)$/.test(key) : parts.has(key))
}

/** A package is often named after what it supplies, as `libpcap-dev` is after `pcap.h`. */
function mentionedIn(fix: string): (token: Token) => boolean {
  const text = fix.toLowerCase()
  const words = new Set(text.split(/[^\w$]+/))
  return ({ key }) => words.has(key) || (key.length >= 3 && text.includes(key.replace(/\.h$/, '')))
}
