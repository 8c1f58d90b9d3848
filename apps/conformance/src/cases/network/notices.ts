import { invalidEnvelope, rejected, schemaInvalid } from '../../client/expectations.ts'
import type { JsonObject } from '../../json/value.ts'
import { type FeedItem, noticeOf, offerOf, pullAll, pullUntil } from '../../network/feed.ts'
import { newIdentity } from '../../network/keys.ts'
import { assertThat } from '../../network/member.ts'
import { aliceAndBob, pairedAs } from '../../network/pairing.ts'
import { envelopeContext, retractionNotice } from '../../network/statements.ts'
import type { Case } from '../case.ts'
import { newLesson } from '../messages.ts'
import { absorbed, sendRelayed, sharedLesson } from './lessons.ts'

const retracted = rejected('retracted')

const lateResult = ({ id }: JsonObject, prefix: string) => ({
  says: `a result for ${id} with "${prefix}"`,
  holds: ({ message }: FeedItem) =>
    message.packet_ref === id && String(message.reason).split(':')[0] === prefix,
})

export const noticeCases: Case[] = [
  {
    id: 'retraction/by-author',
    title: 'takes a retracted packet out of use, and tells its sender and those that it went to',
    cites: ['EXT-NOTICE-1', 'EXT-NOTICE-2', 'EXT-NOTICE-4', 'EXT-LATE-1', 'EXT-LATE-2'],
    async run(peer) {
      const { alice, bob, lesson, context } = await sharedLesson(peer)
      const notice = retractionNotice(alice.identity, lesson)
      await alice.notify(notice)
      await alice.notify(notice, 'a repeat')
      await alice.send(lesson, retracted, { context })
      await pullAll(bob, noticeOf("the author's retraction", notice))

      const told = (await pullUntil(alice, lateResult(lesson, 'retracted')))?.context
      const isNamed = told?.author === alice.identity.fingerprint && told.revision !== undefined
      assertThat(isNamed, 'a context with the author and a revision', told)
    },
  },
  {
    id: 'retraction/relayed',
    title: 'heeds a retraction that another key brings, signed after a rotation',
    cites: ['EXT-NOTICE-2', 'EXT-STATEMENT-1'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      const [author, lesson] = [newIdentity(), newLesson()]
      const context = await sendRelayed(alice, author, lesson)
      await bob.notify(retractionNotice(newIdentity(author), lesson))
      await alice.send(lesson, retracted, { context })
    },
  },
  {
    id: 'retraction/by-another',
    title: 'lets nobody but its author retract a packet, not even its sender',
    cites: ['EXT-NOTICE-1', 'EXT-NOTICE-2'],
    async run(peer) {
      const [alice, author, lesson] = [await pairedAs(peer, 'alice'), newIdentity(), newLesson()]
      const context = await sendRelayed(alice, author, lesson)
      await alice.notify(retractionNotice(alice.identity, lesson), 'in her own name')
      const forged = retractionNotice({ ...author, privateKey: alice.identity.privateKey }, lesson)
      await alice.call('/a2a/notice', forged, invalidEnvelope, { step: "in the author's name" })
      await alice.send(lesson, absorbed, { context, step: 'afterwards' })
    },
  },
  {
    id: 'retraction/retired-key',
    title: "heeds no retraction by a key that the packet's envelope shows to be retired",
    cites: ['EXT-NOTICE-7'],
    async run(peer) {
      const [alice, retired, lesson] = [await pairedAs(peer, 'alice'), newIdentity(), newLesson()]
      const context = await sendRelayed(alice, newIdentity(retired), lesson)
      await alice.call('/a2a/notice', retractionNotice(retired, lesson), invalidEnvelope)
      await alice.send(lesson, absorbed, { context, step: 'afterwards' })
    },
  },
  {
    id: 'retraction/later-key',
    title: 'passes on a second retraction of a packet if a later key signed it',
    cites: ['EXT-NOTICE-8'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      const [author, lesson] = [newIdentity(), newLesson()]
      await sendRelayed(alice, author, lesson)
      await pullAll(bob, offerOf(lesson))
      for (const signer of [author, newIdentity(author)]) {
        const notice = retractionNotice(signer, lesson)
        await alice.notify(notice)
        await pullAll(bob, noticeOf(`the retraction by ${signer.current}`, notice))
      }
    },
  },
  {
    id: 'retraction/erasure',
    title: 'passes on an erasure of a packet that was retracted before',
    cites: ['EXT-NOTICE-10'],
    async run(peer) {
      const { alice, bob, lesson, context } = await sharedLesson(peer)
      await alice.notify(retractionNotice(alice.identity, lesson))
      const erasure = retractionNotice(alice.identity, lesson, { erase: true })
      await alice.notify(erasure)
      await pullAll(bob, noticeOf('the erasure', erasure))
      await alice.send(lesson, retracted, { context })
    },
  },
  {
    id: 'rotation/retired-envelope',
    title: "learns an author's next key from an envelope, and takes no new packet under the retired one",
    cites: ['EXT-RELAY-8'],
    async run(peer) {
      const [alice, retired] = [await pairedAs(peer, 'alice'), newIdentity()]
      await sendRelayed(alice, newIdentity(retired), newLesson())
      await sendRelayed(alice, retired, newLesson(), invalidEnvelope)
    },
  },
  {
    id: 'rotation/renewed-envelope',
    title: 'passes a packet on again when it comes under the next key of its author',
    cites: ['EXT-RELAY-9'],
    async run(peer) {
      const [alice, bob] = await aliceAndBob(peer)
      const [author, lesson] = [newIdentity(), newLesson()]
      for (const signer of [author, newIdentity(author)]) {
        const context = await sendRelayed(alice, signer, lesson)
        const passed = (await pullUntil(bob, offerOf(lesson)))?.context
        assertThat(passed?.envelope === context.envelope, `the envelope by ${signer.current}`, passed)
      }
    },
  },
  {
    id: 'retraction/early',
    title: 'keeps a retraction that overtakes its packet',
    cites: ['EXT-NOTICE-3'],
    async run(peer) {
      const [alice, lesson] = [await pairedAs(peer, 'alice'), newLesson()]
      await alice.notify(retractionNotice(alice.identity, lesson))
      await alice.send(lesson, retracted, { context: envelopeContext(alice.identity, lesson) })
    },
  },
  {
    id: 'warning/from-sender',
    title: 'rolls a packet back on a warning from the peer that it trusted, and no other, and warns in turn',
    cites: ['EXT-NOTICE-5', 'EXT-NOTICE-6', 'EXT-REVIEW-2'],
    async run(peer) {
      const { alice, bob, lesson, context } = await sharedLesson(peer)
      const warning = { kind: 'warning', id: lesson.id, author: alice.identity.fingerprint }
      await bob.notify(warning)
      await alice.send(lesson, absorbed, { context, step: "after another's warning" })
      await alice.notify(warning)
      await alice.send(lesson, rejected('rolled_back'), { context, step: "after its sender's warning" })
      await pullAll(bob, noticeOf('a warning', warning))
    },
  },
  {
    id: 'warning/withdrawn',
    title: 'uses a packet again when the peer that warned of it reinstates it, and passes that on',
    cites: ['EXT-NOTICE-11'],
    async run(peer) {
      const { alice, bob, lesson, context } = await sharedLesson(peer)
      const reinstatement = { kind: 'reinstatement', id: lesson.id, author: alice.identity.fingerprint }
      await alice.notify({ ...reinstatement, kind: 'warning' })
      await bob.notify(reinstatement)
      await alice.send(lesson, rejected('rolled_back'), { context, step: "after another's reinstatement" })
      await alice.notify(reinstatement)
      await alice.send(lesson, absorbed, { context, step: "after its sender's reinstatement" })
      await pullAll(bob, noticeOf('a reinstatement', reinstatement))
    },
  },
  {
    id: 'notice/malformed',
    title: 'refuses a notice of an unknown kind, and a warning with no author',
    cites: ['EXT-NOTICE-1'],
    async run(peer) {
      const alice = await pairedAs(peer, 'alice')
      for (const notice of [{ kind: 'rumour' }, { kind: 'warning', id: 'some-packet' }])
        await alice.call('/a2a/notice', notice, schemaInvalid)
    },
  },
]
