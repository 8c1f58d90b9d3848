import { hasProseWord, isPlaceholder, looksGenerated, maxPlaceholderLength, wordsOf } from './placeholders.ts'
import { lazy, oneOf } from './rule.ts'

/** `doubtful` names, such as a bare `token`, often hold something harmless, so their value must look the part. */
export type SecretName = { kind: 'password' | 'secret' | 'token' | 'api_key'; doubtful: boolean }

/** How the name of a secret can end. */
export const nameEnding = `${oneOf('pass(?:word|wd|phrase|code)? pwd secret token key credentials? auth pat 密码 密碼 口令 密钥 密鑰 秘钥 令牌')}(?:[_.-]?${oneOf(
  String.raw`\d{1,2} value base data prod production dev test staging live b64 base64`,
)})?`

const keyOwners =
  oneOf(`api app access account secret private priv signing sign hmac encryption master license
  subscription auth client consumer shared admin service role functions`)
const harmlessTokens =
  oneOf(`eos bos pad unk sep cls mask stop start end next page continuation cancellation max
  min per num first last current unexpected`)

const patterns = lazy(() => ({
  ending: new RegExp(`${nameEnding}$`, 'i'),
  ownedKey: new RegExp(`${keyOwners} ?$`),
  harmlessToken: new RegExp(`(?:^| )${harmlessTokens} $`),
}))

const maxNameLength = 100

export function secretName(name: string): SecretName | undefined {
  // A sentence can end in "password" without naming one.
  if (name.length > maxNameLength || name.split(' ').length > 3) return undefined
  const { ending, ownedKey, harmlessToken } = patterns()
  const found = ending.exec(name)
  if (!found) return undefined
  const word = found[0].toLowerCase()
  const spaced = wordsOf(name).join(' ').toLowerCase().trimStart()
  const owner = spaced.slice(0, spaced.lastIndexOf(word.slice(0, 3)))
  const isWholeWord = owner === '' || owner.endsWith(' ')

  if (/^(?:pass(?:word|wd|phrase|code)|密码|密碼|口令)/.test(word)) {
    return name === 'NOPASSWD' ? undefined : { kind: 'password', doubtful: false }
  }
  if (/^(?:secret|密钥|密鑰|秘钥)/.test(word)) return { kind: 'secret', doubtful: false }
  if (word.startsWith('令牌')) return { kind: 'token', doubtful: true }
  if (word.startsWith('token')) {
    return harmlessToken.test(owner) ? undefined : { kind: 'token', doubtful: owner === '' }
  }
  if (word.startsWith('key')) {
    if (ownedKey.test(owner)) return { kind: 'api_key', doubtful: false }
    const isVariable = /^[A-Z0-9_]+_KEY$/.test(name) && !/(?:PUBLIC|CACHE|GPG|IDEMPOTENCY)_/.test(name)
    return isVariable ? { kind: 'api_key', doubtful: true } : undefined
  }
  if (/^(?:pass|pwd)/.test(word)) {
    if (/(?:store|key|ssh|db)$/.test(owner)) return { kind: 'password', doubtful: false }
    if (!isWholeWord || /proxy|first|second|render/.test(owner)) return undefined
    return { kind: 'password', doubtful: word.startsWith('pass') && !/^[A-Z0-9_]+_PASS/.test(name) }
  }
  return isWholeWord ? { kind: 'secret', doubtful: true } : undefined
}

const isLocation = (value: string): boolean =>
  /^(?:https?:\/\/|[A-Za-z]:[\\/]|(?:~|\.{1,2}|\$\w+)[\\/]|\/[a-z]{2,12}(?:\/|$)|\/Users\/)/.test(value) ||
  /^[\w./-]+\.(?:pem|key|json|txt|ya?ml|p12|jks|env)$/.test(value)

/** Whether `value`, given as the value of `name`, is a secret rather than a reference or a remark. */
export function isSecretValue(name: SecretName, value: string): boolean {
  const trimmed = value.trim()
  if (isPlaceholder(trimmed)) return false
  const head = trimmed.slice(0, maxPlaceholderLength)
  if (isLocation(head) || /^(?:Bearer|Basic|token) |^-----BEGIN/.test(head)) return false
  // Chinese and Japanese prose has no spaces to go by.
  if (/^[\u3040-\u9fff]{2}/.test(head)) return false
  if (head.includes(' ') && (name.doubtful || hasProseWord(head))) return false
  if (name.kind === 'password') return !name.doubtful || (head.length >= 6 && looksGenerated(head))
  if (/^[\d.,]{1,7}[kKM]?$/.test(head) || /[^ -~]/.test(head)) return false
  if (!name.doubtful) return head.length >= 3
  return (
    (head.length >= 6 && looksGenerated(head)) || /^[a-z]{15,}$|^(?=.*[A-Z]{2})[A-Za-z+/-]{15,}$/.test(head)
  )
}
