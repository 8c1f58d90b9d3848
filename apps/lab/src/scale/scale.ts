import { report } from '../figures.ts'
import { residentMb } from '../load/memory.ts'
import { packetMaker } from '../load/packets.ts'
import { startPeer } from '../load/servers.ts'
import { compare, peerContender, perSecond, signKey } from '../load/throughput.ts'
import { readReports } from '../reports.ts'
import { makeScratchFolder, removeFolder } from '../scratch.ts'
import { measureCommands } from './commands.ts'
import { type FullStore, type StoreOptions, withFullStore } from './fill.ts'
import { measurePasted, measureTitles } from './search.ts'

const measures = {
  titles: measureTitles,
  pasted: measurePasted,
  commands: measureCommands,
  serve: measureServing,
}

export const scaleParts = Object.keys(measures) as (keyof typeof measures)[]

const roundSeconds = 3

export function measureScale(
  folder: string,
  { only = scaleParts, ...options }: StoreOptions & { only?: typeof scaleParts },
): Promise<void> {
  return withFullStore(readReports(folder), options, async (store) => {
    for (const part of only) await measures[part](folder, store)
  })
}

/** The empty store is always SQLite, so only SQLite is held to the ratio. */
async function measureServing(folder: string, { flags, databaseUrl }: FullStore): Promise<void> {
  const emptyHome = makeScratchFolder()
  const [empty, full] = await Promise.all([
    startPeer(signKey, ['--home', emptyHome]),
    startPeer(signKey, flags),
  ])
  try {
    const makePacket = packetMaker(readReports(folder), signKey)
    const [ofEmpty, ofFull] = await compare(
      [peerContender(empty), peerContender(full)],
      makePacket,
      roundSeconds,
    )
    report([
      { name: 'Empty SQLite store, packets a second', value: perSecond(ofEmpty) },
      { name: 'Full store, packets a second', value: perSecond(ofFull) },
      {
        name: 'Share of the empty store',
        value: perSecond(ofFull) / perSecond(ofEmpty),
        ...(databaseUrl ? {} : { atLeast: 0.7 }),
      },
      { name: 'Empty store, peak resident MB', value: residentMb(empty.pid).peak },
      { name: 'Full store, peak resident MB', value: residentMb(full.pid).peak, atMost: 250 },
    ])
  } finally {
    await Promise.all([empty.stop(), full.stop()])
    removeFolder(emptyHome)
  }
}
