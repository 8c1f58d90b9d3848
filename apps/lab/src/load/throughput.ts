import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { JsonObject } from '@a2a/core'
import { messagePath } from '@a2a/transport-http'
import { median, report } from '../figures.ts'
import { readReports } from '../reports.ts'
import { drive, httpRequest, type Rate } from './drive.ts'
import { packetMaker } from './packets.ts'
import { a2aBin, type Server, startBaseline, startPeer } from './servers.ts'

export const signKey = 'benchmark'
const rounds = 5

/** Describes how to put load on one kind of server. */
export type Contender = {
  server: Server
  request(packet: JsonObject): Buffer
  isExpected(reply: string): boolean
  /** Only a server that stores nothing may be sent a request twice. */
  takesRepeats?: boolean
}

const asMessage = (packet: JsonObject) => httpRequest(messagePath, JSON.stringify(packet))

export function peerContender(server: Server, status = 'isolated'): Contender {
  // The screen turns away or holds a few of any real texts, and those are stored and signed too.
  const expected = new RegExp(
    `A2A-Decision: ey[^]*("status":"${status}"|"reason":"(isolated: )?content_policy)`,
  )
  return { server, request: asMessage, isExpected: (reply) => expected.test(reply) }
}

/** Its sender is a peer with a key of its own and the trust `absorb`, so each lesson becomes active and is indexed. */
function startTrustingPeer(home: string): Promise<Server> {
  const sender = ['sender', '--sign-key', signKey, '--trust', 'absorb']
  execFileSync(process.execPath, [a2aBin, 'peers', 'add', ...sender, '--home', home], { stdio: 'ignore' })
  return startPeer('a key that nobody uses', ['--home', home])
}

/** The requests are made beforehand, so that making them costs no server anything. */
export async function measure(
  contender: Contender,
  makePacket: () => JsonObject,
  seconds: number,
): Promise<Rate> {
  const { server, request, isExpected, takesRepeats } = contender
  const requests = Array.from({ length: takesRepeats ? 5000 : 15_000 * seconds }, () => request(makePacket()))
  let sent = 0
  const next = () => requests[takesRepeats ? sent++ % requests.length : sent++]
  return drive({ port: server.port, next, seconds, isExpected })
}

/** Runs one warm-up round and then interleaved rounds, so that other load on the machine slows all servers alike. */
export async function compare(
  contenders: Contender[],
  makePacket: () => JsonObject,
  seconds: number,
): Promise<Rate[][]> {
  const rates: Rate[][] = contenders.map(() => [])
  for (let round = 0; round <= rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const rate = await measure(contender, makePacket, seconds)
      if (round > 0) rates[index]?.push(rate)
    }
  }
  return rates
}

export const perSecond = (rates: Rate[] = []): number => median(rates.map((rate) => rate.perSecond))

export async function measureThroughput(
  folder: string,
  { seconds, databaseUrl, against }: { seconds: number; databaseUrl?: string; against?: string },
): Promise<void> {
  const homes = mkdtempSync(join(tmpdir(), 'a2a-lab-'))
  const store = ['--home', join(homes, 'isolating'), ...(databaseUrl ? ['--database-url', databaseUrl] : [])]
  const baseline = (server: Server, request: Contender['request'], word: string): Contender => ({
    server,
    request,
    isExpected: (reply) => reply.includes(word),
    takesRepeats: true,
  })
  const contenders: Contender[] = []
  try {
    contenders.push(baseline(await startBaseline('bare'), asMessage, '"absorption"'))
    contenders.push(baseline(await startBaseline('sdk'), asV1Call, '"isolated"'))
    contenders.push(peerContender(await startPeer(signKey, store)))
    contenders.push(peerContender(await startTrustingPeer(join(homes, 'trusting')), 'absorbed'))
    if (against)
      contenders.push(peerContender(await startPeer(signKey, ['--home', join(homes, 'other')], against)))

    const rates = await compare(contenders, packetMaker(readReports(folder), signKey), seconds)
    const [bare = 0, sdk = 0, isolated = 0, absorbed = 0, other] = rates.map(perSecond)
    const target = (atLeast: number) => (databaseUrl ? {} : { atLeast })
    report([
      { name: 'Bare node:http echo, a second', value: bare },
      { name: '@a2a-js/sdk server, a second', value: sdk },
      { name: 'a2a serve, isolated a second', value: isolated },
      { name: 'a2a serve, p99 ms', value: median(rates[2]?.map(({ p99Ms }) => p99Ms) ?? []) },
      { name: 'On SQLite, absorbed and indexed a second', value: absorbed },
      { name: 'Share of the bare echo', value: isolated / bare, ...target(0.2) },
      { name: 'Times the SDK server', value: isolated / sdk, ...target(1) },
      ...(other === undefined
        ? []
        : [
            { name: 'The other build, isolated a second', value: other },
            { name: 'Times the other build', value: isolated / other },
          ]),
    ])
  } finally {
    await Promise.all(contenders.map(({ server }) => server.stop()))
    rmSync(homes, { recursive: true, force: true })
  }
}

function asV1Call(packet: JsonObject): Buffer {
  const message = { messageId: packet.id, role: 'ROLE_USER', parts: [{ data: packet }] }
  const call = { jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } }
  return httpRequest('/', JSON.stringify(call), 'A2A-Version: 1.0\r\n')
}
