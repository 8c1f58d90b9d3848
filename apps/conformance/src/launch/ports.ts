import { randomInt } from 'node:crypto'
import { connect, createServer } from 'node:net'

// These ports lie below the range that systems give to outgoing connections, one of which could otherwise take
// the port while the peer is still starting.
const firstPort = 20_000
const lastPort = 32_767
let offset = randomInt(lastPort - firstPort)

function canListen(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer()
    server.once('error', () => resolve(false))
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)))
  })
}

/** Finds a loopback port that nothing listens on, and that this process has not just handed out. */
export async function freePort(): Promise<number> {
  for (let tries = 0; tries < 100; tries++) {
    const port = firstPort + (offset++ % (lastPort - firstPort))
    if (await canListen(port)) return port
  }
  throw new Error('found no free port on 127.0.0.1')
}

/** Connects, and closes without sending anything. */
export function acceptsConnections(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ port, host: '127.0.0.1', timeout: 1000 })
    const settle = (isOpen: boolean) => () => {
      socket.destroy()
      resolve(isOpen)
    }
    socket.on('connect', settle(true)).on('error', settle(false)).on('timeout', settle(false))
  })
}
