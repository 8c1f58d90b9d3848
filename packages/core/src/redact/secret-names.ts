import { lazy } from '../lazy.ts'
import { hasProseWord, isPlaceholder, looksGenerated, maxPlaceholderLength, wordsOf } from './placeholders.ts'
import { describesSecret, isReference, isResourceName, isSecretMount } from './references.ts'
import { oneOf } from './rule.ts'

/** `doubtful` names, such as a bare `token`, often hold something harmless, so their value must look the part. */
export type SecretName = {
  kind: 'password' | 'secret' | 'token' | 'api_key'
  doubtful: boolean
  /** Recognises values that are no secret under this name, such as the resource that `existingSecret` names. */
  isHarmless?: (value: string) => boolean
}

/** The name of a secret ends in one of these ways. */
export const nameEnding = `${oneOf('pass(?:word|wort|wd?|phrase|code)? pwd? psw psk secret token key credentials? creds auth pat contraseña senha пароль パスワード 비밀번호 密码 密碼 口令 密钥 密鑰 秘钥 令牌')}(?:[_.-]?${oneOf(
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

/** Tells whether `name` is an option that takes no value, such as `--no-password`. */
export const isSwitch = (name: string): boolean =>
  /^--(?:no|ask|prompt|skip|use|with|without|show|hide|require|allow|enable|disable|generate|random|print)-/.test(
    name,
  )

const describingSuffix = new RegExp(
  `^${oneOf(`FILE PATH DIR NAME ID IDS ARN URL URI REF ENV VAR CMD COMMAND TYPE HEADER PREFIX ENDPOINT ALIAS VERSION TTL
    EXPIRY EXPIRES EXPIRATION LIFETIME TIMEOUT LENGTH SIZE LIMIT POLICY REGEX PATTERN FORMAT ENCODING ENCODER HASHER ALG ALGO
    ALGORITHM METHOD MODE PROVIDER MANAGER STORE BACKEND HOST SERVER REGION BUCKET ISSUER AUDIENCE SCOPE ADDRESS USER USERNAME`)}$`,
)

/** A variable can say whose secret it is last, as `API_KEY_MAPS` does, but `API_KEY_FILE` holds none. */
function qualifiedName(name: string): SecretName | undefined {
  const [, stem, suffix = ''] =
    /^([A-Z0-9_]*(?:PASSWORD|SECRET|TOKEN|API_?KEY))_([A-Z0-9]+)$/.exec(name) ?? []
  const named = stem && !describingSuffix.test(suffix) ? secretName(stem) : undefined
  const minLength = named?.kind === 'password' ? 6 : 16
  return named && { kind: named.kind, doubtful: true, isHarmless: (value) => value.length < minLength }
}

export function secretName(name: string): SecretName | undefined {
  // A sentence can end in "password" without naming one.
  if (name.length > maxNameLength || name.split(' ').length > 3) return undefined
  const { ending, ownedKey, harmlessToken } = patterns()
  const found = ending.exec(name)
  if (!found) return qualifiedName(name)
  const word = found[0].toLowerCase()
  const spaced = wordsOf(name.replace(/[:/]/g, ' ')).join(' ').toLowerCase().trimStart()
  const owner = spaced.slice(0, spaced.lastIndexOf(word.slice(0, 3)))
  const isWholeWord = owner === '' || owner.endsWith(' ')

  if (
    /^(?:pass(?:word|wort|wd?|phrase|code)|contraseña|senha|пароль|パスワード|비밀번호|密码|密碼|口令)/.test(
      word,
    )
  ) {
    return name === 'NOPASSWD' ? undefined : { kind: 'password', doubtful: false }
  }
  if (/\bexisting |(?:pull|tls|cert|k8s|kubernetes) secret$/.test(spaced)) {
    return { kind: 'secret', doubtful: false, isHarmless: isResourceName }
  }
  if (name === '--secret' || name === 'secret') {
    return {
      kind: 'secret',
      doubtful: false,
      isHarmless: (value) => isSecretMount(value) || describesSecret(value),
    }
  }
  if (/^(?:secret|密钥|密鑰|秘钥)/.test(word)) {
    return { kind: 'secret', doubtful: false, ...(owner === '' && { isHarmless: describesSecret }) }
  }
  if (word.startsWith('令牌')) return { kind: 'token', doubtful: true }
  if (word.startsWith('token')) {
    return harmlessToken.test(owner) ? undefined : { kind: 'token', doubtful: owner === '' }
  }
  if (word.startsWith('key')) {
    if (ownedKey.test(owner)) return { kind: 'api_key', doubtful: false }
    const isVariable =
      /^[A-Z0-9_]+_KEY$/.test(name) &&
      !/(?:PUBLIC|PUBLISHABLE|CACHE|GPG|IDEMPOTENCY|PARTITION|SORT|ROUTING|OBJECT|PROJECT|FOREIGN)_/.test(
        name,
      )
    return isVariable ? { kind: 'api_key', doubtful: true } : undefined
  }
  if (/^(?:pass|pw|psw)/.test(word)) {
    if (/(?:store|key|ssh|db|sql|root|admin|user|bind|smtp|mail|ftp|redis|pg) ?$/.test(owner))
      return { kind: 'password', doubtful: false }
    if (!isWholeWord || /proxy|first|second|render/.test(owner)) return undefined
    const isBare = word.startsWith('pass') ? !/^[A-Z0-9_]+_PASS/.test(name) : name === 'pw'
    return { kind: 'password', doubtful: isBare }
  }
  if (word.startsWith('psk')) return isWholeWord ? { kind: 'password', doubtful: false } : undefined
  return isWholeWord ? { kind: 'secret', doubtful: true, isHarmless: describesSecret } : undefined
}

/** Tells whether `value`, given as the value of `name`, is a secret rather than a reference or a remark. */
export function isSecretValue(name: SecretName, value: string): boolean {
  const trimmed = value.trim()
  if (isPlaceholder(trimmed)) return false
  const head = trimmed.slice(0, maxPlaceholderLength)
  if (isReference(head) || name.isHarmless?.(head) || /^(?:Bearer|Basic|token) |^-----BEGIN/.test(head))
    return false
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
