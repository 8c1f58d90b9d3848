// A bridge whose peer has the jobs that the conformance runner's tasks scenarios call. It prints its URL.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { createPeer } from '@a2a/peer'
import { z } from 'zod'
import { createBridge, serveOverHttp } from '../dist/index.js'

const peer = await createPeer({
  jobs: {
    slow_compute: ({ args, signal }) => sleep(1000 * (args.seconds ?? 0), 'done', { signal }),
    failing_job: () => Promise.reject(new Error('it fails on purpose')),
    // It lapses, which is what makes a task `failed`.
    protocol_error_job: () => new Promise(() => {}),
  },
})
const bridge = createBridge({ peer, jobs: { protocol_error_job: { withinMs: 200 } } })

function withGreeting() {
  const mcp = bridge()
  const config = { description: 'Greets', inputSchema: z.object({ name: z.string() }) }
  mcp.registerTool('greet', config, ({ name }) => ({ content: [{ type: 'text', text: `Hello, ${name}!` }] }))
  return mcp
}

const server = await serveOverHttp(withGreeting, { port: 0 })
console.log(server.url)
await once(process, 'SIGTERM')
await server.close()
await peer.close()
