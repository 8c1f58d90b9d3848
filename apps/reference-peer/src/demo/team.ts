import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { createPeer, type Peer, type PeerOptions } from '@a2a/peer'

export type Team = { hub: Peer; hubUrl: string; alice: Peer; bob: Peer; stranger: Peer }

type TeamOptions = { folder: string; seed: number; hub?: PeerOptions }

/** Pairs a hub with two laptops as the README's recipe does, and with a stranger, and keeps them open while `work` runs. */
export async function withTeam<T>(options: TeamOptions, work: (team: Team) => Promise<T>): Promise<T> {
  const peers: Peer[] = []
  const open = async (name: string, more?: PeerOptions) => {
    const random = seededRandom(`${options.seed} ${name}`)
    const peer = await createPeer({ home: join(options.folder, name), random, ...more })
    peers.push(peer)
    return peer
  }

  try {
    const hub = await open('hub', options.hub)
    const { url } = await hub.listen({ port: 0 })
    const laptop = async (name: string) => {
      const [peer, { code }] = [await open(name), await hub.invite({ url, name, trust: 'absorb' })]
      await peer.join(code, { trust: 'absorb', shareRule: { recorded: true } })
      return peer
    }
    const [alice, bob, stranger] = [await laptop('alice'), await laptop('bob'), await open('stranger')]
    await stranger.join((await hub.invite({ url, name: 'stranger', trust: 'field' })).code)
    return await work({ hub, hubUrl: url, alice, bob, stranger })
  } finally {
    await Promise.all(peers.map((peer) => peer.close()))
  }
}

/** Each laptop has a sequence of its own, so the coins fall alike however their work interleaves. */
function seededRandom(seed: string): () => number {
  let draws = 0
  return () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32
}

/** The first pass brings each laptop's news to the hub, and the second brings the hub's to each. */
export async function syncLaptops({ alice, bob }: Team): Promise<void> {
  for (const laptop of [alice, bob, alice]) await laptop.sync()
}
