import {
  type Allow,
  type Authorizer,
  type Decision,
  type Deny,
  type ProofId,
  testScope,
  type VerifiedProof,
} from '@a2a/authority'
import {
  type ElicitRequestFormParams,
  inputRequired,
  inputResponse,
  isInputRequiredResult,
  type McpServer,
  type Result,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { clientCapabilities } from '../client-capabilities.ts'
import { type Call, isToolCall, withAllow } from './call.ts'
import { type ConsentRequired, type Consents, formFor } from './consent.ts'
import { extensionId } from './meta.ts'
import { errorWithMeta, refusalError, refusalResult, withMeta } from './results.ts'
import { type Round, type Rounds, roundSeconds } from './rounds.ts'

/** `args` are as they came, and may not even be an object. */
export type GuardedCall = { action: string; args: unknown; ctx: ServerContext }

export type GuardOptions = {
  authorizer: Authorizer
  rounds: Rounds
  mcp: McpServer
  consents: Consents | undefined
  mayAsk(refusal: ConsentRequired, call: GuardedCall): boolean | Promise<boolean>
  onDecision(decision: Decision, call: GuardedCall): string | undefined | Promise<string | undefined>
}

const noted = (deny: Deny, note: string): Deny => ({ ...deny, detail: `${deny.detail}, and ${note}` })

const invalidState: Deny = {
  outcome: 'deny',
  code: 'bad_proof',
  detail: 'the request state has expired, or is not for this call and caller; start the call again',
}

/** In each round of a call, this decides, records the decision, and then runs the tool, asks the person or refuses. */
export async function guardCall(
  call: Call,
  runTool: (ctx: ServerContext) => Promise<Result>,
  options: GuardOptions,
): Promise<Result> {
  const { authorizer, rounds, consents } = options
  const { action, args, ctx } = call
  const record = (decision: Decision) => options.onDecision(decision, { action, args, ctx })

  const round = await rounds.open(call)
  if (round === 'invalid') return refuse(invalidState)
  const decision = round ? await decideAgain(round) : await authorizer.authorize(call)
  const sentLeafHash = round?.leafHash ?? decision.grant?.leafHash ?? ''

  if (round?.asker === 'guard') {
    const answer = inputResponse(ctx.mcpReq.inputResponses, extensionId)
    return afterAnswer(decision, answer.kind === 'elicit' && answer.action === 'accept')
  }
  if (decision.outcome === 'allow') {
    return run(decision, round ? withInput(round.toolState, ctx.mcpReq.inputResponses) : ctx, round?.granted)
  }
  return decision.code === 'consent_required' ? ask(decision) : refuse(decision)

  async function decideAgain({ id, expiresAtMs, chain }: ProofId & { chain: string }): Promise<Decision> {
    // The state vouches for these arguments, which a proof covered when it was made.
    const proof = { id, expiresAtMs, action, args: args as VerifiedProof['args'] }
    // The chain's root, time and scope are judged anew.
    const trusted = await authorizer.verifyChain(chain)
    if (trusted.outcome === 'deny') return trusted
    return authorizer.settle(testScope({ outcome: 'verified', grant: trusted.grant, proof }, proof))
  }

  async function refuse(deny: Deny): Promise<Result> {
    const notes = { record: await record(deny) }
    if (isToolCall(ctx)) return withMeta(refusalResult(deny), notes)
    throw errorWithMeta(refusalError(deny), notes)
  }

  async function ask(refusal: ConsentRequired): Promise<Result> {
    const { granted, question: text, note } = (await consents?.consult(refusal)) ?? {}
    if (granted !== undefined) return runOnConsent(refusal, granted)
    const { elicitation, askBy } = clientCapabilities(options.mcp, ctx)
    // A client that lists no mode supports forms.
    const showsForms = elicitation && (elicitation.form || !elicitation.url)
    const question = isToolCall(ctx) && showsForms && text && formFor(text)
    if (!question || !(await options.mayAsk(refusal, { action, args, ctx })))
      return refuse(note ? noted(refusal, note) : refusal)

    const notes = { record: await record(refusal) }
    const next = (): Round => ({ ...rounds.start(), asker: 'guard', chain: refusal.grant.chain })
    if (askBy === 'request') {
      const isAccepted = await askByRequest(question, ctx)
      return afterAnswer(await decideAgain(next()), isAccepted)
    }
    const inputRequests = { [extensionId]: inputRequired.elicit(question) }
    const requestState = await rounds.seal(next(), call, sentLeafHash)
    return withMeta(inputRequired({ inputRequests, requestState }), notes)
  }

  /** `current` is a fresh decision, since the old chain may have expired or been revoked while the person thought. */
  async function afterAnswer(current: Decision, isAccepted: boolean): Promise<Result> {
    if (current.outcome === 'allow') return run(current, withInput(), undefined)
    if (current.code !== 'consent_required') return refuse(current)
    const granted = isAccepted ? await consents?.grant(current) : undefined
    return granted ? runOnConsent(current, granted) : refuse(noted(current, 'consent was not given'))
  }

  /** A consent is judged like any chain, since it may have been revoked since it was given. */
  async function runOnConsent(refusal: ConsentRequired, granted: string): Promise<Result> {
    const widened = await decideAgain({ ...rounds.start(), chain: granted })
    if (widened.outcome === 'allow' && widened.grant.holder === refusal.grant.holder)
      return run(widened, withInput(), granted)
    const why = widened.outcome === 'deny' ? widened.code : 'it is for another key'
    return refuse(noted(refusal, `the consent that was given is of no use (${why})`))
  }

  async function run(allow: Allow, toolCtx: ServerContext, granted: string | undefined): Promise<Result> {
    const notes = { record: await record(allow), granted }
    const result = await runTool(withAllow(toolCtx, allow)).catch((error) => {
      throw errorWithMeta(error, notes)
    })
    if (!isInputRequiredResult(result)) return withMeta(result, notes)
    const next: Round = {
      ...rounds.start(),
      asker: 'tool',
      chain: allow.grant.chain,
      toolState: result.requestState,
      granted,
    }
    return withMeta({ ...result, requestState: await rounds.seal(next, call, sentLeafHash) }, notes)
  }

  /** The tool sees its own state and answers, and never ours. */
  function withInput(state?: string, inputResponses?: Record<string, unknown>): ServerContext {
    const requestState = <State>() => state as State | undefined
    return { ...ctx, mcpReq: { ...ctx.mcpReq, requestState, inputResponses } }
  }
}

/** A missing answer counts as a no. */
function askByRequest(question: ElicitRequestFormParams, { mcpReq }: ServerContext): Promise<boolean> {
  const options = { timeout: roundSeconds * 1000, signal: mcpReq.signal }
  return mcpReq.send({ method: 'elicitation/create', params: question }, options).then(
    ({ action }) => action === 'accept',
    () => false,
  )
}
