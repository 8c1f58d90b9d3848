import type { Deny } from '@a2a/authority'
import { ProtocolError, type Result } from '@modelcontextprotocol/server'
import { metaKeys } from './meta.ts'

export type ResultMeta = { record: string | undefined; granted?: string | undefined }

const metaOf = ({ record, granted }: ResultMeta) => ({
  ...(record !== undefined && { [metaKeys.record]: record }),
  ...(granted !== undefined && { [metaKeys.granted]: granted }),
})

export function withMeta(result: Result, notes: ResultMeta): Result {
  const _meta = { ...result._meta, ...metaOf(notes) }
  return Object.keys(_meta).length > 0 ? { ...result, _meta } : result
}

/** An allowed call can still fail, as with an unknown tool. The caller keeps its record all the same. */
export function errorWithMeta(error: unknown, notes: ResultMeta): unknown {
  const _meta = metaOf(notes)
  if (!(error instanceof ProtocolError) || Object.keys(_meta).length === 0) return error
  const { code, message, data = {} } = error
  if (typeof data !== 'object' || Array.isArray(data)) return error
  const own = (data as Result | null)?._meta
  return new ProtocolError(code, message, { ...data, _meta: { ...own, ..._meta } })
}

/** This code lies outside the range that JSON-RPC reserves. */
const refusedCode = 4030

const refusalMeta = (deny: Deny) => ({
  [metaKeys.refusal]: {
    code: deny.code,
    detail: deny.detail,
    ...('missing' in deny && { missing: deny.missing }),
  },
})

/** Methods other than `tools/call` refuse with an error, because their results have no room for a refusal. */
export const refusalError = (deny: Deny): ProtocolError =>
  new ProtocolError(refusedCode, `${deny.code}: ${deny.detail}`, { _meta: refusalMeta(deny) })

/** The refusal is a tool error, not a protocol error, so that the model reads it too. */
export const refusalResult = (deny: Deny): Result => ({
  isError: true,
  content: [{ type: 'text', text: `${deny.code}: ${deny.detail}` }],
  _meta: refusalMeta(deny),
})
