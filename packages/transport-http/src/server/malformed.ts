import { errorCode, type Refusal } from '@a2a/core'
import { invalidLength } from './body.ts'

/** Returns the refusal for an error from Node's HTTP parser. Any other error means that the client has gone. */
export function refusalForMalformed(error: Error, maxHeaderBytes: number): Refusal | undefined {
  const code = errorCode(error)
  switch (code) {
    case 'HPE_INVALID_CONTENT_LENGTH':
    case 'HPE_UNEXPECTED_CONTENT_LENGTH':
    case 'HPE_INVALID_TRANSFER_ENCODING':
      return invalidLength
    case 'HPE_HEADER_OVERFLOW':
      return { code: 'bad_request', detail: `request headers exceed ${maxHeaderBytes} bytes` }
    case 'HPE_INVALID_EOF_STATE':
      return { code: 'bad_request', detail: 'the connection ended before the request was complete' }
    default:
      if (!code.startsWith('HPE_')) return undefined
      // The parser's reasons are fixed phrases that quote nothing from the request.
      return { code: 'bad_request', detail: `malformed HTTP: ${'reason' in error ? error.reason : code}` }
  }
}
