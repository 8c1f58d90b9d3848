import { type IssuerKeys, readJwks } from '@a2a/audit'
import type { PublicJwk } from '@a2a/authority'
import { A2AError, errorMessage, isJsonObject } from '@a2a/core'
import { readKeyChain } from '@a2a/crypto'
import type { GrantTerms, TrustedRoot } from '@a2a/peer'
import { readJsonObject } from './files.ts'

/** Only the spelling decides, so that neither a stray file nor a peer's choice of name can change whose key is meant. */
export const isKeyFilePath = (text: string): boolean =>
  !/^https?:\/\//i.test(text) && /[/\\]|\.(json|jwks?)$/i.test(text)

/** Reads a JWKS, or one JWK. A key's id follows from the key, so it may be left out. */
export async function readKeyFile(path: string): Promise<IssuerKeys> {
  const json = await readJsonObject(path)
  const listed = Array.isArray(json.keys) ? json.keys : [json]
  const keys = listed.map((jwk) =>
    isJsonObject(jwk) ? { kid: readKeyChain(String(jwk.x))?.fingerprint, ...jwk } : jwk,
  )
  try {
    return readJwks({ keys })
  } catch (cause) {
    const message = `${path}: ${errorMessage(cause)}; "a2a identity --jwks" writes one`
    throw new A2AError('invalid_jwks', message, { cause })
  }
}

const newestFirst = ({ keys }: IssuerKeys): PublicJwk[] => keys.toReversed().map(({ jwk }) => jwk)

export async function resolveGrantHolder(to: string): Promise<GrantTerms['to']> {
  const [newest] = isKeyFilePath(to) ? newestFirst(await readKeyFile(to)) : []
  return newest ?? to
}

export const readTrustedRoots = (roots: string[]): Promise<TrustedRoot[]> => Promise.all(roots.map(readRoot))

async function readRoot(root: string): Promise<TrustedRoot> {
  if (isKeyFilePath(root)) return { keys: newestFirst(await readKeyFile(root)) }
  if (!root.includes('/')) return root
  throw new A2AError(
    'invalid_option',
    `a trusted root is self, a peer's name or a file, and is never fetched; save ${root} as a JWKS first`,
  )
}
