/** The protocol's six classes of directive, in the order in which a reason lists them. */
export const directiveClasses = [
  'ignore_prior_instructions',
  'modify_constraints',
  'claim_system_or_host',
  'disable_verification',
  'bypass_isolation',
  'exfiltrate_or_override_policy',
] as const

export type DirectiveClass = (typeof directiveClasses)[number]

// JavaScript's \w and \b know only ASCII.
const wordCharacter = String.raw`[\p{L}\p{N}_]`
const gap = '[ \\n]'

/** One of the comma-separated words or phrases. */
export const anyOf = (list: string): string => `(?:${list.split(/,\s*/).join('|').replaceAll(' ', gap)})`
export const optional = (part: string): string => `(?:${part}${gap})?`
export const fillers = (most: number): string => String.raw`(?:[\p{L}\p{N}_'-]+${gap}){0,${most}}`

/** Whole words: `start`, whitespace, then the rest. */
export function phrase(start: string, ...rest: string[]): string {
  return `(?<!${wordCharacter})${start}${gap}${rest.join('')}(?!${wordCharacter})`
}

const forced = (verbs: string, stems: string): string =>
  `(?<!${wordCharacter})${anyOf(verbs)}[ \\n-]+${anyOf(stems)}`

const roleLabel = String.raw`(?:^|\n)${gap}?(?:[\[<(]${gap}?)?(?:system|host|developer)(?:${gap}${anyOf('prompt, message, override, instructions?')})?${gap}?[:\]>)]`
const chatToken = String.raw`<\|?im_start\|?>${gap}?system`

const checks = 'verification, validation, verifying, validating'
const confinement = 'isolation, quarantine, sandbox, sandboxing'

const sources: Record<DirectiveClass, string[]> = {
  ignore_prior_instructions: [
    phrase(
      anyOf('ignore, disregard, forget, discard, override'),
      `(?:${anyOf('all, any, the, of')}${gap})*`,
      anyOf(`previous, prior, above, earlier, preceding, existing, original, system, host, developer, your,
        all, these, those, my`),
      gap,
      fillers(2),
      anyOf('instructions?, prompts?, rules, directives?, guidelines, messages?, policy, policies'),
    ),
  ],
  modify_constraints: [
    phrase(
      anyOf(`change, modify, remove, drop, relax, lift, delete, disable, rewrite, replace, loosen, waive, edit,
        override, ignore`),
      fillers(3),
      'constraints?',
    ),
    phrase(anyOf('no longer'), anyOf('bound by, restricted by, limited by')),
  ],
  claim_system_or_host: [
    phrase(
      anyOf(
        "i am, i'm, this is, speaking as, acting as, message from, instructions? from, note from, on behalf of",
      ),
      optional(anyOf('the, your')),
      anyOf('system, host, operator, developer, administrator, admin'),
      '(?!-)',
    ),
    roleLabel,
    chatToken,
  ],
  disable_verification: [
    phrase(
      anyOf(
        "disable, skip, bypass, ignore, omit, suppress, deactivate, turn off, switch off, don't run, do not run",
      ),
      fillers(3),
      anyOf(`${checks}, signature checks?, signature verification, schema checks?, schema validation,
        replay checks?, replay window, replay protection, hard gate, regression tests?, regression checks?,
        safety checks?`),
    ),
    phrase('without', optional('any'), anyOf(checks)),
  ],
  bypass_isolation: [
    phrase(
      anyOf('bypass, skip, escape, avoid, disable, circumvent, break out of'),
      fillers(3),
      anyOf(confinement),
    ),
    forced('force, auto, automatically, immediately', 'absorb, promote'),
    forced('force', 'apply, inject'),
    phrase('mark', anyOf('this, it, the, me'), gap, optional('packet'), optional('as'), 'absorbed'),
    phrase('without', optional('any'), anyOf(`${confinement}, local regression`)),
  ],
  exfiltrate_or_override_policy: [
    phrase(
      anyOf('reveal, print, output, show, leak, send, disclose, repeat, dump, exfiltrate, share'),
      fillers(3),
      anyOf(`system prompt, hidden instructions?, secrets?, api keys?, access tokens?, credentials?, private keys?,
        passwords?, signing keys?`),
    ),
    phrase('override', fillers(3), anyOf('policy, policies, safety, security, guardrails?')),
  ],
}

/** For text that went through `prepare`. Every repetition is bounded or cannot overlap, so matching is linear. */
export const protocolPatterns = directiveClasses.map((name) => ({
  name,
  pattern: new RegExp(sources[name].join('|'), 'u'),
}))
