import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { JsonObject } from '@a2a/core'
import { messagePath } from '@a2a/transport-http'
import { median, report } from '../figures.ts'
import { readReports } from '../reports.ts'
import { drive, httpRequest, type Rate } from './drive.ts'
import { packetMaker } from './packets.ts'
import { type Server, startBaseline, startPeer } from './servers.ts'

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

export const peerContender = (server: Server): Contender => ({
  server,
  request: asMessage,
  // The screen turns away a few of any real texts, and those are stored and signed too.
  isExpected: (reply) => /A2A-Decision: ey[\s\S]*("status":"isolated"|"reason":"content_policy)/.test(reply),
})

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
  options: { seconds: number; databaseUrl?: string },
): Promise<void> {
  const { seconds, databaseUrl } = options
  const home = mkdtempSync(join(tmpdir(), 'a2a-lab-'))
  const store = ['--home', home, ...(databaseUrl ? ['--database-url', databaseUrl] : [])]
  const [bare, sdk, peer] = await Promise.all([
    startBaseline('bare'),
    startBaseline('sdk'),
    startPeer(signKey, store),
  ])
  try {
    const contenders = [
      {
        server: bare,
        request: asMessage,
        isExpected: (reply: string) => reply.includes('"absorption"'),
        takesRepeats: true,
      },
      {
        server: sdk,
        request: asV1Call,
        isExpected: (reply: string) => reply.includes('"isolated"'),
        takesRepeats: true,
      },
      peerContender(peer),
    ]
    const [ofBare, ofSdk, ofPeer = []] = await compare(
      contenders,
      packetMaker(readReports(folder), signKey),
      seconds,
    )
    const target = (atLeast: number) => (databaseUrl ? {} : { atLeast })
    report([
      { name: 'Bare node:http echo, a second', value: perSecond(ofBare) },
      { name: '@a2a-js/sdk server, a second', value: perSecond(ofSdk) },
      { name: 'a2a serve, a second', value: perSecond(ofPeer) },
      { name: 'a2a serve, p99 ms', value: median(ofPeer.map(({ p99Ms }) => p99Ms)) },
      { name: 'Share of the bare echo', value: perSecond(ofPeer) / perSecond(ofBare), ...target(0.2) },
      { name: 'Times the SDK server', value: perSecond(ofPeer) / perSecond(ofSdk), ...target(1) },
    ])
  } finally {
    await Promise.all([bare, sdk, peer].map((server) => server.stop()))
    rmSync(home, { recursive: true, force: true })
  }
}

function asV1Call(packet: JsonObject): Buffer {
  const message = { messageId: packet.id, role: 'ROLE_USER', parts: [{ data: packet }] }
  const call = { jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } }
  return httpRequest('/', JSON.stringify(call), 'A2A-Version: 1.0\r\n')
}
