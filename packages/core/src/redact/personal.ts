import { endOf, type Finding, notAfter, oneOf, type Rule, tail, textAfter, textBefore } from './rule.ts'

// Anything beyond ASCII may be a letter of a name, except the punctuation of CJK text and typography.
const letter = String.raw`\w\u00c0-\u1fff\u3040-\ud7ff`

function homePathRule(): Rule {
  const slash = String.raw`(?:\\{0,4}/|\\{1,8})`
  const name = `[${letter}](?:[${letter}@~+-]|[.'](?=[${letter}]))*`
  const spacedName = `${name}(?:(?: ${name}){1,2}(?=\\\\|/[A-Z.]))?`
  const drive = `(?:/?[A-Za-z](?::|%3[Aa])|(?:/mnt|/cygdrive|/host_mnt)?/[a-z])`
  const windows = `${drive}${slash}(?:[Uu]sers|USERS|Documents and Settings)${slash}`
  const wsl = String.raw`${slash}{1,2}wsl(?:\$|\.localhost)${slash}[\w.-]{1,40}${slash}home${slash}`
  const unix = String.raw`(?:/(?:var|usr|export|data|mnt|nfs|System/Volumes/Data))?\\?/(?:home|Users)\\?/`
  const start = String.raw`(?:${notAfter(String.raw`\w.~*})\]-`)}|(?<=\s-[A-Za-z]))`
  const shared = /^(?:Shared|Public|Default|All Users|linuxbrew)$/
  return {
    pattern: new RegExp(
      `${start}(?:${windows}(${name}(?:(?: ${name}){1,2}(?=[\\\\/]))?)|(?:${wsl}|${unix})(${spacedName}))`,
      'g',
    ),
    judge: (match) =>
      shared.test(match[1] ?? match[2] ?? '') ? undefined : { ...tail(match, 'home_path'), replacement: '~' },
  }
}

function emailRule(): Rule {
  const reserved = /(?:^|\.)(?:example(?:\.(?:com|org|net))?|test|invalid|localhost)$/i
  // `icon@2x.png`, `getty@tty1.service`, `pkg@1.0.0-rc.final` and the names of SSH algorithms are no addresses.
  const notDomain = new RegExp(
    String.raw`^v?\d+\.(?:\d|x)|^(?:openssh\.com|libssh\.org)$|\.${oneOf('png jpe?g gif svg webp js ts json patch service socket timer tgz gz lock')}$`,
  )
  const localPart = /[\w.%+\u00c0-\u024f-]/

  function judge(match: RegExpExecArray): Finding | undefined {
    const { input, index, 1: domain = '' } = match
    let start = index
    while (start > 0 && localPart.test(input.charAt(start - 1))) start--
    if (input[start - 1] === '\\' && /[nrt]/.test(input.charAt(start))) start++
    const user = input.slice(start, index)
    if (!/\w/.test(user) || user === 'git' || reserved.test(domain) || notDomain.test(domain))
      return undefined
    // What stands before a URL's host has been judged as a credential, and `a@b.dot(c)` is a product.
    if (/:\/\/(?:[^\s/]*:)?$/.test(textBefore(input, start)) || textAfter(input, endOf(match))[0] === '(')
      return undefined
    return { kind: 'email', start, end: endOf(match) }
  }

  return { pattern: /@((?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24})(?![\w-])/g, judge }
}

export const personalRules = (): Rule[] => [homePathRule(), emailRule()]
