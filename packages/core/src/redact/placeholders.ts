import { lazy } from '../lazy.ts'
import { markerSource, oneOf } from './rule.ts'

const references = [
  `(?:${markerSource})+`,
  String.raw`(?:\w+=|\\)?\$(?:[({][A-Za-z_]+|[A-Z_][A-Z0-9_]*|[a-z_][a-zA-Z_]*|\d|env:\w+)`,
  String.raw`(?:[\\$#%]{0,2}\{.*\}|\\?\$\(.*\)|<.*>|\[[A-Za-z _-]*\]|%\w+%|%\(\w+\)s|%[sdv](?::%[sdv])?|@\w+@|__[A-Z_]+__)`,
  String.raw`(?:process\.env|import\.meta\.env|os\.environ|secrets|env|ENV|vars?)[.[].*`,
  '(?:op|vault|env|file):[/A-Z].*|arn:aws:.*',
  // A value can be masked or elided, perhaps after a prefix that tells which kind of key belongs here.
  String.raw`(?:[\w-]{0,12}(?:\*{3,}|•{3,}|\.{3}|…)\w{0,4}|(?:[a-z]{1,8}[-_]){0,3}[xX][xX-]{2,})`,
]

const standIns =
  oneOf(`your my the a an some new old db api access auth secret private key token password passwd
  pass pwd passphrase here value user username name example sample dummy fake placeholder redacted hidden masked
  removed filtered omitted insert replace enter with me sk ghp credentials?`)

const keywords =
  oneOf(`true false yes no on off null nil none undefined empty unset string str text int integer
  number bool boolean bytes any unknown object required optional include omit same-origin read write inherit
  basic bearer digest oauth2? jwt kerberos saml oidc sso simple ldap enabled disabled stdin await new lambda`)

const proseWords =
  oneOf(`the an is are was were be been has have had not no cannot can't must should will to of
  for in on or and with from if when that this it you your please failed fails failure error invalid incorrect
  wrong missing expired required denied unknown unexpected found empty mismatch rejected revoked authentication
  flag option argument parameter instead`)

const patterns = lazy(() => ({
  reference: new RegExp(`^(?:${references.join('|')})$`),
  wording: new RegExp(`^(?:${keywords}|your[ _-][a-z _-]+|your[a-z]+|[a-z_-]+[_-]here)$`, 'i'),
  standIn: new RegExp(`^${standIns}$`, 'i'),
  proseWord: new RegExp(`(?:^| )${proseWords}[.,:;!]?(?: |$)`, 'i'),
}))

/** No placeholder is longer. The bound also keeps the patterns above cheap. */
export const maxPlaceholderLength = 120

export const wordsOf = (name: string): string[] => name.replace(/([a-z\d])([A-Z])/g, '$1 $2').split(/[ _.-]+/)

/** Tells whether `value` only stands for a secret: a variable, a template, a mask or a description. */
export function isPlaceholder(value: string): boolean {
  if (value.length > maxPlaceholderLength) return false
  if (!/[A-Za-z0-9]/.test(value) && value.length < 6) return true
  // People really do choose these two.
  if (value === 'secret' || value === 'pass') return false
  const { reference, wording, standIn } = patterns()
  return reference.test(value) || wording.test(value) || wordsOf(value).every((word) => standIn.test(word))
}

/** Tells whether a quote before `text` closed a string and opened none, as in `"password=" + x`. */
export const closesString = (text: string): boolean => /^(?:\s|[,)+.;] |[,)+;]+$|\+\w+\+)/.test(text)

/** Tells whether `text` has one of the small words of a sentence or an error message. */
export const hasProseWord = (text: string): boolean => patterns().proseWord.test(text)

/** Tells whether `value` looks made by a machine: it mixes letters with digits, or keeps changing case. */
export function looksGenerated(value: string): boolean {
  if (/\d/.test(value) && /[A-Za-z]/.test(value)) return true
  return (value.match(/[a-z][A-Z]/g)?.length ?? 0) * 6 > value.length || /[A-Za-z]{32}/.test(value)
}
