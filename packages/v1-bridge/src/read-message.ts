import { abbreviate, isJsonObject, type JsonObject, type JsonValue } from '@a2a/core'
import { Message, Role } from '@a2a-js/sdk'
import { ContentTypeNotSupportedError, RequestMalformedError, TaskNotFoundError } from '@a2a-js/sdk/errors'
import { mediaType } from './card.ts'

/**
 * Reads the single data part of a SendMessage call, and keeps the spelling of its numbers.
 *
 * @throws the SDK's error for the fault.
 */
export function readMessage(params: JsonValue | undefined): { data: JsonValue; contextId: string } {
  const wire = isJsonObject(params) ? params.message : undefined
  if (!isJsonObject(wire)) throw new RequestMalformedError('params.message must be an object')
  const parts = Array.isArray(wire.parts) ? wire.parts : []
  const [part] = parts
  if (parts.length !== 1 || !isJsonObject(part)) {
    const found = parts.length === 1 ? 'a part that is no object' : `${parts.length} parts`
    throw new RequestMalformedError(`the message must hold exactly one data part, and holds ${found}`)
  }

  const { messageId, role, taskId, contextId, parts: [decoded] = [] } = decode(wire)
  if (!messageId) throw new RequestMalformedError('the message needs a messageId')
  if (role !== Role.ROLE_USER) throw new RequestMalformedError("the message's role must be ROLE_USER")
  if (taskId) throw new TaskNotFoundError('this agent makes no tasks; leave out taskId')

  if (decoded?.content === undefined) throw new RequestMalformedError('the part holds no data')
  const kind = decoded.content.$case
  if (kind !== 'data' || part.data === undefined)
    throw new ContentTypeNotSupportedError(`this agent reads a data part, and got a ${kind} part`)
  if (!/^(?:application\/json\s*(?:;|$)|$)/i.test(decoded.mediaType))
    throw new ContentTypeNotSupportedError(`the part is '${abbreviate(decoded.mediaType)}', not ${mediaType}`)
  return { data: part.data, contextId }
}

function decode(wire: JsonObject): Message {
  try {
    return Message.fromJSON(wire)
  } catch (cause) {
    throw new RequestMalformedError({ message: 'a field of the message has the wrong type', cause })
  }
}
