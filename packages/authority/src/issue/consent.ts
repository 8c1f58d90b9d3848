import { A2AError } from '@a2a/core'
import { verifyJws } from '@a2a/crypto/jws'
import { otherArguments } from '../draft.ts'
import { Fault } from '../fault.ts'
import type { Json } from '../json.ts'
import type { KeySource } from '../keys.ts'
import { type Actions, type ArgumentLimit, noArguments } from '../scope/limit.ts'
import { type Missing, readMissingScope } from '../scope/missing.ts'
import { audienceOf, linkChain, splitChain, workflowOf } from '../token/chain.ts'
import { type GrantOptions, issueGrant } from './issue.ts'

export type ConsentOptions = Omit<GrantOptions, 'holder'> & {
  missing: Missing
  /** Arguments to leave open, such as a digest that differs when the step is sent again. */
  anyValueFor?: readonly string[] | undefined
} & (
    | { previousChain: string; holder?: KeySource | undefined }
    | { workflow: string; holder: KeySource; issuerUri?: string | undefined }
  )

/**
 * Issues a new root in the same workflow, for the one step that was refused. By default it lasts ten minutes, cannot be
 * handed on, and has the holder and the audience of `previousChain`.
 *
 * @throws A2AError `untrusted_root` if `issuer` did not sign the previous root, and as `issueGrant`
 */
export async function consentTo(options: ConsentOptions): Promise<string> {
  const { issuer, lifetimeSeconds = 600, furtherHops = 0, id, now } = options
  const actions = consentScope(options.missing, options.anyValueFor)
  const terms = { issuer, actions, lifetimeSeconds, furtherHops, id, now }
  if (!('previousChain' in options)) {
    const { workflow, holder, issuerUri, audience } = options
    if (!workflow) throw new A2AError('invalid_option', 'consent needs the previous chain or its workflow')
    return issueGrant({ ...terms, workflow, holder, issuerUri, audience })
  }

  const tokens = splitChain(options.previousChain)
  if (!issuer.keys.some((key) => verifyJws(tokens[0], key))) {
    throw new Fault('untrusted_root', 'only the issuer of its root can consent for a workflow')
  }
  const { grants, root, leaf } = linkChain(tokens)
  return issueGrant({
    ...terms,
    workflow: workflowOf(root),
    issuerUri: root.issuer,
    holder: options.holder ?? leaf.holder.jwk,
    audience: options.audience ?? audienceOf(grants),
  })
}

/**
 * Returns what `consentTo` would grant: the step as it was asked, with every argument fixed. Show it before asking.
 *
 * @throws A2AError `malformed`, `too_large`
 */
export function consentScope(missing: Missing, anyValueFor: readonly string[] = []): Actions {
  const { action, arguments: refused, covered } = readMissingScope(missing)
  const given = refused.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value] as const]))
  const limits = [...given, ...Object.entries(covered)].map(([name, value]): [string, ArgumentLimit] => {
    if (name === otherArguments) throw new Fault('malformed', `no grant can fix an argument called "${name}"`)
    return [name, anyValueFor.includes(name) ? { kind: 'anything' } : exactly(value)]
  })
  return { [action]: limits.length > 0 ? Object.fromEntries(limits) : noArguments }
}

const exactly = (value: Json): ArgumentLimit =>
  typeof value === 'object' && value !== null ? { kind: 'oneOf', values: [value] } : { kind: 'exact', value }
