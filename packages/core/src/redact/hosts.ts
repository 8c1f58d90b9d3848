import { lazy } from '../lazy.ts'
import { endOf, type Finding, notAfter, oneOf, type Rule, tail, textAfter, textBefore } from './rule.ts'

const privateEndings = oneOf(
  String.raw`internal local corp lan intranet intra localdomain home\.arpa ts\.net`,
)
/** These endings are too common in code, as in `user.home`, to count without a sign that a host is meant. */
const doubtfulEndings = oneOf('home private svc consul')

/** These hosts are the same everywhere, and many lessons are about them. */
const wellKnown =
  oneOf(String.raw`(?:host|gateway|kubernetes)\.docker\.internal host\.(?:containers|minikube|lima)\.internal
  metadata\.google\.internal localhost\.localdomain (?:(?:kubernetes\.default\.)?svc\.)?cluster\.local
  kubernetes\.default\.svc`)

/** Names of packages, objects and settings files begin with these words. */
const codeRoots = oneOf(`com org net io java javax jdk sun scala kotlin kotlinx android androidx akka reactor
  okhttp3 this self window module exports props options opts args req ctx threading _thread gevent eventlet
  asgiref werkzeug django flask chrome browser env config settings conf rc dockerfile makefile docker-compose
  compose values application jail claude agents`)

const hostWords =
  oneOf(`host hostname server ssh ping curl telnet nslookup dig lookup resolve ENOTFOUND EAI_AGAIN
  connect(?:ing|ion)?\\sto`)

const patterns = lazy(() => ({
  name: new RegExp(
    String.raw`${notAfter(String.raw`\w-`)}(?<!\\(?=[nrt]))[\w-]{1,63}(?:\.[\w-]{1,63})+`,
    'g',
  ),
  isPrivate: new RegExp(
    String.raw`\.${privateEndings}$|\.(?:corp|internal|intranet)\.[\w-]+\.(?:com|net|org)$`,
  ),
  isDoubtful: new RegExp(String.raw`\.${doubtfulEndings}$`),
  wellKnown: new RegExp(`^${wellKnown}$`),
  codeRoot: new RegExp(String.raw`^${codeRoots}\.`),
  hostWord: new RegExp(`${hostWords}["']?[ :=]{1,2}["']?$`, 'i'),
}))

function isCode(name: string, before: string, after: string): boolean {
  // The name belongs to a dot file, a member, a file in a folder, or an import.
  if (/(?:(?<![*\s=,"'])\.|[\w.~][/\\]|\b(?:import|package|require)[ (]["']?)$/.test(before)) return true
  if (/^(?:[([]| ?=| import\b)/.test(after)) return true
  // Host names have no underscores, and nobody spells one in camel case.
  return (
    name.includes('_') ||
    /^[A-Za-z][a-z]+[A-Z][a-z]+\./.test(name) ||
    patterns().codeRoot.test(name.toLowerCase())
  )
}

export function hostRule(privateDomains: readonly string[]): Rule {
  const { name: pattern, isPrivate, isDoubtful, wellKnown, codeRoot, hostWord } = patterns()
  const domains = privateDomains
    .map((domain) =>
      domain
        .trim()
        .toLowerCase()
        .replace(/^\*?\.|\.$/g, ''),
    )
    .filter((domain) => domain !== '')

  function judge(match: RegExpExecArray): Finding | undefined {
    const name = match[0].toLowerCase()
    const finding = tail(match, 'private_host')
    if (domains.some((domain) => `.${name}`.endsWith(`.${domain}`))) return finding
    const doubtful = isDoubtful.test(name)
    if (!(doubtful || isPrivate.test(name)) || wellKnown.test(name)) return undefined

    const before = textBefore(match.input, match.index)
    const after = textAfter(match.input, endOf(match))
    if (/(?::\/\/|[\w\]]@)$/.test(before)) return finding
    if ((/^:\d{2,5}(?!:?\d)/.test(after) || hostWord.test(before)) && !codeRoot.test(name)) return finding
    return doubtful || isCode(match[0], before, after) ? undefined : finding
  }

  return { pattern, judge }
}
