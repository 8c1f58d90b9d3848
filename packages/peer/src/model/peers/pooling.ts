import type { KnownPeer, StoredEpisode } from '@a2a/absorption-store'
import { isoDay } from '../../context/durations.ts'
import type { LocalWriteContext, ReadContext } from '../../context/services.ts'
import { currentPeers, nameForRules } from './known-peers.ts'

/** Lists the peers that get the counts of our episodes. With two hubs, neither hears of the other's work unless it is named. */
export async function poolingHubs(view: ReadContext): Promise<KnownPeer[]> {
  const peers = (await currentPeers(view)).filter((peer) => peer.fingerprint && peer.url)
  const { poolAt } = view.settings.episodes
  if (poolAt) return peers.filter((peer) => poolAt.includes(nameForRules(peer)))
  const joined = peers.filter(({ relation }) => relation === 'joined')
  return joined.length === 1 ? joined.filter(({ trust }) => trust !== 'review') : []
}

/** Has the day on which an episode opened reported again. */
export async function queueDayReport(
  write: LocalWriteContext,
  { opened_at_ms }: StoredEpisode,
): Promise<void> {
  for (const { name: peer } of await poolingHubs(write))
    await write.tx.outbox.add({ peer, kind: 'episode_totals', subject: isoDay(opened_at_ms) })
}

export const poolsAt = async (view: ReadContext, name: string): Promise<boolean> =>
  (await poolingHubs(view)).some((hub) => hub.name === name)

/** Only a peer whose word we take counts towards a verdict, or in the team's figures. */
export const isBelieved = (peer: KnownPeer | undefined): boolean =>
  peer?.trust === 'absorb' && !peer.is_removed

/** Tells whether a peer tries our lessons on probation for us. Any other might take them for active ones. */
export const triesLessonsForUs = (peer: KnownPeer): boolean => isBelieved(peer) && peer.pools_here === true
