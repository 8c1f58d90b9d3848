import { invalidEnvelope, notRejectedWith, rejected, result } from '../../client/expectations.ts'
import { newIdentity } from '../../network/keys.ts'
import { assertThat } from '../../network/member.ts'
import { pairedAs, unpairedClient } from '../../network/pairing.ts'
import { digestOf, envelopeContext, signStatement } from '../../network/statements.ts'
import type { Case } from '../case.ts'
import { hostilePacket, newLesson } from '../messages.ts'
import { absorbed, sendAsAuthor, sendRelayed } from './lessons.ts'

export const envelopeCases: Case[] = [
  {
    id: 'envelope/forged',
    title:
      'refuses an envelope that its author did not sign for this packet, and does not remember the packet',
    cites: ['EXT-RELAY-2', 'EXT-STATEMENT-1'],
    async run(peer) {
      const [alice, author, lesson] = [await pairedAs(peer, 'alice'), newIdentity(), newLesson()]
      const claims = { digest: digestOf(lesson), hop_limit: 3 }
      const impostor = { ...author, privateKey: alice.identity.privateKey }
      const forgeries = {
        'signed by another': signStatement(impostor, 'envelope', claims),
        'for other content': envelopeContext(author, newLesson({ id: lesson.id })).envelope,
        'a statement of another type': signStatement(author, 'retraction', claims),
        'no statement': 'a.b.c',
      }
      for (const [step, envelope] of Object.entries(forgeries))
        await alice.send(lesson, invalidEnvelope, { context: { envelope, hops: 2 }, step })

      await sendRelayed(alice, author, newLesson({ id: lesson.id }))
    },
  },
  {
    id: 'envelope/hop-limit',
    title: "takes a packet as far as its author's limit, and no further",
    cites: ['EXT-RELAY-2'],
    async run(peer) {
      const [alice, author] = [await pairedAs(peer, 'alice'), newIdentity()]
      const journeys = [
        [3, 3, absorbed],
        [4, 3, invalidEnvelope],
        // Alice is not the author, so this is the second hop whatever she says.
        [1, 1, invalidEnvelope],
        [0, 3, invalidEnvelope],
        [10, 99, absorbed],
        [11, 99, invalidEnvelope],
      ] as const
      for (const [hops, hopLimit, expectation] of journeys) {
        const lesson = newLesson()
        const context = envelopeContext(author, lesson, { hops, hopLimit })
        await alice.send(lesson, expectation, { context, step: `hop ${hops} of ${hopLimit}` })
      }
    },
  },
  {
    id: 'envelope/two-routes',
    title: 'knows a packet by its author and id, whoever brings it',
    cites: ['EXT-RELAY-3'],
    async run(peer) {
      const [alice, bob, lesson] = [await pairedAs(peer, 'alice'), await pairedAs(peer, 'bob'), newLesson()]
      const direct = await alice.send(lesson, absorbed, { context: envelopeContext(alice.identity, lesson) })
      const deltaId = direct.result?.metrics.delta_id
      assertThat(deltaId, 'a result with a delta_id', direct.body)
      const viaBob = (packet = lesson) => ({ context: envelopeContext(alice.identity, packet, { hops: 2 }) })
      await bob.send(
        { ...lesson, provenance: { source_ref: 'peer_absorbed:bob' } },
        result(`the same delta_id, ${deltaId}`, ({ metrics }) => metrics.delta_id === deltaId),
        viaBob(),
      )
      const namesake = newLesson({ id: lesson.id })
      await bob.send(namesake, rejected('id_conflict'), viaBob(namesake))
      await sendAsAuthor(bob, namesake)
    },
  },
  {
    id: 'envelope/supersedes',
    title: "lets only its author's packet supersede another, whoever brings it",
    cites: ['EXT-STALE-3', 'EXT-STALE-5', 'EXT-RELAY-3'],
    async run(peer) {
      const [alice, author, older] = [await pairedAs(peer, 'alice'), newIdentity(), newLesson()]

      await sendRelayed(alice, author, older)
      await sendAsAuthor(alice, newLesson({}, { supersedes: older.id }))
      await sendRelayed(alice, author, older, absorbed, "after its sender's own successor")
      await sendRelayed(alice, author, newLesson({}, { supersedes: older.id }))
      await sendRelayed(alice, author, older, rejected('superseded'), "after its author's successor")
    },
  },
  {
    id: 'envelope/order',
    title: 'checks an envelope after the screen and the method, and before the id',
    cites: ['EXT-ORDER-1'],
    async run(peer) {
      const [alice, lesson] = [await pairedAs(peer, 'alice'), newLesson()]
      const forged = { context: await sendAsAuthor(alice, lesson) }
      await alice.send(hostilePacket(), rejected('content_policy'), forged)
      const unsupported = newLesson({ absorption: { method: 'parameter_delta' } })
      await alice.send(unsupported, rejected('unsupported method'), forged)
      await alice.send(newLesson({ id: lesson.id }), invalidEnvelope, forged)
    },
  },
  {
    id: 'envelope/unpaired',
    title: 'ignores the context of a key that is not paired',
    cites: ['EXT-CONTEXT-1'],
    async run(peer) {
      const unread = notRejectedWith('invalid_envelope')
      const context = { envelope: 'a.b.c', hops: 1 }
      await (await unpairedClient(peer)).send(peer.seal(newLesson()), unread, { context })
    },
  },
]
