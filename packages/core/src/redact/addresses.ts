import { endOf, type Finding, notAfter, type Rule, tail, textAfter, textBefore } from './rule.ts'

const kind = 'private_ip'

/** The private ranges are RFC 1918, link-local (RFC 3927) and carrier-grade NAT (RFC 6598), which mesh VPNs use. */
function isPrivate([first, second = 0]: number[]): boolean {
  if (first === 172) return second >= 16 && second <= 31
  if (first === 100) return second >= 64 && second <= 127
  return first === 10 || (first === 192 && second === 168) || (first === 169 && second === 254)
}

/** The ranges themselves say nothing about anyone's network. */
const wholeRange =
  /^(?:10\.0\.0\.0\/8|172\.16\.0\.0\/12|(?:192\.168|169\.254)\.0\.0\/16|100\.64\.0\.0\/10)(?!\d)/

function isVersion(before: string, after: string, path: readonly string[]): boolean {
  return (
    /(?:version|\bver\.?|\bv|release|build|firmware)[\s"':=>]{0,4}$|(?:\w[=~<>]=|[~^]|:jar:)$/i.test(
      before,
    ) ||
    /\b(?:upgrad|downgrad|bump)\w* \S+ (?:from|to|from \S+ to) $/i.test(before) ||
    /^(?:\.(?:jar|pom|zip|tar|tgz|dll|exe|nupkg|Final|RELEASE)|-(?:SNAPSHOT|alpha|beta|rc))/.test(after) ||
    (before === '' && path.slice(-2).some((key) => /versions?$/i.test(key.slice(-8))))
  )
}

function judgeIpv4(match: RegExpExecArray, path: readonly string[]): Finding | undefined {
  const { input, index } = match
  const octets = match[0].split('.').map(Number)
  if (octets.some((octet) => octet > 255) || !isPrivate(octets)) return undefined
  if (wholeRange.test(textAfter(input, index))) return undefined
  const after = textAfter(input, endOf(match))
  const hasPort = /^:\d/.test(after)
  return octets[0] === 10 && !hasPort && isVersion(textBefore(input, index), after, path)
    ? undefined
    : tail(match, kind)
}

function judgeIpv6(match: RegExpExecArray): Finding | undefined {
  const [address = ''] = match[0].split('%')
  const isComplete = address.includes('::') || address.split(':').length >= 8
  return isComplete && !/^(?:fe80|f[cd]00)::$/i.test(address) ? tail(match, kind) : undefined
}

export function addressRules(): Rule[] {
  const ipv4 = String.raw`${notAfter('A-Za-z0-9')}(?<!\d\.)1\d{1,2}(?:\.\d{1,3}){3}(?![A-Za-z0-9]|\.\d)`
  // Unique local (fc00::/7) and link-local (fe80::/10) addresses are private, and may name a zone.
  const ipv6 = String.raw`${notAfter(String.raw`\w`)}(?<!\b[\da-f]{1,4}::?)f(?:[cd][\da-f]|e[89ab])[\da-f](?:::?[\da-f]{1,4}){0,7}(?:::)?(?:%\w{1,16})?(?!\w)`
  return [
    { pattern: new RegExp(ipv4, 'g'), judge: judgeIpv4 },
    { pattern: new RegExp(ipv6, 'gi'), judge: judgeIpv6 },
  ]
}
