// This program runs one operator as a process of its own: operator-process.js NAME FOLDER FARE
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createPeer, type Peer } from '@a2a/peer'
import { jobsOf, type OperatorName, type ProgressEvent } from './operators.ts'

const [name, folder, fare] = process.argv.slice(2) as [OperatorName, string, string]
const read = (file: string) => readFileSync(join(folder, file), 'utf8')
const urlOf = (other: OperatorName) => read(`${other}.url`)
const announce = (news: ProgressEvent) => process.send?.(news)

const peer: Peer = await createPeer({
  home: join(folder, name),
  trustedRoots: [name === 'user' ? 'self' : JSON.parse(read('user.jwks.json'))],
  jobs: jobsOf(name, { peer: () => peer, urlOf, fare: Number(fare), announce }),
  logger: { debug() {}, info() {}, warn: complain, error: complain },
})

function complain({ err }: { err?: unknown }, message: string): void {
  console.error(`${name}: ${message}: ${err}`)
}

// The one message that an operator gets is the user's: start the work under this grant.
process.once('message', async (grant: string) => {
  const order = { action: 'plan', args: { to: 'Lisbon' }, grant, delegate: true } as const
  const { reason } = await peer.jobs.request(urlOf('assistant'), order)
  if (reason !== undefined) throw new Error(reason)
})
process.once('disconnect', () => peer.close())

writeFileSync(join(folder, `${name}.url`), (await peer.listen({ port: 0 })).url)
announce('listening')
if (!process.connected) await peer.close()
