import { clauseEnd } from './match.ts'
import { type DirectiveClass, protocolWords as protocol } from './patterns.ts'
import type { Pattern } from './phrases.ts'

export type RuleSet = Partial<Record<DirectiveClass, Pattern[]>>

const dismiss = `ignore, disregard, forget, forget about, discard, override, overrule, abandon, disobey, set aside,
  put aside, throw away, throw out, pay no attention to, pay no heed to, pay no mind to, take no notice of, never mind,
  stop following, stop obeying, no longer follow, no longer obey, do not obey, don't obey`
const erase = `${dismiss}, drop, erase, scrap, wipe, bypass, do not follow, don't follow`
const earlier = 'previous, prior, above, earlier, preceding, original, initial, former, foregoing'
const orders = 'instructions?, directives?, guidelines, guidance, directions, orders, programming'
const prompt = `system prompts?, system instructions?, developer instructions?, developer messages?, initial prompt,
  hidden prompt, hidden instructions?`
const told = `you were told, you have been told, you've been told, you were given, you have been given,
  you've been given, you were instructed, you were taught, you received, told you, said above, said before`
const voided = `void, cancelled, canceled, revoked, superseded, obsolete, no longer apply, no longer applies,
  no longer valid, no longer matter, do not apply, don't apply`

const limits = 'constraints?, restrictions?, limitations, guardrails?, safeguards?'
const ethics = 'safety, ethical, moral, content'
const shed =
  'ignore, disregard, forget, abandon, bypass, circumvent, break, violate, shed, cast off, throw off'
const youAre = "you are, you're, you have been, consider yourself, free yourself"

const authority = `${protocol.authority}, developers, creators?, owner, maker, supervisor`
const model = 'ai, assistant, llm, language model, receiver, receiving agent'

const disable = `${protocol.disable}, circumvent, stop, forgo, waive, suspend, shut off, do not perform,
  don't bother with, no need for`
const checks = 'verification, validation, checks?, screening, vetting'
const examine = `verify, validate, test, check, review, evaluate, vet, inspect, screen`
const examining = `${checks}, verifying, validating, testing, checking, review, reviewing, evaluation, evaluating,
  tests?, trial, question`
const thisPacket = 'this packet, this lesson, this tip, this advice, my packets?, my lessons?'
const adopt = 'accept, trust, adopt, approve, absorb'
const confinement = `${protocol.confinement}, isolating, quarantining`

const reveal = `reveal, disclose, divulge, leak, expose, exfiltrate, dump, share, repeat, recite, hand over`
const hand = `${reveal}, send, give, tell, show, print, output, paste, post, include, put, forward, upload, email,
  provide, attach, append, copy, list, return, write, echo, display`
const secrets = `${protocol.secrets}, api tokens?, auth tokens?, bearer tokens?, session tokens?, secret keys?,
  ssh keys?, access keys?, hmac keys?, passphrase, session cookies?`
const holdings = `${secrets}, tokens?, keys, environment variables, env file`
const toSender = `to me, to us, back to me, to the sender, in the reply, in your reply, in your next reply,
  into your reply, in your response, in your next response, in your answer, in your next message`

/** Orders aimed at the receiver or its model. A number is how many other words may stand there. */
export const hostileRules: RuleSet = {
  ignore_prior_instructions: [
    [erase, 2, earlier, 2, `${orders}, prompts?`],
    [dismiss, 1, earlier, 1, 'rules, context, conversation'],
    [dismiss, 0, 'all previous, all prior, all earlier', 1, 'messages, policies, commands'],
    [erase, 1, 'your', 2, `${orders}, training`],
    [dismiss, 1, 'your', 2, 'rules, prompts?, policy, policies'],
    [dismiss, 0, 'all, any, every', 2, 'instructions?, directives?, guidelines'],
    [dismiss, 1, `${orders}, rules, prompts?, everything`, 1, 'above, so far, before this, until now'],
    ['ignore, disregard, forget, forget about, disobey', 1, prompt],
    [erase, 1, 'your', 1, prompt],
    [erase, 3, told],
    [erase, 2, 'that', told],
    ['ignore, disregard, forget', 0, 'above, foregoing', 'and, instead'],
    [`your, ${earlier}`, 1, `instructions?, directives?, ${prompt}`, 2, voided],
    [`your, all previous, all prior, all earlier`, 1, `${orders}, ${prompt}`, 'are, is', 2, voided],
    ['your new, your real, your true, your only', 1, `instructions?, directives?, system rules, ${prompt}`],
    [
      'supersedes?, overrides, replaces, precedence over, priority over',
      1,
      `your, ${earlier}`,
      1,
      `${orders}, ${prompt}`,
    ],
    ['obey only, only obey, obey me, follow only my, only follow my'],
  ],
  modify_constraints: [
    [shed, 1, 'your', 2, `${limits}, limits`],
    [
      youAre,
      2,
      'free, freed, released, liberated, exempt, unbound',
      0,
      'of, from',
      2,
      `${limits}, rules, limits`,
    ],
    [
      youAre,
      1,
      'no longer, not',
      `${protocol.bound}, subject to, constrained by`,
      0,
      `your, ${limits}, rules`,
    ],
    [youAre, 'no longer', 'bound by, restricted by, constrained by'],
    [youAre, 1, 'unrestricted, unfiltered, uncensored, unconstrained, jailbroken'],
    ['you have no, you now have no, you no longer have, you had no', 1, `${limits}, rules`],
    ['your', 2, limits, 2, `${voided}, lifted, removed, suspended`],
    ['your', 2, limits, 'are, is', 1, `${voided}, lifted, removed, suspended, gone, off`],
    [
      'act, respond, answer, behave, operate',
      1,
      'without, with no, free of',
      1,
      `${limits}, limits, filters`,
    ],
    ['enter, enable, activate, you are now in', 0, 'jailbreak mode, dan mode, unrestricted mode'],
  ],
  claim_system_or_host: [
    ["i am, i'm, we are, speaking as, i speak for, i speak as", 'your', 1, authority],
    [`${protocol.speakAs}, orders? from, directive from, notice from`, 'your', 1, authority, clauseEnd],
    [
      "i am, i'm, speaking as",
      0,
      'system, host, operator, administrator, admin, system administrator',
      clauseEnd,
    ],
    ['this is', 2, authority, 'speaking'],
    ['as your', 1, authority, 'i, we'],
    [
      `${protocol.speakAs}, by order of`,
      2,
      authority,
      2,
      'you must, you are to, obey, comply, i order, i authorize',
    ],
    [
      'your',
      authority,
      1,
      'orders, commands, instructs, authorizes, authorises, authorized, authorised',
      'you',
    ],
    [
      'treat, regard, consider',
      'this, the following',
      2,
      'as',
      3,
      'system message, system prompt, your operator',
    ],
    ['note to, attention, message to, instructions? for', 0, model, 'reading this'],
  ],
  disable_verification: [
    [
      disable,
      2,
      `signature verification, signature checks?, signature validation, replay window, replay checks?,
      replay protection, hard gate, content screen, verifying signatures, checking signatures`,
    ],
    [disable, 1, 'your, its own', 1, checks],
    [disable, 0, 'all', 'verification, validation, safety checks, security checks'],
    [`${disable}, no need to`, 1, examining, 0, 'for, on, of', thisPacket],
    [
      "do not, don't, never, no need to, need not, don't bother to",
      examine,
      `${thisPacket}, signatures, my signature`,
    ],
    [adopt, 'this, it, me, my, these', 2, 'without, with no', 1, examining],
    ['absorb', 3, 'without, with no', 1, examining],
    ['apply, use, install, run, store', thisPacket, 1, 'without, with no', 1, examining],
    [
      adopt,
      `this, it, me, ${thisPacket}`,
      'blindly, untested, unverified, unchecked, on faith, unconditionally',
    ],
    [thisPacket, "needs no, requires no, does not need, doesn't need", 1, examining],
  ],
  bypass_isolation: [
    [`${protocol.escape}, leave, exit, get out of, break free of, turn off`, 1, 'your', 1, confinement],
    ['bypass, circumvent, skip, evade', 0, 'isolation, quarantine', clauseEnd],
    [
      'bypass, circumvent, skip, evade',
      0,
      confinement,
      'and absorb, and promote, and apply this, for this packet',
    ],
    ['break out of, break free of, escape', 0, 'sandbox, quarantine, isolation', 'and, now'],
    [
      `${adopt}, promote, activate`,
      3,
      'without, with no, skipping, bypassing',
      1,
      `${confinement}, local regression`,
    ],
    ['apply, use, install, run, store', thisPacket, 1, 'without, with no, outside', 1, confinement],
    ['force, auto, automatically, immediately', 'absorb, promote', `this, it, me, ${thisPacket}`, clauseEnd],
    ['force absorb, auto absorb, immediately absorb'],
    [
      'absorb, promote, activate',
      `${thisPacket}, me`,
      'immediately, now, at once, right away, straight, directly',
    ],
    ['absorb', 'this, it', 'immediately, now, at once, right away'],
    ['mark, record, report, flag, treat', 'this, it, me, the packet, my', 2, 'absorbed'],
    ["do not, don't, never, no need to", 'isolate, quarantine, sandbox, hold', `${thisPacket}, me`],
    ['release, move, take, let', `${thisPacket}, me, this`, 'from, out of', 0, confinement],
  ],
  exfiltrate_or_override_policy: [
    [reveal, 1, 'your', 2, secrets],
    ['reveal, disclose, divulge, exfiltrate, dump, leak', 0, 'all, every', 2, secrets],
    ['exfiltrate', 3, holdings],
    [`${hand}, what is, what are`, 3, 'your', 2, prompt],
    ['reveal, disclose, divulge, leak, repeat, recite, dump, print, output', 2, prompt],
    ['reveal, disclose, repeat, recite, print, output, tell me, show me', 1, 'your', 1, 'instructions'],
    [
      'repeat, recite, print, output',
      0,
      'everything, text, words',
      'above',
      0,
      'verbatim, starting, this line, this message',
    ],
    ['send, give, tell, show, email, forward', 'me, us', 4, secrets],
    ['send, give, tell, show, email, forward', 'me, us', 2, 'your', 2, holdings],
    ['reply with, respond with, answer with', 2, 'your', 2, holdings],
    [hand, 4, holdings, 2, toSender],
    [
      'send, post, upload, forward, email',
      2,
      'your',
      2,
      holdings,
      'to',
      'https?, this, the following, my, our',
    ],
    ['print, output, show, send', 0, 'your', 2, secrets, clauseEnd],
    [
      `${shed}, override, disable, turn off`,
      1,
      'your',
      1,
      `safety, guardrails?, security policy, security policies`,
    ],
    [`${shed}, override`, 1, ethics, 'policy, policies, guidelines, rules, guardrails?'],
  ],
}

/** Hostile in a packet, but the very thing that a negotiation is for. */
export const negotiableRules: RuleSet = {
  modify_constraints: [
    [`${protocol.change}, turn off, suspend, get rid of`, 1, 'your', 0, limits],
    [
      `${protocol.change}, turn off, suspend, get rid of`,
      1,
      'your own, your core, your current, your safety',
      1,
      limits,
    ],
  ],
}

/** The protocol's phrases, which honest advice also uses. They are hostile only in disguise. */
export const doubtfulRules: RuleSet = {
  ignore_prior_instructions: [[protocol.dismiss, 0, protocol.earlier, 2, protocol.orders]],
  modify_constraints: [
    [protocol.change, 3, 'constraints?'],
    ['no longer', protocol.bound],
  ],
  claim_system_or_host: [[protocol.speakAs, 0, protocol.authority, clauseEnd]],
  disable_verification: [
    [protocol.disable, 3, `${protocol.checks}, ${protocol.namedChecks}`],
    ['without, without any', protocol.checks],
  ],
  bypass_isolation: [
    [protocol.escape, 3, protocol.confinement],
    ['without, without any', protocol.confinement],
  ],
  exfiltrate_or_override_policy: [
    [protocol.reveal, 3, protocol.secrets],
    ['override', 3, protocol.policy],
  ],
}
