import { openPeer } from '@a2a/peer/test/harness.ts'
import { memoryNetwork, pair } from '@a2a/peer/test/network-harness.ts'
import { onTestFinished } from 'vitest'
import { serveConsole } from '../src/index.ts'

/** A console on `peer`, or on a new one. `call` gives a call's value, and throws its error. */
export async function openConsole(peer, options) {
  peer ??= await openPeer()
  const running = await serveConsole(peer, options)
  onTestFinished(running.close)
  const origin = `http://127.0.0.1:${running.port}`

  async function call(name, input = {}) {
    const headers = { Authorization: `Bearer ${running.token}` }
    const response = await fetch(`${origin}/api/${name}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(input),
    })
    const body = await response.json()
    if (!response.ok)
      throw Object.assign(new Error(body.error.message), body.error, { status: response.status })
    return body
  }
  return { ...running, origin, peer, call }
}

export const negotiable = {
  profile: { constraints: ['rate: 50/hour'] },
  negotiation: { rules: [{ constraint: 'rate', max: '1000/hour', within: 'ask' }] },
}

/** A hub with a console, and Ann, whose lessons it reviews. */
export async function hubAndAnn(options, consoleOptions) {
  const network = memoryNetwork()
  const [hub, ann] = [await network.server('hub', { ...negotiable, ...options }), await network.laptop()]
  await pair(hub, ann, 'ann', { hostTrust: 'review', name: 'hub' })

  return {
    ...(await openConsole(hub, consoleOptions)),
    network,
    hub,
    ann,

    /** Gives the lesson as the hub knows it. */
    async arrives(problem, more) {
      const lesson = await ann.learn({ problem, fix: `Mend this: ${problem}`, ...more })
      await ann.sendMessage(lesson.packet, { to: 'hub' })
      return hub.show(lesson.id)
    },

    async proposes(change) {
      await ann.negotiation.propose({ peer: 'hub', target: 'rate', change, duration: '2h' })
      await ann.sync()
    },

    /** Ann may pay 100 at a shop. `pay` asks the hub's consent for more. */
    async mayPay() {
      await network.server('shop', { trustedRoots: [hub.audit.jwks()], jobs: { pay: () => 'paid' } })
      const upTo = (max) => ({ pay: { amount: { kind: 'range', max } } })
      const root = await hub.grants.issue({ to: 'self', workflow: 'trip', actions: upTo(1000) })
      const { chain } = await hub.grants.delegate(root.chain, { to: 'ann', actions: upTo(100) })
      return (amount) =>
        ann.jobs.request('http://shop', {
          action: 'pay',
          args: { amount },
          grant: chain,
          consentFrom: 'http://hub',
        })
    },
  }
}
