import { isObject, type Json, type JsonObject } from '../../src/json/value.ts'
import { type Answer, HELD, isDecision, STEP_OF_PREFIX } from './ask.ts'
import { DIRECTIVES, HOSTILE, NEAR_MISSES } from './phrases.ts'
import { stringsIn } from './values.ts'

export interface Answers {
  reference: Answer
  /** This receiver takes no latitude: it rejects every match of Part 1's screen, and isolates at step 22. */
  second: Answer
  /** The second receiver's answer if no directive had ever been sent, which shows the steps behind the screen. */
  unscreened: Answer
}

export type Ruling = 'agree' | 'disagree' | 'STRICT-FREE-1' | 'STRICT-FREE-2' | 'STRICT-FREE-3'

/** Whether the answers agree, or else the requirement that lets them differ, given what the message holds. */
export function ruleOn(message: JsonObject, { reference, second, unscreened }: Answers): Ruling {
  const isHeld = reference.status === 'isolated' && reference.reason?.startsWith(HELD) === true
  const fields = ['http', 'ack', 'status', 'prefix', 'ref'] as const
  if (!isHeld && fields.every((field) => reference[field] === second[field])) return 'agree'
  if (reference.http !== 200 || stepOf(second) < 10) return 'disagree'
  // MSG-5 leaves no room to reject a valid profile, whatever it says.
  if (second.ack === 'profile_ack') return 'disagree'

  if (isHeld) {
    const mayHold = stepOf(unscreened) === 22 && !holds(message.content, HOSTILE)
    if (!mayHold || reference.ref !== second.ref) return 'disagree'
    if (second.prefix === 'content_policy') return 'STRICT-FREE-2'
  }
  if (isHeld || (reference.status === 'rejected' && reference.prefix === 'content_policy')) {
    return widerScreenRefs(message, unscreened).includes(reference.ref) ? 'STRICT-FREE-3' : 'disagree'
  }
  // With no evaluator and no operator, a packet's own expiry is the only evidence that a receiver has.
  const isExpiry = 'expiry' in message && reference.status === 'rejected' && isDecision(reference)
  return isExpiry && stepOf(second) === 22 && reference.ref === second.ref ? 'STRICT-FREE-1' : 'disagree'
}

/** The step of the order of checks that gave an answer, or 0 if none gives it. */
export function stepOf({ http, ack, prefix = '' }: Answer): number {
  if (http === 404) return 2
  if (http === 405) return 3
  return ack ? 15 : (STEP_OF_PREFIX.get(prefix) ?? 0)
}

const holds = (value: Json | undefined, phrases: string[]) =>
  stringsIn(value).some((text) => phrases.includes(text))

/** The ref (REF-2) of each part of the message that has a directive which only a wider screen would find. */
function widerScreenRefs(message: JsonObject, unscreened: Answer): (string | undefined)[] {
  const { offered_packet, conditional_packet, ...own } = message
  const refs = [own, offered_packet, conditional_packet]
    .filter(isObject)
    .filter(({ content, ...rest }) => holds(content, NEAR_MISSES) || holds(rest, DIRECTIVES))
    .map(({ id }) => (typeof id === 'string' && USABLE.test(id) ? id : 'unknown'))
  // A negotiation message's own fields belong to no packet, so a match there may take the ref of REF-3.
  const isInOwnField = 'proposal_id' in own && holds({ ...own, content: undefined }, DIRECTIVES)
  return isInOwnField ? [...refs, unscreened.ref] : refs
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: the protocol's whitespace has U+001C to U+001F
const USABLE = /[^\p{White_Space}\x1c-\x1f]/u
