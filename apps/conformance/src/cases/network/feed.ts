import { unique } from '../../client/peer-client.ts'
import type { JsonObject } from '../../json/value.ts'
import { canonicalJson } from '../../json/write.ts'
import { type FeedItem, offerOf, pullAll, pullPage } from '../../network/feed.ts'
import { assertThat, type SigningClient } from '../../network/member.ts'
import { aliceAndBob, newPairedClient, pairedAs } from '../../network/pairing.ts'
import { digestOf, objectOf, readStatement, signCard } from '../../network/statements.ts'
import { SkipCase } from '../../skip.ts'
import type { Case } from '../case.ts'
import { newLesson } from '../messages.ts'
import { absorbed, sendAsAuthor } from './lessons.ts'

const maxPageItems = 100

async function relayed(reader: SigningClient, lesson: JsonObject): Promise<FeedItem> {
  const offer = offerOf(lesson)
  const offers = (await pullAll(reader, offer)).filter(offer.holds)
  assertThat(offers[0] && offers.length === 1, 'one offer of the packet', offers)
  return offers[0]
}

/** A later packet that does come shows that the peer has had time to offer the withheld ones. */
async function isWithheld(lessons: JsonObject[], marker: JsonObject, reader: SigningClient, cursor = {}) {
  const items = await pullAll(reader, offerOf(marker), cursor)
  const leaked = items.find((item) => lessons.some((lesson) => offerOf(lesson).holds(item)))
  assertThat(!leaked, 'no offer of this packet', leaked)
}

/** Returns the reader's feed once it offers the given number of new lessons from the author. */
async function offeredUnacknowledged(
  author: SigningClient,
  reader: SigningClient,
  count: number,
): Promise<FeedItem[]> {
  const lessons = Array.from({ length: count }, () => newLesson())
  for (const lesson of lessons) await sendAsAuthor(author, lesson)

  const read: FeedItem[] = []
  const deadline = performance.now() + reader.peer.timeoutMs
  while (!lessons.every((lesson) => read.some(offerOf(lesson).holds))) {
    assertThat(performance.now() < deadline, `all ${count} packets`, `${read.length} items`)
    read.push(...(await pullPage(reader, { after: read.at(-1)?.seq })).items)
  }
  return read
}

const same = (a: JsonObject[string], b: JsonObject[string]) =>
  canonicalJson(a ?? null) === canonicalJson(b ?? null)

export const feedCases: Case[] = [
  {
    id: 'relay/between-invited',
    title: "offers one invited key's packet to another, in its envelope and with its provenance",
    cites: ['EXT-RELAY-4', 'EXT-RELAY-5', 'EXT-RELAY-6'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      const lesson = newLesson({ provenance: { source_ref: 'local_run:d', chain: ['a', 'b', 'c'] } })
      const { envelope } = await sendAsAuthor(alice, lesson)
      const { message, context } = await relayed(bob, lesson)
      assertThat(context.envelope === envelope && context.hops === 2, 'the same envelope, and hop 2', context)
      assertThat(digestOf(message) === digestOf(lesson), 'the packet that its author signed', message)
      const { source_ref, chain } = objectOf(message.provenance)
      assertThat(/^peer_absorbed:./.test(String(source_ref)), 'a source_ref of peer_absorbed:', source_ref)
      assertThat(same(chain, ['b', 'c', 'local_run:d']), 'the last three sources as the chain', chain)
      assertThat(objectOf(message.content).chain_truncated === true, 'chain_truncated', message.content)
    },
  },
  {
    id: 'relay/withheld',
    title: 'passes on no packet that has run out of hops, and gives none back to its author',
    cites: ['EXT-RELAY-4', 'EXT-RELAY-5'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      const [forbidden, bobs, marker] = [newLesson(), newLesson(), newLesson()]
      await sendAsAuthor(alice, forbidden, 1)
      await sendAsAuthor(bob, bobs)
      await sendAsAuthor(alice, marker)
      await isWithheld([forbidden, bobs], marker, bob)
    },
  },
  {
    id: 'relay/no-envelope',
    title: 'passes on a packet that had no envelope in one of its own',
    cites: ['EXT-RELAY-7'],
    async run(peer) {
      const [alice, bob, lesson] = [await pairedAs(peer, 'alice'), await pairedAs(peer, 'bob'), newLesson()]
      await alice.send(lesson, absorbed)
      const { message, context } = await relayed(bob, lesson)
      const envelope = readStatement(context.envelope, 'envelope')
      assertThat(envelope?.signer.fingerprint === bob.audience, "the peer's own envelope", context)
      const found = [envelope.claims.digest, envelope.claims.hop_limit, context.hops].map((v) => v ?? null)
      assertThat(same(found, [digestOf(message), 2, 1]), "the packet's digest, a limit of 2 and hop 1", found)
    },
  },
  {
    id: 'relay/interests',
    title: 'offers only what the card on the feed asks for',
    cites: ['EXT-PROFILE-1', 'EXT-PROFILE-3'],
    async run(peer) {
      const [alice, carol, tag] = [await pairedAs(peer, 'alice'), await newPairedClient(peer), unique('tag')]
      const cursor = { card: signCard(carol.identity, { interest_tags: [tag.toUpperCase()] }) }
      await pullAll(carol, undefined, cursor)
      const [other, tagged] = [newLesson(), newLesson({}, { tags: [tag] })]
      await sendAsAuthor(alice, other)
      await sendAsAuthor(alice, tagged)
      await isWithheld([other], tagged, carol, cursor)
    },
  },
  {
    id: 'feed/foreign-card',
    title: "ignores a card on the feed that is not the caller's own",
    cites: ['EXT-PROFILE-3'],
    async run(peer) {
      const [alice, bob, lesson] = [await pairedAs(peer, 'alice'), await pairedAs(peer, 'bob'), newLesson()]
      const cursor = { card: signCard(alice.identity, { interest_tags: [unique('tag')] }) }
      await pullAll(bob, undefined, cursor)
      await sendAsAuthor(alice, lesson)
      await pullAll(bob, offerOf(lesson), cursor)
    },
  },
  {
    id: 'feed/taken',
    title: 'drops an item that its own reader names as taken, and no other',
    cites: ['EXT-FEED-6'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      await pullAll(bob)
      const [held, taken] = (await offeredUnacknowledged(alice, bob, 2)).map(({ seq }) => seq)
      await pullPage(alice, { taken: [Number(held)] })
      const left = (await pullPage(bob, { taken: [Number(taken)] })).items.map(({ seq }) => seq)
      assertThat(left[0] === held, `item ${held}, which only another key has named`, left)
      if (left.some((seq) => seq === taken)) throw new SkipCase('the peer ignores "taken", as it may')
    },
  },
  {
    id: 'feed/paging',
    title: 'turns pages with "after", and drops only what is acknowledged',
    cites: ['EXT-FEED-1', 'EXT-FEED-2', 'EXT-FEED-3', 'EXT-LIMIT-1'],
    isHeavy: true,
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      await pullAll(bob)
      const [first, second] = (await offeredUnacknowledged(alice, bob, maxPageItems + 1)).map(
        ({ seq }) => seq,
      )
      const again = await pullPage(bob)
      assertThat(again.more, '"more" on the first of several pages', again.more)
      assertThat(
        again.items[0]?.seq === first,
        `item ${first}, which was read and not acknowledged`,
        again.items[0],
      )
      const [next] = (await pullPage(bob, { acknowledged: first })).items
      assertThat(next?.seq === second, `item ${second}, once the one before it is acknowledged`, next)
      await pullAll(bob)
      const last = await pullPage(bob)
      assertThat(last.items.length === 0 && !last.more, 'an empty page, once all is acknowledged', last)
    },
  },
]
