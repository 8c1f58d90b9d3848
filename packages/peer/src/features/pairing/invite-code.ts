import { A2AError, isJsonObject, type JsonObject, parseJson } from '@a2a/core'

const codePrefix = 'a2a-invite-'

/** A code holds the inviter's address and fingerprint, and the secret that it will know. */
export type InviteCode = Record<'url' | 'key' | 'secret', string>

export const encodeInviteCode = (claims: InviteCode): string =>
  codePrefix + Buffer.from(JSON.stringify(claims)).toString('base64url')

/** @throws A2AError `invalid_invite` */
export function decodeInviteCode(code: string): InviteCode {
  // Chat windows and mail break long lines.
  const text = code.replace(/\s+/g, '')
  try {
    const claims =
      text.startsWith(codePrefix) && parseJson(Buffer.from(text.slice(codePrefix.length), 'base64url'))
    const { url, key, secret } = isJsonObject(claims) ? claims : ({} as JsonObject)
    if (typeof url === 'string' && typeof key === 'string' && typeof secret === 'string')
      return { url, key, secret }
  } catch {
    // It is reported below, like any other text that is no code.
  }
  throw new A2AError('invalid_invite', `that is not a whole invite code; one starts with ${codePrefix}`)
}
