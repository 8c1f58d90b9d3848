import type { IncomingMessage } from 'node:http'
import type { Refusal } from '@a2a/core'
import { messagePath } from '../paths.ts'
import type { Answer } from './answer.ts'
import { checkLength } from './body.ts'
import type { Responder } from './responder.ts'

export type Handler = (body: Uint8Array) => Promise<Answer>

/** Decides from the head of a request alone: who gets its body, or the answer that turns it away. */
export type Router = (request: IncomingMessage) => Handler | Answer

const notFound: Answer = {
  status: 404,
  body: JSON.stringify({ error: `not found: messages go to POST ${messagePath}` }),
}

const onlyPost: Answer = {
  status: 405,
  body: JSON.stringify({ error: 'method not allowed: use POST' }),
  headers: { Allow: 'POST' },
}

const foreignOrigin: Refusal = {
  code: 'forbidden_origin',
  detail: 'requests from a web page of another origin are refused',
}

export function createRouter(responder: Responder, ownOrigin: string): Router {
  return (request) => {
    // Not compared with the Host header, which a page that rebinds its DNS name controls as well.
    const { origin } = request.headers
    if (origin !== undefined && origin !== ownOrigin) return responder.refuse(foreignOrigin)
    if (request.url !== messagePath) return notFound
    if (request.method !== 'POST') return onlyPost
    const refusal = checkLength(request)
    return refusal ? responder.refuse(refusal) : responder.receive
  }
}
