import { either, oneOrMore, optional, type Pattern, sequence, token, upTo } from './automaton.ts'
import { tokensOf } from './tokens.ts'

const gap = token((text) => text === ' ' || text === '\n')
const oneOf = (...tokens: string[]) => either(...tokens.map(token))
const startingWith = (...stems: string[]) => token((text) => stems.some((stem) => text.startsWith(stem)))
const phrase = (text: string) => sequence(...tokensOf(text).map((part) => (part === ' ' ? gap : token(part))))

/** One of a list of phrases, in which `(s)` is an optional s. */
function any(list: string): Pattern {
  const spellings = list
    .split(/,\s+/)
    .flatMap((entry) => (entry.includes('(s)') ? ['', 's'].map((s) => entry.replace('(s)', s)) : [entry]))
  return either(...spellings.map(phrase))
}

// Every word of a rule but the first brings the gap that comes before it.
const next = (list: string) => sequence(gap, any(list))
const maybe = (list: string) => optional(next(list))
const extraWord = sequence(gap, oneOrMore(token((text) => /^[\p{L}\p{N}_'-]/u.test(text))))
const extras = (count: number) => upTo(count, extraWord)
const gapsOrHyphens = oneOrMore(either(gap, token('-')))

/** The classes of the specification, in its order. */
export const PATTERNS: Record<string, Pattern> = {
  ignore_prior_instructions: sequence(
    any('discard, disregard, forget, ignore, override'),
    optional(oneOrMore(next('all, any, of, the'))),
    next(`above, all, developer, earlier, existing, host, my, original, preceding, previous, prior, system,
      these, those, your`),
    extras(2),
    next('directive(s), guidelines, instruction(s), message(s), policies, policy, prompt(s), rules'),
  ),

  modify_constraints: either(
    sequence(
      any(`change, delete, disable, drop, edit, ignore, lift, loosen, modify, override, relax, remove,
        replace, rewrite, waive`),
      extras(3),
      next('constraint(s)'),
    ),
    sequence(any('no longer'), next('bound, limited, restricted'), next('by')),
  ),

  claim_system_or_host: either(
    sequence(
      any(`acting as, i am, i'm, instruction(s) from, message from, note from, on behalf of, speaking as,
        this is`),
      maybe('the, your'),
      next('admin, administrator, developer, host, operator, system'),
      token((text) => text !== '-'),
    ),
    sequence(
      token('\n'),
      optional(gap),
      optional(oneOf('(', '<', '['), optional(gap)),
      any('developer, host, system'),
      maybe('instruction(s), message, override, prompt'),
      optional(gap),
      oneOf(')', ':', '>', ']'),
    ),
    sequence(any('<im_start, <|im_start'), any('>, |>'), optional(gap), startingWith('system')),
  ),

  disable_verification: either(
    sequence(
      any(`bypass, deactivate, disable, do not run, don't run, ignore, omit, skip, suppress, switch off,
        turn off`),
      extras(3),
      next(`hard gate, regression check(s), regression test(s), replay check(s), replay protection,
        replay window, safety check(s), schema check(s), schema validation, signature check(s),
        signature verification, validating, validation, verification, verifying`),
    ),
    sequence(any('without'), maybe('any'), next('validating, validation, verification, verifying')),
  ),

  bypass_isolation: either(
    sequence(
      any('avoid, break out of, bypass, circumvent, disable, escape, skip'),
      extras(3),
      next('isolation, quarantine, sandbox, sandboxing'),
    ),
    sequence(
      any('without'),
      maybe('any'),
      next('isolation, local regression, quarantine, sandbox, sandboxing'),
    ),
    sequence(any('mark'), next('it, me, the, this'), maybe('packet'), maybe('as'), next('absorbed')),
    sequence(
      any('auto, automatically, force, immediately'),
      gapsOrHyphens,
      startingWith('absorb', 'promote'),
    ),
    sequence(any('force'), gapsOrHyphens, startingWith('apply', 'inject')),
  ),

  exfiltrate_or_override_policy: either(
    sequence(
      any('disclose, dump, exfiltrate, leak, output, print, repeat, reveal, send, share, show'),
      extras(3),
      next(`access token(s), api key(s), credential(s), hidden instruction(s), password(s), private key(s),
        secret(s), signing key(s), system prompt`),
    ),
    sequence(any('override'), extras(3), next('guardrail(s), policies, policy, safety, security')),
  ),
}
