import { A2AError, type JsonObject } from '@a2a/core'
import { createClient, isLoopbackHost, listen } from '@a2a/transport-http'
import { openHomeStore } from './home.ts'
import { learn } from './lessons/learn.ts'
import { eachLesson, showLesson } from './lessons/lookup.ts'
import { recall } from './lessons/recall.ts'
import { approve, reject, rollback } from './lessons/review.ts'
import { type Logger, type PeerOptions, resolveSettings } from './options.ts'
import type { Parts } from './parts.ts'
import type { Peer } from './peer.ts'
import { createReceiver } from './receive/receiver.ts'
import { type SendOptions, sendLesson, sendMessage } from './send.ts'
import { requestTrial } from './trials/schedule.ts'
import { TrialWorker } from './trials/worker.ts'

const silent: Logger = { debug() {}, info() {}, warn() {}, error() {} }

export async function createPeer(options: PeerOptions = {}): Promise<Peer> {
  const settings = resolveSettings(options)
  const client = createClient(options.client)
  const store = options.store ?? (await openHomeStore(options.home))
  const parts: Parts = { store, settings, log: options.logger ?? silent, now: options.now ?? Date.now }
  const worker = settings.evaluator && new TrialWorker(parts, settings.evaluator)
  const receiver = createReceiver(parts, worker)
  const servers: { close(): Promise<void> }[] = []
  let closing: Promise<void> | undefined

  async function close(): Promise<void> {
    // Stopping the worker is what lets the replies that wait for a trial go out.
    await Promise.all([worker?.stop(), client.close(), ...servers.map((server) => server.close())])
    if (options.store === undefined) await store.close()
  }

  return {
    ...receiver,
    learn: (lesson) => learn(parts, lesson),
    recall: (filter) => recall(store, filter),
    send: (lesson, target) => sendLesson(parts, client, lesson, target),
    sendMessage: ((message: JsonObject, target: SendOptions) =>
      sendMessage(parts, client, message, target)) as Peer['sendMessage'],

    async listen({ allowAnonymous, ...address } = {}) {
      if (
        address.host !== undefined &&
        !isLoopbackHost(address.host) &&
        !settings.signKey &&
        !allowAnonymous
      ) {
        const message = `${address.host} can be reached from other machines: set a signing key, or allow anonymous senders`
        throw new A2AError('unprotected_address', message)
      }
      const server = await listen(receiver, {
        ...address,
        onError: (err) => parts.log.error({ err }, 'request failed'),
      })
      servers.push(server)
      return { url: server.url, port: server.port }
    },

    async list(filter) {
      const lessons = []
      for await (const lesson of eachLesson(store, filter)) lessons.push(lesson)
      return lessons
    },
    lessons: (filter) => eachLesson(store, filter),
    show: (id) => showLesson(store, id),

    approve: (id, review) => approve(parts, id, review),
    reject: (id, review) => reject(parts, id, review),
    rollback: (id, review) => rollback(parts, id, review),
    async trial(id) {
      const queued = await requestTrial(parts, id)
      return (await worker?.decisionOn(queued, Number.POSITIVE_INFINITY)) ?? queued
    },

    close() {
      closing ??= close()
      return closing
    },
  }
}
