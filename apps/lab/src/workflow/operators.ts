// The example has seven operators. None has paired with another: each trusts only the user's key.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Actions } from '@a2a/authority'
import { A2AError, type JsonObject } from '@a2a/core'
import type { JobHandler, JobOptions, JobRun, Peer } from '@a2a/peer'

/** The work passes through these operators in order. `fares` does a subtask for the agency. */
export const route = ['assistant', 'agency', 'booker', 'payments', 'airline'] as const
export const operatorNames = ['user', ...route, 'fares'] as const

export type OperatorName = (typeof operatorNames)[number]

/** The user lets anyone pay this much without asking. */
export const budget = 500

const ticketingMs = 3000

/** `promised` says that the operator has another's promise in hand. */
export type ProgressEvent = 'listening' | 'promised' | 'refused' | 'ticketing'

export type OperatorContext = {
  peer(): Peer
  urlOf(name: OperatorName): string
  /** The flight costs this much. */
  fare: number
  /** Tells whoever runs the example when to act. It proves nothing. */
  announce(news: ProgressEvent): void
}

const any = {}
const withinBudget = { amount: { kind: 'range', max: budget }, '*': { kind: 'anything' } } as const
const onFlight = (flight: JsonObject[string] | undefined): Actions[string] => ({
  flight: { kind: 'exact', value: String(flight) },
})

export function jobsOf(name: OperatorName, here: OperatorContext): Record<string, JobHandler> {
  /** Asks another operator under this job's grant. The key lets a second attempt find the first one's job. */
  async function ask(to: OperatorName, { id, grant, signal }: JobRun, order: JobOptions): Promise<string> {
    const key = `${id} ${order.action}`
    const { job, reason } = await here.peer().jobs.request(here.urlOf(to), { ...order, key, grant, signal })
    if (job === undefined) throw new A2AError('refused', reason)
    here.announce('promised')
    return job.id
  }

  // Each hop's `delegate` is the narrower grant that the next one gets. Its job ends with the next one's promise.
  const jobs: Record<OperatorName, Record<string, JobHandler>> = {
    assistant: {
      plan: (run) =>
        ask('agency', run, {
          action: 'arrange',
          args: run.args,
          delegate: { quote: any, book: any, pay: withinBudget, ticket: any, deliver: any },
        }),
    },

    agency: {
      async arrange(run) {
        const subtask = await ask('fares', run, { action: 'quote', args: run.args, delegate: { quote: any } })
        const { result } = await here
          .peer()
          .jobs.wait(subtask, { at: here.urlOf('fares'), signal: run.signal })
        const offer = result as JsonObject
        return ask('booker', run, {
          action: 'book',
          args: offer,
          delegate: { pay: withinBudget, ticket: onFlight(offer.flight), deliver: any },
        })
      },
    },

    fares: { quote: () => ({ flight: 'XY 123', amount: here.fare }) },

    booker: {
      book: (run) =>
        ask('payments', run, {
          action: 'pay',
          args: run.args,
          delegate: { ticket: onFlight(run.args.flight), deliver: any },
          consentFrom: here.urlOf('user'),
          waitsForConsent: true,
          onRefusal: () => here.announce('refused'),
        }),
    },

    payments: {
      pay: (run) =>
        ask('airline', run, {
          action: 'ticket',
          args: { flight: run.args.flight ?? null },
          delegate: { deliver: any },
        }),
    },

    airline: {
      async ticket(run) {
        here.announce('ticketing')
        await sleep(ticketingMs, undefined, { signal: run.signal })
        return ask('user', run, { action: 'deliver', args: { ...run.args, seat: '14C' } })
      },
    },

    user: {
      deliver({ isOwnWorkflow, args }) {
        if (!isOwnWorkflow) throw new A2AError('not_mine', 'this user did not ask for a ticket')
        return args
      },
    },
  }
  return jobs[name]
}
