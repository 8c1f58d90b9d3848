import { schemaInvalid } from '../../client/expectations.ts'
import type { JsonObject } from '../../json/value.ts'
import { answerTo, expectResult, negotiate, resultFor, taken } from '../../negotiation/offers.ts'
import { noticeOf, pullAll } from '../../network/feed.ts'
import { assertThat } from '../../network/member.ts'
import { aliceAndBob, newInvite, newPairedClient, pairedAs, removePeer } from '../../network/pairing.ts'
import { signCard } from '../../network/statements.ts'
import type { Case } from '../case.ts'
import { newLesson } from '../messages.ts'
import { absorbed } from '../network/lessons.ts'
import { expectExcluded, expectLifted, harmless, lifting, queuedSoFar, tooLong } from './owner.ts'

const endOf = ({ negotiation_id, proposal_id }: JsonObject) => ({
  kind: 'agreement_ended',
  negotiation_id: negotiation_id ?? proposal_id,
})

const noticeOfEnd = (offer: JsonObject) => noticeOf('the notice that the agreement has ended', endOf(offer))

export const endingCases: Case[] = [
  {
    id: 'ending/by-notice',
    title: "ends an agreement on the proposer's notice, and sends none back",
    cites: ['EXT-END-2', 'EXT-END-4'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      const offer = lifting('ended')
      await negotiate(alice, offer, 'accept')
      await expectLifted(alice, 'ended', 'under the agreement')
      await alice.notify({ ...endOf(offer), reason: 'The migration is done' })
      await expectExcluded(alice, 'ended', 'after the notice')
      await alice.notify(endOf(offer), 'a repeat')
      const echo = (await queuedSoFar(alice)).find(noticeOfEnd(offer).holds)
      assertThat(!echo, 'no notice in answer to a notice', echo)
    },
  },
  {
    id: 'ending/by-another',
    title: "lets no peer end another's agreement",
    cites: ['EXT-END-2', 'EXT-END-4'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      const offer = lifting('foreign')
      await negotiate(alice, offer, 'accept')
      await bob.notify(endOf(offer))
      await expectLifted(alice, 'foreign', "after another peer's notice")
    },
  },
  {
    id: 'ending/earlier-agreement',
    title: 'goes back to an earlier agreement on the same constraint',
    cites: ['EXT-END-2'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      await negotiate(alice, lifting('overridden'), 'accept')
      const later = lifting('overridden', { proposed_change: 'after all' })
      await negotiate(alice, later, 'accept')
      await expectExcluded(alice, 'overridden', 'under the later agreement')
      await alice.notify(endOf(later))
      await expectLifted(alice, 'overridden', 'after the end of the later agreement')
    },
  },
  {
    id: 'ending/before-the-accept',
    title: 'begins nothing on an accept that the notice has overtaken',
    cites: ['EXT-END-3'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      const offer = lifting('overtaken', tooLong)
      const { answer } = await negotiate(alice, offer, 'counter')
      await alice.notify(endOf(offer))
      await alice.send(answerTo(answer, 'accept'), taken)
      await expectExcluded(alice, 'overtaken', 'after the notice and then the accept')
    },
  },
  {
    id: 'ending/unknown-or-invalid',
    title: 'acknowledges a notice for an unknown negotiation, and rejects one of the wrong form',
    cites: ['EXT-END-4'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      const offer = harmless()
      await alice.notify(endOf(offer))
      await negotiate(alice, offer, 'accept', { step: 'an offer under the id that the notice named' })
      for (const changes of [{ negotiation_id: undefined }, { negotiation_id: 7 }, { reason: 7 }])
        await alice.call('/a2a/notice', { ...endOf(offer), ...changes }, schemaInvalid)
    },
  },
  {
    id: 'ending/conditional-packet',
    title: 'rolls a conditional packet back when its last agreement ends, and takes it again later',
    cites: ['EXT-END-2', 'EXT-NEG-27'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      const packet = newLesson()
      const lending = () => harmless({ conditional_packet: packet })
      const [first, second] = [lending(), lending()]
      for (const offer of [first, second]) await negotiate(alice, offer, 'accept')
      await alice.notify(endOf(first))
      const results = (await queuedSoFar(alice)).filter(resultFor(packet).holds)
      const isInUse = results.every(({ message }) => message.status === 'absorbed')
      assertThat(isInUse, 'no rollback while another agreement holds the packet', results)

      await alice.notify(endOf(second))
      await expectResult(alice, packet, 'rolled_back')
      await alice.send(packet, absorbed, { step: 'the same packet with no condition' })
    },
  },
  {
    id: 'ending/by-operator',
    title: 'ends an agreement at once for its operator, and names it in a notice as the propose did',
    cites: ['EXT-END-1'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      const offer = lifting('operator', { negotiation_id: undefined })
      await negotiate(alice, offer, 'accept')
      await peer.setUp('end-agreement', {
        fingerprint: alice.identity.fingerprint,
        proposal_id: offer.proposal_id,
      })
      await expectExcluded(alice, 'operator', 'before the notice is pulled')
      await pullAll(alice, noticeOfEnd(offer))
    },
  },
  {
    id: 'ending/removed-peer',
    title: 'ends the agreements of a peer that it removes, and tells that peer when it pairs again',
    cites: ['EXT-END-5', 'EXT-END-6', 'EXT-END-7'],
    async run(peer) {
      const carol = await newPairedClient(peer)
      const offer = lifting('removed')
      await negotiate(carol, offer, 'accept')
      await removePeer(carol)

      const request = { secret: (await newInvite(peer)).secret, card: signCard(carol.identity) }
      const { ended = [] } = await carol.ask('/a2a/pair', request, 'pairReply', 'pairing again')
      const isListed = (ended as JsonObject[]).some(
        (notice) => notice.negotiation_id === offer.negotiation_id,
      )
      assertThat(isListed, 'the agreement among "ended" in the reply', ended)
      await expectExcluded(carol, 'removed', 'after pairing again')
      await pullAll(carol, noticeOfEnd(offer))
    },
  },
]
