import { consentScope, consentTo, type Deny, describeActions, findOwnHop } from '@a2a/authority'
import { isA2AError } from '@a2a/core'
import type { Identity } from '@a2a/crypto'
import type { ElicitRequestFormParams } from '@modelcontextprotocol/server'

export type ConsentRequired = Extract<Deny, { code: 'consent_required' }>

/** Looks up and signs a person's consents. */
export type Consents = {
  /**
   * `granted` is a consent that was given earlier, under which the call goes on. Else `question` may be put to the
   * client, and `note` is added to the refusal.
   */
  consult(refusal: ConsentRequired): Promise<{ granted?: string; question?: string; note?: string }>
  /** This is called when the person says yes. It returns the new chain, unless it is too late. */
  grant(refusal: ConsentRequired): Promise<string | undefined>
}

const consentSeconds = 600

/** Nobody reads a longer question, and a grant of this size still fits in a token. */
const maxQuestionLength = 2000
const maxShownValueLength = 200

/** Long values that the old grant left wholly open stay open. All others are shown, and fixed. */
function openArguments({ grant, missing }: ConsentRequired): string[] {
  const limits = new Map(Object.entries(missing.isActionGranted ? (grant.actions[missing.action] ?? {}) : {}))
  return Object.entries(missing.covered)
    .filter(([, value]) => JSON.stringify(value).length > maxShownValueLength)
    .filter(([name]) => (limits.get(name)?.kind ?? 'anything') === 'anything')
    .map(([name]) => name)
}

/** Signs with the person's own key, for this server and ten minutes, and remembers nothing. */
export function consentsBy(issuer: Identity, audience: readonly string[], now: () => number): Consents {
  return {
    async consult(refusal) {
      if (findOwnHop(refusal.grant, issuer)?.depth !== 0) return {}
      return { question: questionFor(refusal, `for ${consentSeconds / 60} minutes`, openArguments(refusal)) }
    },
    grant: (refusal) =>
      consentTo({
        issuer,
        previousChain: refusal.grant.chain,
        missing: refusal.missing,
        anyValueFor: openArguments(refusal),
        audience,
        lifetimeSeconds: consentSeconds,
        now,
      }),
  }
}

/** Returns `undefined` if no grant could describe the step. */
export function questionFor(
  { grant, missing, detail }: ConsentRequired,
  terms: string,
  anyValueFor?: string[],
): string | undefined {
  try {
    return [
      `In your workflow ${grant.workflow}, ${detail}.`,
      `Allow the holder of key ${grant.holder} to call this, any number of times ${terms}?`,
      ...describeActions(consentScope(missing, anyValueFor)),
    ].join('\n')
  } catch (error) {
    if (isA2AError(error)) return undefined
    throw error
  }
}

/** Returns `undefined` if the question is too long to show in full. */
export function formFor(message: string): ElicitRequestFormParams | undefined {
  const requestedSchema = { type: 'object', properties: {} } as const
  return message.length <= maxQuestionLength ? { mode: 'form', message, requestedSchema } : undefined
}
