import { STATUS_CODES } from 'node:http'
import { type Answer, headersOf } from './answer.ts'

/** Serialises the last response of a connection for the raw socket. */
export function lastAnswerText(answer: Answer, method?: string): string {
  const headers = { ...headersOf(answer), Date: new Date().toUTCString(), Connection: 'close' }
  return [
    `HTTP/1.1 ${answer.status} ${STATUS_CODES[answer.status]}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    '',
    method === 'HEAD' ? '' : answer.body,
  ].join('\r\n')
}
