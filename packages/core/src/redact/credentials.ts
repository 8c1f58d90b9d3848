import { isPlaceholder, looksGenerated } from './placeholders.ts'
import { type Finding, markerSource, notAfter, oneOf, type Rule, tail, textBefore } from './rule.ts'

/** Makes a rule from a pattern whose last group holds the secret. */
export function lastGroupRule(kind: string, pattern: RegExp, accept = (_secret: string) => true): Rule {
  const judge = (match: RegExpExecArray): Finding | undefined => {
    const secret = match.findLast((group) => group !== undefined) ?? ''
    return isPlaceholder(secret) || !accept(secret) ? undefined : tail(match, kind, secret)
  }
  return { pattern, judge }
}

const webhooks = oneOf(String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/
  discord(?:app)?\.com/api/webhooks/ \.office\.com/webhook(?:b2)?/ hooks\.zapier\.com/hooks/catch/
  open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/`)

const queryNames = oneOf(
  'sig signature x-amz-signature x-goog-signature key code jwt hmac sessionid jsessionid',
)

/** Passwords in URLs are often not escaped, so the last `@` before the path ends them. */
function judgeUserInfo(match: RegExpExecArray): Finding | undefined {
  const { 1: user = '', 2: password } = match
  if (!password) {
    const isToken = user.length >= 20 && /^\w+$/.test(user) && looksGenerated(user)
    const start = match.index + '://'.length
    // In Azure's storage URLs this place holds the container.
    const isContainer = /(?:wasb|abfs)s?$/.test(textBefore(match.input, match.index))
    return isToken && !isContainer ? { kind: 'token', start, end: start + user.length } : undefined
  }
  // Neither `http://localhost:4873/@scope/name` nor an image with a digest holds a password.
  if (/^\d+[/?#,;]/.test(password) || match.input.startsWith('@sha256:', match.index + match[0].length))
    return undefined
  return isPlaceholder(password) ? undefined : tail(match, 'password', password)
}

export function urlRules(): Rule[] {
  const user = String.raw`(?:${markerSource}|[^\s:/?#"'<>[\]]{0,128})`
  const password = String.raw`[^\s"/]{1,2048}(?=@[\w[$<{])|(?:[^\s"@:]|:(?!//)){1,128}(?=@[\w[$<{])`
  return [
    lastGroupRule(
      'webhook',
      new RegExp(String.raw`${webhooks}([\w/@-]{16,})`, 'g'),
      (path) => !/X{8}|\/YOUR|^YOUR/i.test(path),
    ),
    { pattern: new RegExp(`://(${user})(?::(${password})|(?=@))`, 'g'), judge: judgeUserInfo },
    // Go's MySQL driver has no scheme: user:password@tcp(host).
    lastGroupRule('password', /(?<!\[redacted):([^\s:"']{1,128})(?=@(?:tcp|unix)\()/g),
    // With no scheme, only a port tells user:password@host from an image or an e-mail address with a label.
    lastGroupRule(
      'password',
      /:(?<=(?:^|[\s"'=])[\w.-]{1,64}:)([^\s:"'/[]{6,128})(?=@(?!sha256:)[\w.-]{1,128}:\d{2,5}(?!\w))/g,
      looksGenerated,
    ),
    lastGroupRule(
      'url_credential',
      new RegExp(String.raw`[?&;]${queryNames}=([\w%+/=.~-]{16,})`, 'gi'),
      looksGenerated,
    ),
  ]
}

const cookieAttribute = /^(?:path|domain|expires|max-age|samesite|priority|version)$/i

/** Keeps the names and attributes of cookies, which are what a lesson is about. */
function judgeCookies(match: RegExpExecArray): Finding | undefined {
  const cookies = match[1] ?? ''
  const replacement = cookies.replace(/(?<![^; ])([^=; ]+)=("?)([^; "]+)/g, (pair, name, quote, value) =>
    cookieAttribute.test(name) || isPlaceholder(value) ? pair : `${name}=${quote}[redacted:cookie]`,
  )
  return replacement === cookies ? undefined : { ...tail(match, 'cookie', cookies), replacement }
}

/** Tells whether the text is `user:password` in base64. */
function isBasicCredential(text: string): boolean {
  const unpadded = text.replace(/={1,2}$/, '')
  return unpadded.length % 4 !== 1 && /^[ -9;-~]*:[ -~]+$/.test(atob(unpadded))
}

export function headerRules(): Rule[] {
  const credential = String.raw`([\w~+/-](?:[\w~+/=-]|[.:|%](?=[\w-]))*)`
  const assigned = String.raw`\\?["']?\]? ?(?:[:=]|=>|(?<=["']),) ?\[?\\?["']?`
  const scheme = oneOf('bearer basic token bot apikey api-key negotiate ntlm ssws sharedkey')
  const cookie = String.raw`[\w.$-]{1,64}=(?:"[\w%+/=.:|-]+"|[^\s;"'\\\x60]*)`
  const isLongAndGenerated = (text: string): boolean => text.length >= 12 && looksGenerated(text)
  return [
    lastGroupRule(
      'credential',
      new RegExp(`authorization${assigned}${scheme} {1,8}${credential}`, 'gi'),
      (text) => !/^[A-Za-z][a-z]{0,9}$/.test(text),
    ),
    lastGroupRule(
      'credential',
      new RegExp(`authorization${assigned}${credential}`, 'gi'),
      (text) => isLongAndGenerated(text) && !text.startsWith('AWS4-'),
    ),
    lastGroupRule(
      'credential',
      new RegExp(`${notAfter('a-z')}bearer {1,8}${credential}`, 'gi'),
      isLongAndGenerated,
    ),
    lastGroupRule('credential', /\bBasic ([A-Za-z0-9+/]{8,}={0,2})/g, isBasicCredential),
    {
      pattern: new RegExp(
        `(?:cookie${assigned}|(?:--cookie|-b(?<=curl [^\\n]{0,200})) ["']?)(${cookie}(?:; ?(?:${cookie}|secure|httponly))*)`,
        'gi',
      ),
      judge: judgeCookies,
    },
  ]
}
