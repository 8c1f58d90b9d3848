import { median, report } from '../figures.ts'
import { drive } from '../load/drive.ts'
import { packetMaker } from '../load/packets.ts'
import { startPeer } from '../load/servers.ts'
import { peerContender, signKey } from '../load/throughput.ts'
import { type Report, readReports } from '../reports.ts'
import { type FullStore, withFullStore } from './fill.ts'
import { runCli } from './run-cli.ts'

const rounds = 3

/** This is the sender of all that is signed with the peer's HMAC key. */
const sender = 'shared-key'

/** Times everyday commands on the full store and on the reports alone. A table scan shows as a large ratio. */
export function measureCommands(folder: string, full: FullStore): Promise<void> {
  const reports = readReports(folder)
  return withFullStore(reports, { lessons: 0 }, async (small) => {
    report([{ name: 'audit checkpoint, catching up, seconds', value: timeCli(full, 'audit checkpoint') }])
    async function compare(name: string, time: (store: FullStore) => Promise<number> | number) {
      const ratios = []
      for (let round = 0; round < rounds; round++) ratios.push((await time(full)) / (await time(small)))
      report([{ name: `${name}, times as long`, value: median(ratios), atMost: 2 }])
    }

    await compare('serve, to its first answer', (store) => timeFirstAnswer(store, reports))
    for (const command of [
      'list --limit 20',
      'list --limit 20 --status superseded',
      'list --limit 20 --status expired',
      `show ${reports[0]?.id}`,
      `rollback --peer ${sender}`,
      'audit query --limit 20 --newest',
      `audit query --limit 1 --peer ${sender}`,
      'audit query --limit 20 --outcome lapsed',
      'audit checkpoint',
    ])
      await compare(command.replace(/ --limit \d+/, ''), (store) => timeCli(store, command))
  })
}

const timeCli = ({ flags }: FullStore, command: string): number =>
  runCli([...command.split(' '), ...flags]).seconds

async function timeFirstAnswer({ flags }: FullStore, reports: Report[]): Promise<number> {
  const packets = [packetMaker(reports, signKey)()]
  const startedAt = performance.now()
  const { server, request, isExpected } = peerContender(await startPeer(signKey, flags))
  const requests = packets.map(request)
  try {
    await drive({ port: server.port, next: () => requests.pop(), seconds: 60, connections: 1, isExpected })
    return (performance.now() - startedAt) / 1000
  } finally {
    await server.stop()
  }
}
