import { type ServerResponse, STATUS_CODES } from 'node:http'
import { type Answer, headersOf } from './answer.ts'

export function sendAnswer(response: ServerResponse, answer: Answer): void {
  response.writeHead(answer.status, headersOf(answer)).end(answer.body)
}

/** The last response of a connection, ready for the socket. */
export function lastAnswerText(answer: Answer, method?: string): string {
  const headers = { ...headersOf(answer), Date: new Date().toUTCString(), Connection: 'close' }
  return [
    `HTTP/1.1 ${answer.status} ${STATUS_CODES[answer.status]}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    '',
    method === 'HEAD' ? '' : answer.body,
  ].join('\r\n')
}
