import { setTimeout as sleep } from 'node:timers/promises'
import { anyResult, notRejectedWith, rejected, result } from '../../client/expectations.ts'
import type { Json } from '../../json/value.ts'
import { noOccasion } from '../../skip.ts'
import type { Case } from '../case.ts'
import { newLesson } from '../messages.ts'

// This is long enough for a quick trial to end on a busy machine.
const isolationSeconds = 5

const until = (expires_at: Json) => newLesson({ expiry: { expires_at } })
const notExpired = notRejectedWith('expired')

export const staleCases: Case[] = [
  {
    id: 'stale/expired',
    title: 'says "expired" if it rejects a packet for a date that has passed',
    cites: ['EXT-STALE-1'],
    async run(peer) {
      const fresh = await peer.send(until('2999-01-01T00:00:00Z'), notExpired, 'a date to come')
      // A peer may adopt the other extensions without this one, and only a rejection shows that it has this one.
      const lapsed = until('2001-01-01T00:00:00Z')
      const { result: got } = await peer.send(lapsed, anyResult, 'a date that has passed')
      const isForDate =
        fresh.result?.status !== 'rejected' && got?.status === 'rejected' && got.prefix !== 'trial_failed'
      if (got?.prefix !== 'expired' && !isForDate) throw noOccasion('it did not act on "expires_at"')
      await peer.send(lapsed, rejected('expired'), 'a date that has passed, again')

      for (const past of [978_307_200, '2001-01-01', '2001-01-01T02:00:00.000+02:00'])
        await peer.send(until(past), rejected('expired'), 'another form of that date')
      for (const expiry of [{ ttl: 0 }, { ttl: '0w' }, { condition: 'after_0s' }])
        await peer.send(newLesson({ expiry }), rejected('expired'), 'a duration of nothing')
      for (const unreadable of ['2001-02-30', '978307200', 'January 2001'])
        await peer.send(until(unreadable), notExpired, 'a value that is no time')
    },
  },
  {
    id: 'stale/isolation-limit',
    title: 'keeps an absorbed packet past the time that limits its isolation',
    cites: ['EXT-STALE-2'],
    isSlow: true,
    async run(peer) {
      const lesson = newLesson({ expiry: { condition: `after_local_absorption_or_${isolationSeconds}s` } })
      const first = await peer.send(lesson, anyResult, 'first')
      if (first.result?.status !== 'absorbed') throw noOccasion('it did not absorb')
      await sleep((isolationSeconds + 1) * 1000)
      await peer.send(
        lesson,
        result('still absorbed', ({ status }) => status === 'absorbed'),
        'after that time',
      )
    },
  },
  {
    id: 'stale/superseded',
    title: "retires a packet once it absorbs the same author's successor",
    cites: ['EXT-STALE-3'],
    needs: { key: true },
    async run(peer) {
      const older = newLesson()
      for (const lesson of [older, newLesson({}, { supersedes: older.id })]) {
        const got = await peer.send(lesson, anyResult)
        if (got.result?.status !== 'absorbed') throw noOccasion('it did not absorb both')
      }
      await peer.send(older, rejected('superseded'), 'the older packet again')
    },
  },
  {
    id: 'stale/anonymous-successor',
    title: 'lets no anonymous packet supersede another',
    cites: ['EXT-STALE-5'],
    needs: { key: false },
    async run(peer) {
      const older = newLesson()
      const notSuperseded = notRejectedWith('superseded')
      await peer.send(older, anyResult)
      await peer.send(newLesson({}, { supersedes: older.id }), anyResult)
      await peer.send(older, notSuperseded, 'the older packet again')
    },
  },
]
