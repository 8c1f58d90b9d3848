import { checkContent, validateMessage } from '@a2a/core'
import { expect } from 'vitest'
import { negotiationKey, newNegotiation, nextTickAt, step } from '../src/index.ts'
import { day } from './fixtures.ts'

/** A peer as a host would run it: a state for each negotiation, stored as JSON, and a log of all effects. */
export function simulatedPeer({ core, maxRounds = 3 }) {
  const states = new Map()
  const peer = {
    core,
    log: [],
    states: () => [...states.values()],
    on(id, event, now) {
      const before = states.get(id) ?? newNegotiation({ peer: 'other', id, maxRounds })
      const frozen = JSON.stringify(before)
      const { state, effects } = step(before, event, { now, coreConstraints: peer.core, offerTtlMs: 2 * day })
      expect(JSON.stringify(before)).toBe(frozen)
      states.set(id, JSON.parse(JSON.stringify(state)))
      peer.log.push(...effects.map((effect) => ({ ...effect, id, now })))
      for (const { message } of effects.filter(({ type }) => type === 'send')) {
        expect(validateMessage(message, 'negotiation').refusal ?? checkContent(message)).toBeUndefined()
      }
      return effects.map((effect) => ({ ...effect, id }))
    },
    receive: (message, context, now) =>
      peer.on(negotiationKey(message, peer.states()), { type: 'received', message, context }, now),
    tick: (now) =>
      peer
        .states()
        .filter((state) => nextTickAt(state) <= now)
        .flatMap(({ id }) => peer.on(id, { type: 'tick' }, now)),
  }
  return peer
}

/**
 * Two peers and a network that obeys a script. A message stays in the outbox until its reply comes back,
 * and copies of it may turn up even after that.
 */
export function world({ peers, carry }) {
  let now = 0
  const sent = []
  const outbox = new Set()
  const asked = []

  function perform(from, effects) {
    for (const effect of effects) {
      if (effect.type === 'ask') asked.push({ from, ...effect })
      if (effect.type !== 'send') continue
      const letter = { from, ...effect }
      sent.push(letter)
      outbox.add(letter)
    }
  }

  function deliver(letter, replyIsLost) {
    const { from, id, message } = letter
    const carried = carry(letter)
    const restamped = { ...carried.message, nonce: `nonce-${now}`, timestamp: now }
    const effects = peers[1 - from].receive(restamped, carried.context, now)
    perform(1 - from, effects)
    if (replyIsLost || !outbox.delete(letter)) return
    const refused = effects.find(({ type }) => type === 'refuse')
    if (refused)
      perform(from, peers[from].on(id, { type: 'refused', message, reason: refused.refusal.code }, now))
  }

  const recent = (items, back) => items.at(-1 - (back % items.length))
  const actions = {
    start: ({ from, id, proposal }) => perform(from, peers[from].on(id, { type: 'start', proposal }, now)),
    deliver: ({ pick, replyIsLost }) => outbox.size > 0 && deliver(recent([...outbox], pick), replyIsLost),
    repeat: ({ pick }) => sent.length > 0 && deliver(recent(sent, pick), true),
    decide({ pick, policy }) {
      if (asked.length === 0) return
      const { from, id, offer } = recent(asked, pick)
      const event = { type: 'decided', proposalId: offer.proposalId, decision: policy(offer) }
      perform(from, peers[from].on(id, event, now))
    },
    wait({ ms }) {
      now += ms
    },
    tick: ({ from }) => perform(from, peers[from].tick(now)),
  }

  return {
    sent,
    act: (action) => actions[action.type](action),
    /** The network heals, and time runs on until nothing is due. */
    settle() {
      for (let turns = 0; turns < 100; turns++) {
        for (const letter of outbox) deliver(letter, false)
        const due = peers.flatMap((peer) => peer.states().flatMap((state) => nextTickAt(state) ?? []))
        if (due.length === 0) return
        now = Math.max(now, Math.min(...due))
        for (const from of [0, 1]) actions.tick({ from })
      }
      throw new Error('the negotiations never ended')
    },
  }
}
