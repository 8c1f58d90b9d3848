import {
  abbreviate,
  errorMessage,
  isJsonNumber,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  maxNestingDepth,
  parseJson,
  type Receiver,
} from '@a2a/core'
import type { RouteReply, RouteRequest } from '@a2a/transport-http'
import {
  A2A_ERROR_CODE,
  A2AError as SdkError,
  toJsonRpcError,
  VersionNotSupportedError,
} from '@a2a-js/sdk/errors'
import { methods } from './methods.ts'

/** The request, `params`, `message`, `parts` and the part enclose the data. */
const envelopeDepth = 5

const failure = (id: JsonValue, error: JsonObject): RouteReply => ({ value: { jsonrpc: '2.0', id, error } })

/**
 * Stands in for the SDK's JSON-RPC handler, which reads numbers as doubles and answers -32602 where
 * JSON-RPC asks for -32700 or -32600.
 */
export async function answerCall(receiver: Receiver, http: RouteRequest): Promise<RouteReply> {
  let call: JsonValue
  try {
    call = parseJson(http.body, { maxDepth: maxNestingDepth + envelopeDepth })
  } catch (error) {
    return failure(null, {
      code: A2A_ERROR_CODE.PARSE_ERROR,
      message: `invalid json: ${errorMessage(error)}`,
    })
  }

  const invalid = (id: JsonValue, message: string) =>
    failure(id, { code: A2A_ERROR_CODE.INVALID_REQUEST, message })
  if (!isJsonObject(call)) return invalid(null, 'the request must be one JSON object')
  const { jsonrpc, id, method, params } = call
  if (!isId(id)) return invalid(null, 'the request needs a string or a number as its id')
  if (jsonrpc !== '2.0') return invalid(id, 'jsonrpc must be "2.0"')
  if (typeof method !== 'string') return invalid(id, 'method must be a string')

  try {
    requireVersion(versionIn(http))
    const run = methods.get(method)
    if (run === undefined) {
      const message = `there is no method '${abbreviate(method)}'`
      return failure(id, { code: A2A_ERROR_CODE.METHOD_NOT_FOUND, message })
    }
    const { result, headers } = await run({ receiver, params, http })
    return { value: { jsonrpc: '2.0', id, result }, headers }
  } catch (error) {
    // Anything else is a failure of our own, which the server logs and keeps from the caller.
    if (!(error instanceof SdkError)) throw error
    return failure(id, toJsonRpcError(error) as JsonObject)
  }
}

function isId(id: JsonValue | undefined): id is JsonValue {
  return id === null || typeof id === 'string' || (isJsonNumber(id) && Number.isFinite(Number(id)))
}

/** A client may send it as a query parameter instead of a header (A2A 1.0, section 3.6.1). */
function versionIn({ headers, query }: RouteRequest): string | undefined {
  const name = 'a2a-version'
  return headers[name] || Array.from(query ?? []).find(([key]) => key.toLowerCase() === name)?.[1]
}

/** The patch number does not affect which version is spoken. */
function requireVersion(version: string | undefined): void {
  if (/^1\.0(?:\.\d+)?$/.test(version ?? '')) return
  const asked = version ? `is '${abbreviate(version)}'` : 'is missing, which means 0.3'
  throw new VersionNotSupportedError(`A2A-Version ${asked}; this agent speaks 1.0`)
}
