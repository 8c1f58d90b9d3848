import { decided, httpStatus, rejectedWithColon } from '../../client/expectations.ts'
import { pythonJson } from '../../json/write.ts'
import { type Case, forEachOf } from '../case.ts'
import { idOf, maxBodyBytes, packet } from '../messages.ts'

const tooLarge = rejectedWithColon('payload_too_large')

const badLengths: [name: string, length: string | undefined, requirement: string][] = [
  ['one-over', String(maxBodyBytes + 1), 'HTTP-5'],
  ['far-over', '52428800', 'HTTP-5'],
  ['absent', undefined, 'HTTP-4'],
  ['letters', 'abc', 'HTTP-4'],
  ['negative', '-1', 'HTTP-4'],
  ['fraction', '1.5', 'HTTP-4'],
  ['empty', '', 'HTTP-4'],
]

export const httpCases: Case[] = [
  ...badLengths.map<Case>(([name, length, requirement], index) => ({
    id: `length/${name}`,
    title: `answers 413 at once to ${length === undefined ? 'no Content-Length' : `a Content-Length of "${length}"`}`,
    cites: [requirement, 'HTTP-10', 'REF-1', 'RES-14'],
    upstream: 16 + index,
    run: (peer) => peer.request({ headers: { 'Content-Length': length } }, tooLarge),
  })),
  {
    id: 'length/at-limit',
    title: 'takes a body of exactly 1,048,576 bytes',
    cites: ['HTTP-5'],
    upstream: 23,
    run(peer) {
      const message = peer.seal(packet())
      return peer.request({ body: pythonJson(message).padEnd(maxBodyBytes) }, decided, { ref: idOf(message) })
    },
  },
  {
    id: 'length/other-notations',
    title: 'answers 413 to lengths that only a lenient number parser reads',
    cites: ['HTTP-4', 'HTTP-5', 'RES-14'],
    run: forEachOf(['+2', '0x2', '2e0', '1_0', '2, 2', '\u0662', '9'.repeat(30)], (peer, length) =>
      peer.request({ headers: { 'Content-Length': length } }, tooLarge),
    ),
  },
  {
    id: 'length/chunked',
    title: 'answers 413 to a chunked upload',
    cites: ['HTTP-4', 'RES-14'],
    run: (peer) =>
      peer.request({ headers: { 'Content-Length': undefined, 'Transfer-Encoding': 'chunked' } }, tooLarge),
  },
  {
    id: 'length/closes',
    title: 'closes the connection after a 413',
    cites: ['HTTP-10', 'RES-14'],
    run: (peer) =>
      peer.request({ headers: { 'Content-Length': String(maxBodyBytes + 1) } }, tooLarge, {
        awaitsClose: true,
      }),
  },
  {
    id: 'http/other-targets',
    title: 'answers 404 everywhere but at the message path',
    cites: ['HTTP-2'],
    async run(peer) {
      const path = peer.messagePath
      for (const target of [`${path}/`, `${path}?x=1`, `${path}s`, path.replace(/message$/, 'MESSAGE')]) {
        await peer.request({ target, body: pythonJson(peer.seal(packet())) }, httpStatus(404))
      }
    },
  },
  {
    id: 'order/path-length-json',
    title: 'checks the path, then the length, then the JSON',
    cites: ['ORD-1', 'RES-14'],
    async run(peer) {
      const target = `${peer.messagePath}/elsewhere`
      await peer.request({ target, headers: { 'Content-Length': undefined } }, httpStatus(404))
      await peer.request({ target, body: '{' }, httpStatus(404))
      await peer.request({ headers: { 'Content-Length': String(maxBodyBytes + 1) }, body: '!' }, tooLarge)
    },
  },
]
