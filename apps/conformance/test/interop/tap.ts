import { once } from 'node:events'
import { type AddressInfo, connect, createServer } from 'node:net'
import { onTestFinished } from 'vitest'

/** Passes bytes unchanged between a client and the receiver at `url`, and keeps a copy, for one test. */
export async function tap(url: string) {
  const up: Buffer[] = []
  const down: Buffer[] = []
  const server = createServer({ allowHalfOpen: true }, (client) => {
    const peer = connect({ host: '127.0.0.1', port: Number(new URL(url).port), allowHalfOpen: true })
    client.on('data', (chunk) => up.push(chunk)).on('error', () => peer.destroy())
    peer.on('data', (chunk) => down.push(chunk)).on('error', () => client.destroy())
    client.pipe(peer).pipe(client)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    request: () => afterHead(up),
    reply: () => afterHead(down),
  }
}

function afterHead(chunks: Buffer[]): string {
  const text = Buffer.concat(chunks).toString()
  return text.slice(text.indexOf('\r\n\r\n') + 4)
}
