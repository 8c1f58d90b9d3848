import { existsSync, mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createPeer, type InviteOptions, type Peer } from '@a2a/peer'
import { seededRandom } from '../scale/corpus.ts'
import { removeFolder } from '../scratch.ts'

/** Every command is a commit, so a disk would take most of the time. */
const scratchRoot = existsSync('/dev/shm') ? '/dev/shm' : tmpdir()

export type Machine = { name: string; home: string; peer: Peer }
export type Hub = Machine & { url: string }

/** Holds the peers and the clock of one trial. No two trials share anything. */
export class World {
  readonly #folder = mkdtempSync(join(scratchRoot, 'a2a-lab-'))
  readonly #peers: Peer[] = []
  readonly #seeds: () => number
  #nowMs = Date.UTC(2030, 0, 1)
  #runs = 0

  /** The agents draw from this stream, and each peer draws its coins from one of its own. */
  readonly random: () => number
  readonly now = () => this.#nowMs

  constructor(seed: number) {
    this.#seeds = seededRandom(seed)
    this.random = seededRandom(this.#seeds())
  }

  wait(minutes: number): void {
    this.#nowMs += minutes * 60_000
  }

  nameRun(): string {
    return `run-${this.#runs++}`
  }

  async #machine(name: string): Promise<Machine> {
    const home = join(this.#folder, name)
    const peer = await createPeer({ home, now: this.now, random: seededRandom(this.#seeds()) })
    this.#peers.push(peer)
    return { name, home, peer }
  }

  async hub(): Promise<Hub> {
    const machine = await this.#machine('hub')
    const { url } = await machine.peer.listen({ port: 0 })
    return { ...machine, url }
  }

  /** Makes a peer that joins the hub, trusts it, and shares all its lessons with it. */
  async member(hub: Hub, name: string, terms: Pick<InviteOptions, 'trust' | 'trustRecorded'>) {
    const machine = await this.#machine(name)
    const { code } = await hub.peer.invite({ url: hub.url, name, ...terms })
    await machine.peer.join(code, { trust: 'absorb', shareRule: { recorded: true } })
    return machine
  }

  async close(): Promise<void> {
    for (const peer of this.#peers.toReversed()) await peer.close()
    removeFolder(this.#folder)
  }
}

export async function withWorld<T>(seed: number, use: (world: World) => Promise<T>): Promise<T> {
  const world = new World(seed)
  return use(world).finally(() => world.close())
}

export async function sync(...machines: Machine[]): Promise<void> {
  for (const { name, peer } of machines)
    for (const { error } of await peer.sync()) if (error) throw new Error(`${name} could not sync: ${error}`)
}
