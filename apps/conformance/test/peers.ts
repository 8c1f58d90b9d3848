import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

export const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url))

/** A command template that runs a script with this Node. */
export const nodeCommand = (script: string, args: string) =>
  `'${process.execPath}' '${pathOf(script)}' ${args}`

export const a2a = (args: string) => nodeCommand('../../reference-peer/bin/a2a.js', args)

export const referencePeer = a2a('serve --ephemeral --port {port}')
export const secondPeer = nodeCommand('../../second-impl/bin/a2a-second.js', 'serve --port {port}')
export const oddPeer = (mode: string, log = '') =>
  nodeCommand('fixtures/odd-peer.js', `${mode} {port} '${log}'`)

export function startSuite(args: string[], env = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('A2A_'))
  const child = spawn(process.execPath, [pathOf('../bin/a2a-conformance.js'), ...args], {
    env: { ...Object.fromEntries(inherited), ...env },
  })
  const text = async (stream) => (await stream.setEncoding('utf8').toArray()).join('')
  const done = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
  )
  return { child, done }
}

export const suite = (args: string[], env = {}) => startSuite(args, env).done

export const idsWith = (status: string, report) =>
  report.cases.filter((outcome) => outcome.status === status).map(({ id }) => id)

export const failuresOf = (report) => report.cases.filter(({ status }) => status === 'failed')
