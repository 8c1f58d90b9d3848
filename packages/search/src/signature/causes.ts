import type { Fix } from './fix.ts'
import { isNameLike, type Token, textOf, totalWeight } from './tokens.ts'
import {
  absence,
  builtInTypes,
  emptyValues,
  externalThings,
  genericClause,
  localThings,
} from './vocabulary.ts'

/** A line whose own words weigh less than this, such as `KeyError: 'x'`, is told from others only by its names. */
const minWeightWithoutNames = 1.2

export const saysAbsent = (tokens: Token[]): boolean => absence.test(textOf(tokens))

/**
 * Picks the names in an error that are its cause, such as a missing module, from those that are incidental, such as a
 * variable. A name is the cause if the line says little else, if it is a type of the language, or if it is
 * absent and has to be supplied from outside the project.
 */
export function causesIn(line: Token[], fix: Fix, unmarkedNames: Token[] = []): Set<Token> {
  const marked = line.map(
    (token): Token => (unmarkedNames.includes(token) ? { ...token, kind: 'name' } : token),
  )
  // What comes before the label is the program's name.
  const label = line.findIndex(
    ({ key }, at) => /^(?:error|fatal)$/.test(key) && /^[:\]]/.test(line[at + 1]?.before ?? ''),
  )
  const tokens = marked.slice(label + 1)
  const isGeneric = genericClause.test(textOf(marked.filter((token) => !isNameLike(token))))
  const names = tokens.filter(({ kind }) => kind === 'name')
  const saysLittleElse = names.length > 0 && (isGeneric || totalWeight(marked) < minWeightWithoutNames)
  const causes = saysLittleElse ? names : [...typeAtFault(tokens), ...missingNames(tokens, fix)]
  return new Set(line.filter((_, at) => causes.includes(marked[at] as Token)))
}

/** If a line names just one built-in type, as `'dict' object has no attribute` does, the fix is for that type. */
function typeAtFault(tokens: Token[]): Token[] {
  const types = tokens.filter((token) => builtInTypes.has(token.text) && isNameLike(token))
  const isAlone = types.length === 1 && !/[(<]/.test(types[0]?.before ?? '')
  return isAlone && !tokens.some(({ key }) => emptyValues.has(key)) ? types : []
}

function missingNames(tokens: Token[], fix: Fix): Token[] {
  const isLocal = localIn(tokens)
  const foreign = tokens.filter((token) => isNameLike(token) && token.kind !== 'value' && !isLocal(token))
  const definite = foreign.filter(({ kind }) => kind !== 'word')
  const supplied = fix.isSupplying ? (definite.length > 0 ? definite : foreign).filter(fix.hintsAt) : []
  if (supplied.length > 0) return supplied

  const isExternal = tokens.some(({ key, kind }) =>
    kind === 'code' ? /class|module/.test(key) : kind === 'word' && externalThings.has(key),
  )
  if (fix.mendsProject || !(fix.isSupplying || isExternal) || !saysAbsent(tokens)) return []
  if (tokens.some((token) => token.kind === 'name' && isLocal(token))) return []
  const unclaimed = foreign.filter((token) => !localThings.has(tokens[tokens.indexOf(token) - 1]?.key ?? ''))
  const name =
    unclaimed.find(({ kind }) => kind === 'name' || (kind === 'path' && fix.isSupplying)) ??
    (definite.length > 0 ? undefined : unclaimed.at(-1))
  return name ? [name] : []
}

/** A path that starts from a folder is the project's own, and so is a name that is part of one. */
function localIn(tokens: Token[]): (token: Token) => boolean {
  const installed = /^\/(?:usr|opt)\/|site-packages|node_modules|lib\/python/
  const paths = tokens.filter(
    ({ kind, key }) => kind === 'path' && key.startsWith('/') && !installed.test(key),
  )
  const parts = new Set(paths.flatMap(({ key }) => key.split(/[/.]/)))
  return ({ kind, key }) => (kind === 'path' ? /^[./~]|^@\/|^[a-z]:|:\d+$|\)$/.test(key) : parts.has(key))
}
