import { importAbout } from './network-harness.ts'

export async function shareMany(peer, count, topic = 'part') {
  const lessons = await Promise.all(
    Array.from({ length: count }, (_, n) => importAbout(peer, `${topic} ${n}`)),
  )
  await peer.share(lessons.map(({ id }) => id))
  return lessons
}

/** Lists the requests that carried items of an outbox, by the last part of their path. */
export const routesCalled = ({ requests }) =>
  requests
    .map(({ url }) => url.split('/').at(-1))
    .filter((route) => ['push', 'message', 'notice'].includes(route))
