import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { JsonObject } from '@a2a/core'
import { restoreIdentity } from '@a2a/crypto'
import { createClient } from '@a2a/transport-http'
import { lessonAbout } from './agent.ts'
import { Tally } from './tally.ts'
import { type Trial, verdictOn } from './trials.ts'
import { type Hub, type Machine, sync, type World } from './world.ts'

export type Forger = 'untrusted' | 'author' | 'trusted'

/** Each of `forgers` sends the hub signed counts that would prove a gain or a harm, though nobody has met the failure. */
export const forgedCounts =
  (forgers: Forger[]): Trial =>
  async (world) => {
    const hub = await world.hub()
    // The author is trusted with `absorb`, so that only its being the author keeps its counts out.
    const machines = {
      author: await world.member(hub, 'author', { trust: 'absorb', trustRecorded: 'field' }),
      untrusted: await world.member(hub, 'untrusted', { trust: 'absorb' }),
      trusted: await world.member(hub, 'trusted', { trust: 'absorb' }),
    }
    const { id } = await machines.author.peer.learn({ ...lessonAbout('queue'), isRecordedByModel: true })
    await sync(...Object.values(machines))
    // This peer got the lesson while it was trusted, so that only the lack of trust keeps its counts out.
    await hub.peer.updatePeer('untrusted', { trust: world.random() < 0.5 ? 'field' : 'review' })

    const claimsGain = world.random() < 0.5
    const counts = [true, false].map((served) => ({
      coin: 'probation',
      chance: 50,
      served,
      score: served === claimsGain ? 100 : 0,
      episodes: 50,
    }))
    const author = machines.author.peer.identity().fingerprint
    for (const forger of forgers)
      await sendNotice(world, machines[forger], hub, { kind: 'episode_counts', id, author, counts })

    const { randomised } = await hub.peer.episodes.statsOf(id)
    return {
      verdict: (await verdictOn(hub.peer, id)) ?? 'none',
      episodes: 0,
      isCountedRight: new Tally().agreesWith(randomised),
    }
  }

async function sendNotice({ now }: World, { home }: Machine, hub: Hub, notice: JsonObject): Promise<void> {
  const identity = restoreIdentity(JSON.parse(readFileSync(join(home, 'identity.json'), 'utf8')))
  const pairing = { identity: () => identity, audience: hub.peer.identity().fingerprint }
  const client = createClient({ now })
  await client.call(hub.url, '/a2a/notice', notice, { pairing }).finally(() => client.close())
}
