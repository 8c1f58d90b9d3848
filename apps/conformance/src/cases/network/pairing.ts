import { also, httpStatus, rejected, unauthenticated } from '../../client/expectations.ts'
import { unique } from '../../client/peer-client.ts'
import type { Json, JsonObject } from '../../json/value.ts'
import { canonicalJson, pythonJson } from '../../json/write.ts'
import { pullPage } from '../../network/feed.ts'
import { keyId, newIdentity } from '../../network/keys.ts'
import { assertThat, cardIn, fetchDocument, pathOn, SigningClient, urlOn } from '../../network/member.ts'
import { newInvite, newPairedClient, pairedAs, unpairedClient } from '../../network/pairing.ts'
import { signCard } from '../../network/statements.ts'
import { noOccasion } from '../../skip.ts'
import type { Case } from '../case.ts'

const invalidInvite = rejected('invalid_invite')

async function isTurnedAway(member: SigningClient, secret: string, step: string): Promise<void> {
  await member.call('/a2a/pair', { secret, card: signCard(member.identity) }, invalidInvite, { step })
  await member.call('/a2a/feed', {}, unauthenticated, { step: 'afterwards' })
}

export const pairingCases: Case[] = [
  {
    id: 'documents/verify',
    title: 'publishes a card that verifies, and the keys of its chain',
    cites: ['EXT-DOCUMENT-1', 'EXT-DOCUMENT-2', 'EXT-ROUTE-2'],
    async run(peer) {
      const document = await fetchDocument(peer, 'a2a-profile.json', 'profileDocument')
      const { signer, claims } = cardIn(document)
      const isSame = canonicalJson(document.profile ?? null) === canonicalJson(claims.profile ?? null)
      assertThat(isSame, 'the profile that the card holds', document.profile)

      const keys = (await fetchDocument(peer, 'jwks.json', 'jwks')).keys as JsonObject[]
      const isWhole = signer.keys.every((key) => keys.some(({ x, kid }) => x === key && kid === keyId(key)))
      assertThat(isWhole && keys[0]?.x === signer.current, `the keys of ${signer.text}, the last first`, keys)
    },
  },
  {
    id: 'routes/first-checks',
    title: 'checks the origin, the method and the JSON of a request to a route',
    cites: ['EXT-ROUTE-1', 'EXT-ROUTE-3'],
    async run(peer) {
      for (const route of ['pair', 'introductions', 'feed', 'notice']) {
        const target = pathOn(peer, `/a2a/${route}`)
        const allowsPost = also(httpStatus(405), 'Allow: POST', ({ headers }) => headers.allow === 'POST')
        await peer.request({ target, method: 'GET' }, allowsPost)
        await peer.request({ target, body: '[]' }, rejected('invalid json'))
        const headers = { Origin: 'https://elsewhere.example' }
        await peer.request({ target, headers, body: '{}' }, rejected('forbidden_origin'))
      }
    },
  },
  {
    id: 'pair/once',
    title: 'pairs one key for a code, and lets only that key ask again',
    cites: ['EXT-PAIR-2', 'EXT-PAIR-3', 'EXT-PAIR-4'],
    async run(peer) {
      const { key, secret } = await newInvite(peer)
      const first = await new SigningClient(peer, key).pair(secret)
      await isTurnedAway(new SigningClient(peer, key), secret, 'the used code, from another key')
      await first.pair(secret, 'the used code, from the key that used it')
      await pullPage(first)
    },
  },
  {
    id: 'pair/unknown-code',
    title: 'refuses a code that it did not issue',
    cites: ['EXT-PAIR-3'],
    run: async (peer) => isTurnedAway(await unpairedClient(peer), unique('secret'), 'a made-up code'),
  },
  {
    id: 'pair/bad-card',
    title: "refuses a good code without a signature or the caller's own card, and keeps it good",
    cites: ['EXT-PAIR-3', 'EXT-STATEMENT-2'],
    async run(peer) {
      const { key, secret } = await newInvite(peer)
      const [joiner, other] = [new SigningClient(peer, key), newIdentity()]
      const body = pythonJson({ secret, card: signCard(joiner.identity) })
      await peer.request({ target: pathOn(peer, '/a2a/pair'), body }, invalidInvite, { step: 'unsigned' })
      const cards = {
        "another's card": signCard(other),
        'a card that names another': signCard(joiner.identity, {
          identity: { fingerprint: other.fingerprint },
        }),
        'a card with an invalid profile': signCard(joiner.identity, { constraints: undefined }),
      }
      for (const [step, text] of Object.entries(cards))
        await joiner.call('/a2a/pair', { secret, card: text }, invalidInvite, { step })
      await joiner.pair(secret)
    },
  },
  {
    id: 'introductions/cards',
    title: 'introduces, if anyone, just the others that have the tag and give an address',
    cites: ['EXT-INTRO-1'],
    async run(peer) {
      const [alice, carol, tag] = [await pairedAs(peer, 'alice'), await newPairedClient(peer), unique('tag')]
      const introduced = async (asker: SigningClient, wanted: string) =>
        (await asker.ask('/a2a/introductions', { tags: [wanted] }, 'introductionsReply')).cards as Json[]
      const isNobody = (cards: Json[], why: string) =>
        assertThat(cards.length === 0, `no card, since ${why}`, cards)

      await pullPage(carol, { card: signCard(carol.identity, { interest_tags: [tag] }) })
      isNobody(await introduced(alice, tag), 'the one with that tag gives no address')
      // The address is the peer's own, so that one that wrongly calls it troubles nobody else.
      const addressed = signCard(carol.identity, { interest_tags: [tag] }, urlOn(peer))
      await pullPage(carol, { card: addressed })
      isNobody(await introduced(alice, unique('tag')), 'none has that tag')
      isNobody(await introduced(carol, tag), 'only the caller has that tag')

      const cards = await introduced(alice, tag.toUpperCase())
      if (cards.length === 0) throw noOccasion('its introductions are off')
      assertThat(
        cards.length === 1 && cards[0] === addressed,
        'the one card with that tag, as it was signed',
        cards,
      )
    },
  },
]
