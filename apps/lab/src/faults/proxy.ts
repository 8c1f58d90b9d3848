import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'

export type CuttingProxy = {
  port: number
  /** Resets every open connection. */
  cut(): void
  /** Lets the next COMMIT through and cuts off its answer, so that its sender cannot know that it took effect. */
  cutAfterCommit(): Promise<void>
  close(): void
}

/** Relays to a port on loopback. */
export async function startProxy(targetPort: number): Promise<CuttingProxy> {
  const clients = new Set<Socket>()
  let onCommit: (() => void) | undefined

  const server = createServer({ noDelay: true }, (client) => {
    const target = connect({ port: targetPort, host: '127.0.0.1', noDelay: true })
    let onAnswer: (() => void) | undefined
    clients.add(client)
    for (const socket of [client, target]) socket.on('error', () => {})
    target.on('close', () => client.end())
    client.on('close', () => {
      clients.delete(client)
      target.end()
      onAnswer?.()
    })
    client.on('data', (bytes) => {
      if (onCommit && bytes.includes('COMMIT\0')) [onAnswer, onCommit] = [onCommit, undefined]
      target.write(bytes)
    })
    target.on('data', (bytes) => (onAnswer ? client.destroy() : client.write(bytes)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  function cut(): void {
    for (const client of clients) client.resetAndDestroy()
  }

  return {
    port: (server.address() as AddressInfo).port,
    cut,
    cutAfterCommit: () =>
      new Promise((resolve) => {
        onCommit = resolve
      }),
    close() {
      server.close()
      cut()
    },
  }
}
