import { hash, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { A2AError } from '@a2a/core'
import { isLocalRequest, isLoopbackHost } from '@a2a/transport-http'
import { localhostOriginValidation } from '@modelcontextprotocol/node'

export const mcpPath = '/mcp'

/** Returns true if the request may proceed. Otherwise the guard has already answered it. */
export type Guard = (request: IncomingMessage, response: ServerResponse) => boolean

/**
 * Returns the checks for a server at `hostname`, which is written as in a URL.
 *
 * @throws A2AError `invalid_option` if that would leave the tools open to other machines.
 */
export function guardsFor(hostname: string, token: string | undefined): Guard[] {
  // A token does the Host check's job, and lets a proxy stand in front under any name.
  if (token !== undefined) return [localhostOriginValidation(), bearerGuard(token), pathGuard]
  if (isLoopbackHost(hostname)) return [localhostOriginValidation(), localGuard, pathGuard]
  throw new A2AError('invalid_option', `listening on ${hostname}, beyond loopback, needs a token`)
}

function bearerGuard(token: string): Guard {
  if (!/^[!-~]+$/.test(token))
    throw new A2AError('invalid_option', 'the token must be printable ASCII, with no spaces, and not empty')
  // Digests are equal in length, so the comparison does not give away the token's.
  const digest = (text: string): Buffer => hash('sha256', text, 'buffer')
  const expected = digest(token)
  return (request, response) => {
    const [, given = ''] = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '') ?? []
    if (timingSafeEqual(digest(given), expected)) return true
    response.setHeader('WWW-Authenticate', given ? 'Bearer error="invalid_token"' : 'Bearer')
    return refuse(response, 401, "send this server's token as Authorization: Bearer TOKEN")
  }
}

const localGuard: Guard = (request, response) =>
  isLocalRequest(request) ||
  refuse(response, 403, 'without a token, this server hears only programs on its machine, and no proxy')

const pathGuard: Guard = ({ url = '' }, response) =>
  url.replace(/\/?(\?.*)?$/, '') === mcpPath || refuse(response, 404, `MCP is served at ${mcpPath}`)

/** Refuses in the same format as the SDK's own guards. */
function refuse(response: ServerResponse, status: number, message: string): false {
  response.writeHead(status, { 'Content-Type': 'application/json' })
  response.end(JSON.stringify({ jsonrpc: '2.0', error: { code: -32000, message }, id: null }))
  return false
}
