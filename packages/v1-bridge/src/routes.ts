import type { Receiver } from '@a2a/core'
import type { Route } from '@a2a/transport-http'
import { agentCard, cardPath, rpcPath, rpcUrl } from './card.ts'
import { answerCall } from './json-rpc.ts'

export type V1Options = {
  /** Others call this base URL, if a proxy stands in between. Without it, the card names the host that was asked. */
  publicUrl?: string
  /** Makes the card name an HTTPS address, even if it is asked for over plain HTTP. */
  isTls?: boolean
  /** The card shows this name and version. */
  name?: string
  version?: string
}

const hostPattern = /^(?:[\w.~-]+|\[[\da-f:.]+\])(?::\d+)?$/i

/**
 * Returns the routes for the agent card and the JSON-RPC endpoint. Only `receiver` decides who is accepted.
 *
 * @throws A2AError `invalid_url`.
 */
export function v1Routes(receiver: Receiver, options: V1Options = {}): Route[] {
  const { publicUrl, name = 'ai-oriented-a2a', version = '0.0.0' } = options
  const publicRpcUrl = publicUrl === undefined ? undefined : rpcUrl(publicUrl)

  // The address that we listen on would not do: 0.0.0.0 leads nowhere, and a certificate is for a name.
  function rpcUrlAt(host = '', isTls = false): string | undefined {
    const baseUrl = `${isTls ? 'https' : 'http'}://${host}`
    return hostPattern.test(host) && URL.canParse(baseUrl) ? rpcUrl(baseUrl) : undefined
  }

  const showCard: Route['handle'] = async ({ headers, isTls }) => {
    const url = publicRpcUrl ?? rpcUrlAt(headers.host, options.isTls || isTls)
    if (url === undefined)
      return { refusal: { code: 'bad_request', detail: 'the Host header names no host' } }
    return { value: agentCard(url, name, version) }
  }

  return [
    { method: 'GET', path: cardPath, handle: showCard },
    { method: 'POST', path: rpcPath, handle: (request) => answerCall(receiver, request) },
  ]
}
