import { rejected, unauthenticated } from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import { noticeOf, offerOf, pullAll, pullPage } from '../../network/feed.ts'
import { newIdentity } from '../../network/keys.ts'
import { assertFitsSchema, assertThat, SigningClient, urlOn } from '../../network/member.ts'
import { aliceAndBob, newInvite, newPairedClient, pairedAs, removePeer } from '../../network/pairing.ts'
import { retractionNotice, signCard } from '../../network/statements.ts'
import type { Case } from '../case.ts'
import { newLesson } from '../messages.ts'
import { absorbed, pullUpToNow, sendAsAuthor, sendRelayed } from './lessons.ts'

export const removalCases: Case[] = [
  {
    id: 'removal/refused',
    title: 'refuses a removed key on every route, after a rotation too, and no longer introduces it',
    cites: ['EXT-REMOVE-1', 'EXT-REMOVE-2', 'EXT-SENDER-5'],
    async run(peer) {
      const [alice, carol, tag] = [await pairedAs(peer, 'alice'), await newPairedClient(peer), unique('tag')]
      const lesson = newLesson()
      await sendAsAuthor(carol, lesson)
      // The address is the peer's own, so that a peer that wrongly calls it troubles nobody else.
      await pullPage(carol, { card: signCard(carol.identity, { interest_tags: [tag] }, urlOn(peer)) })
      await removePeer(carol)

      for (const caller of [carol, new SigningClient(peer, carol.audience, newIdentity(carol.identity))]) {
        assertFitsSchema('senderRefusal', (await caller.send(newLesson(), unauthenticated)).body)
        await caller.call('/a2a/feed', {}, unauthenticated)
        await caller.call('/a2a/introductions', {}, unauthenticated)
        await caller.call('/a2a/notice', retractionNotice(caller.identity, lesson), unauthenticated)
      }
      await sendRelayed(alice, carol.identity, lesson, absorbed, 'after the refused retraction')
      const { cards } = await alice.ask('/a2a/introductions', { tags: [tag] }, 'introductionsReply')
      assertThat(Array.isArray(cards) && cards.length === 0, 'no card of the removed peer', cards)
    },
  },
  {
    id: 'removal/packets',
    title: "keeps a removed key's packets without passing them on, and heeds that author through others",
    cites: ['EXT-REMOVE-3', 'EXT-REMOVE-4'],
    async run(peer) {
      const [[alice, bob], carol, lesson] = [
        await aliceAndBob(peer),
        await newPairedClient(peer),
        newLesson(),
      ]
      await sendAsAuthor(carol, lesson)
      await removePeer(carol)
      const offer = (await pullUpToNow(alice, bob)).find(offerOf(lesson).holds)
      assertThat(!offer, "no offer of the removed peer's packet", offer)

      await sendRelayed(alice, carol.identity, lesson, absorbed, 'the packet from before the removal')
      await sendRelayed(alice, carol.identity, newLesson(), absorbed, 'a new packet by the removed peer')
      await alice.notify(retractionNotice(carol.identity, lesson))
      await sendRelayed(alice, carol.identity, lesson, rejected('retracted'), 'after its retraction')
    },
  },
  {
    id: 'removal/pairs-again',
    title: 'pairs a removed key again only with a new code, and then sends the retraction that it missed',
    cites: ['EXT-REMOVE-5', 'EXT-NOTICE-9'],
    async run(peer) {
      const [alice, { key, secret }, lesson] = [
        await pairedAs(peer, 'alice'),
        await newInvite(peer),
        newLesson(),
      ]
      const carol = await new SigningClient(peer, key).pair(secret)
      await sendAsAuthor(alice, lesson)
      await pullAll(carol, offerOf(lesson))
      await removePeer(carol)
      const retraction = retractionNotice(alice.identity, lesson)
      await alice.notify(retraction)

      const request = { secret, card: signCard(carol.identity) }
      await carol.call('/a2a/pair', request, rejected('invalid_invite'), { step: 'the code that it used' })
      await carol.pair((await newInvite(peer)).secret, 'a new code')
      await pullAll(carol, noticeOf('the retraction that it missed', retraction))
    },
  },
]
