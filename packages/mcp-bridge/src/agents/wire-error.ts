import { ProtocolError } from '@modelcontextprotocol/server'

export function wireError(
  { code, reason }: { code: number; reason: string },
  message: string,
  data: Record<string, unknown> = {},
): ProtocolError {
  return new ProtocolError(code, message, { reason, ...data })
}
