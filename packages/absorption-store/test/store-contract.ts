import { parseJson } from '@a2a/core'
import { digestOf } from '@a2a/crypto'
import { lexicalRanker } from '@a2a/search'
import { describe, expect, onTestFinished, test } from 'vitest'
import { auditContract } from './audit-contract.ts'
import { batchContract } from './batch-contract.ts'
import { commitmentContract } from './commitment-contract.ts'
import { networkContract } from './network-contract.ts'

const cause = { actor: 'tester', atMs: 1_700_000_000_000 }
const isolated = { status: 'isolated', reason: 'isolated: waiting', reason_code: 'isolated' }
const rolledBack = { status: 'rolled_back', reason: 'rolled_back: by hand', reason_code: 'rolled_back' }
const active = { status: 'active', evidence: 'review', effect: { note: 'approved', metrics: { pairs: 3 } } }

export function newLesson(name, overrides = {}) {
  return {
    deltaId: `delta-${name}`,
    author: 'alice',
    variant: '',
    sender: 'alice',
    origin: 'received',
    packetDigest: digestOf(name),
    contentDigest: `content-${name}`,
    packet: {
      id: name,
      type: 'other',
      content: { tip: name },
      absorption: { method: 'retrieval', target: 'ci' },
    },
    ...overrides,
  }
}

/** What every store must do. `newPlace` gives a function that opens one fresh database, as often as asked. */
export function storeContract(newPlace) {
  async function fresh() {
    const place = await newPlace()
    const open = async () => {
      const store = await place()
      onTestFinished(() => store.close())
      return store
    }
    const store = await open()
    const add = (name, standing = isolated, overrides = {}) =>
      store.write((tx) => tx.lessons.add(newLesson(name, overrides), standing, cause))
    const update = (name, standing, more = {}) =>
      store.write((tx) => tx.lessons.update(`delta-${name}`, standing, { ...cause, ...more }))
    return { store, open, add, update }
  }

  networkContract(fresh, cause)
  auditContract(fresh, cause)
  commitmentContract(fresh)
  batchContract(fresh, cause, newLesson)

  describe('transactions', () => {
    test('a write that throws leaves nothing, and its neighbours in the batch commit', async () => {
      const { store, add } = await fresh()
      const failing = store.write(async (tx) => {
        await tx.lessons.add(newLesson('lost'), isolated, cause)
        throw new Error('changed my mind')
      })
      const outcomes = await Promise.allSettled([add('before'), failing, add('after')])

      expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled'])
      expect((await store.lessons.list({}, 10)).map(({ id }) => id)).toEqual(['after', 'before'])
      expect((await store.events.list()).map(({ delta_id }) => delta_id)).toEqual([
        null,
        'delta-before',
        'delta-after',
      ])
    })

    test('so does one whose statement the database refuses', async () => {
      const { store, add } = await fresh()
      const outcomes = await Promise.allSettled([add('a'), add('a'), add('b')])
      expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled'])
      expect((await store.lessons.list({}, 10)).map(({ id }) => id)).toEqual(['b', 'a'])
    })

    test('readers see a write only once it is committed', async () => {
      const { store } = await fresh()
      const seen = await store.write(async (tx) => {
        await tx.lessons.add(newLesson('a'), isolated, cause)
        return { inside: await tx.lessons.get('delta-a'), outside: await store.lessons.get('delta-a') }
      })
      expect(seen).toMatchObject({ inside: { id: 'a' }, outside: undefined })
    })

    test('racing writers on two connections take turns', async () => {
      const { store, open } = await fresh()
      const stores = [store, await open()]
      const addOnce = (index) =>
        stores[index % 2].write(async (tx) => {
          const known = await tx.lessons.find({ author: 'alice', id: 'a', variant: '' })
          return known ?? tx.lessons.add(newLesson('a', { deltaId: `delta-${index}` }), isolated, cause)
        })
      const lessons = await Promise.all(Array.from({ length: 20 }, (_, index) => addOnce(index)))
      expect(new Set(lessons.map(({ delta_id }) => delta_id)).size).toBe(1)
    })

    test('closing finishes earlier writes and refuses later ones', async () => {
      const { store, open, add } = await fresh()
      await Promise.all([add('a'), store.close()])
      await expect(add('b')).rejects.toMatchObject({ code: 'store_unavailable' })
      expect(await (await open()).lessons.list({}, 10)).toMatchObject([{ id: 'a' }])
    })
  })

  describe('lessons', () => {
    test('come back exactly, with their history, after reopening', async () => {
      const { store, open, add, update } = await fresh()
      const content = parseJson('{"whole":1.0,"big":9007199254740993,"nan":NaN,"__proto__":"😀\'; --"}')
      await add('a', isolated, { packet: { ...newLesson('a').packet, content } })
      const lesson = await update('a', active)
      await store.close()

      const reopened = await open()
      expect(await reopened.lessons.get('delta-a')).toEqual(lesson)
      expect(lesson).toMatchObject({ ...active, packet: { content } })
      expect(lesson).not.toHaveProperty('reason')
      expect(await reopened.events.list({ deltaId: 'delta-a' })).toMatchObject([
        {
          kind: 'isolated',
          actor: 'tester',
          at: '2023-11-14T22:13:20.000Z',
          detail: { reason: isolated.reason },
        },
        { kind: 'active', detail: { evidence: 'review' } },
      ])
    })

    test('are unique by author, id and variant', async () => {
      const { store, add } = await fresh()
      await add('a')
      await add('a', isolated, { deltaId: 'by-bob', author: 'bob' })
      await add('a', isolated, { deltaId: 'variant', variant: 'v2' })
      await expect(add('a', isolated, { deltaId: 'again' })).rejects.toThrow()
      expect(await store.lessons.withPacketId('a', 10)).toHaveLength(3)
    })

    test('are listed by filter, in pages, from either end', async () => {
      const { store, add } = await fresh()
      for (const name of ['a', 'b', 'c']) await add(name, active)
      await add('d', isolated, { sender: 'bob' })
      const ids = async (filter, limit = 10) => (await store.lessons.list(filter, limit)).map(({ id }) => id)

      expect(await ids({ status: 'active' }, 2)).toEqual(['c', 'b'])
      expect(await ids({ status: 'active', after: 'delta-b' })).toEqual(['a'])
      expect(await ids({ first: 'oldest', after: 'delta-b' })).toEqual(['c', 'd'])
      expect(await ids({ sender: 'bob', target: 'ci' })).toEqual(['d'])
      expect(await ids({ target: 'other' })).toEqual([])
    })

    test('a rollback touches one lesson, and bars its content until one is made active', async () => {
      const { store, add, update } = await fresh()
      await add('a', active)
      const untouched = await add('b', active)
      await update('a', rolledBack, { bar: true })

      expect(await store.lessons.get('delta-b')).toEqual(untouched)
      expect(await store.lessons.barredBy('content-a')).toBe('delta-a')
      expect(await store.lessons.barredBy('content-b')).toBeUndefined()
      await update('a', active)
      expect(await store.lessons.barredBy('content-a')).toBeUndefined()
    })

    test('tallies follow each change of status', async () => {
      const { store, add, update } = await fresh()
      await Promise.all([add('a'), add('b'), add('c')])
      await update('a', active)
      const size = JSON.stringify(newLesson('a').packet).length
      expect(await store.lessons.tallies('alice')).toEqual(
        expect.arrayContaining([
          { status: 'active', lessons: 1, size_bytes: size },
          { status: 'isolated', lessons: 2, size_bytes: 2 * size },
        ]),
      )
    })

    test('text with a NUL is refused, not cut', async () => {
      const { add } = await fresh()
      await expect(add('a\0b')).rejects.toMatchObject({ code: 'invalid_text' })
    })
  })

  test('values at the edges mean the same to every database', async () => {
    const { store, add } = await fresh()
    // The longest id that a peer takes, in characters of three bytes that do not compress.
    const longest = String.fromCharCode(
      ...Array.from({ length: 512 }, (_, at) => 0x4e00 + ((at * 7919) % 20_000)),
    )
    await add('long', active, { packet: { ...newLesson(longest).packet, absorption: { target: longest } } })
    await add('half', isolated, { deltaId: 'half \ud800' })
    await store.write(async ({ peers }) => {
      for (const name of ['b', 'a-z', 'é', 'B', 'ab']) await peers.put({ name }, { ...cause, kind: 'added' })
    })

    expect(await store.lessons.withPacketId(longest, 10)).toMatchObject([{ delta_id: 'delta-long' }])
    expect(await store.lessons.get('half \ud800')).toMatchObject({ delta_id: 'half \ufffd' })
    expect((await store.peers.list()).map(({ name }) => name)).toEqual(['B', 'a-z', 'ab', 'b', 'é'])
    expect(await store.events.list({ afterSeq: 1.5, beforeSeq: Infinity })).toHaveLength(7)
    expect(await store.events.list({ afterSeq: 1e30 })).toEqual([])
    expect(await store.grants.firstRevoked([])).toBeUndefined()
  })

  describe('search', () => {
    const about = (name, tip, more = {}) => ({
      packet: { ...newLesson(name).packet, content: { tip } },
      ...more,
    })
    const found = async (store, query, project) =>
      (await lexicalRanker(store.terms)(query, { project, limit: 10 })).map(({ deltaId }) => deltaId)

    test('covers the lessons that are active, and leaves no trace of the others', async () => {
      const { store, add, update } = await fresh()
      await add('a', isolated, about('a', 'kiln overheats'))
      expect(await found(store, 'kiln')).toEqual([])
      await update('a', active)
      await Promise.all([active, isolated, active, active].map((standing) => update('a', standing)))
      expect(await found(store, 'kiln')).toEqual(['delta-a'])
      expect(await store.terms.frequencies(['kiln', 'oven'])).toEqual(new Map([['kiln', 1]]))

      await update('a', rolledBack)
      expect(await store.terms.candidates(['kiln'], { limit: 10 })).toEqual([])
      expect(await store.terms.summary()).toEqual({ lessons: 0, head_terms: 0, body_terms: 0 })
    })

    test('ranks a headline above a mention, and keeps to the project', async () => {
      const { store, add } = await fresh()
      await add('headline', active, about('headline', 'kiln overheats\nopen the damper'))
      await add('mention', active, about('mention', 'open the damper\nkiln overheats'))
      await add('shop', active, about('shop', 'kiln', { project: 'shop' }))
      expect(await found(store, 'kiln')).toEqual(['delta-headline', 'delta-mention'])
      expect(await found(store, 'kiln', 'shop')).toContain('delta-shop')
    })
  })

  test('feedback counts each reporter once, and servings add up', async () => {
    const { store, add } = await fresh()
    await add('a', active)
    await store.write(async ({ usage }) => {
      expect(await usage.report('delta-a', 'helped', cause)).toBe(true)
      expect(await usage.report('delta-a', 'helped', cause)).toBe(false)
      await usage.report('delta-a', 'harmed', cause)
      await usage.report('delta-a', 'harmed', { ...cause, actor: 'other' })
      for (const atMs of [1000, 2000]) await usage.served('delta-a', atMs)
    })
    expect(await store.usage.feedback('delta-a')).toEqual({ helped: 0, harmed: 2 })
    expect(await store.usage.servings('delta-a')).toEqual({
      times: 2,
      first_at: '1970-01-01T00:00:01.000Z',
      last_at: '1970-01-01T00:00:02.000Z',
    })
  })

  describe('nonces', () => {
    const remember = (store, nonce, timestamp, { now = timestamp, sender = 'alice', ...rules } = {}) =>
      store.write((tx) =>
        tx.nonces.remember(
          sender,
          { nonce, timestamp },
          { windowSeconds: 60, capacity: 2, nowMs: now * 1000, ...rules },
        ),
      )

    test('are remembered for each sender, across reopening', async () => {
      const { store, open } = await fresh()
      expect(await remember(store, 'n', 1000)).toBe('fresh')
      await store.close()
      const reopened = await open()
      expect(await remember(reopened, 'n', 1001)).toBe('duplicate')
      expect(await remember(reopened, 'n', 1001, { sender: 'bob' })).toBe('fresh')
    })

    test('a full table refuses, and makes room only from stamps that can no longer pass', async () => {
      const { store } = await fresh()
      await remember(store, 'now', 1000)
      await remember(store, 'future', 1060, { now: 1000 })
      expect(await remember(store, 'third', 1060)).toBe('full')
      expect(await remember(store, 'third', 1061)).toBe('fresh')
      expect(await remember(store, 'future', 1060, { now: 1120 })).toBe('duplicate')
    })

    test('what was forgotten stays refused under a wider window or an earlier clock', async () => {
      const { store } = await fresh()
      await remember(store, 'old', 1000, { capacity: 1 })
      await remember(store, 'new', 2000, { capacity: 1 })
      expect(await remember(store, 'old', 1000, { now: 2000, windowSeconds: 5000 })).toBe('forgotten')
      expect(await remember(store, 'old', 1000)).toBe('forgotten')
      expect(await remember(store, 'unseen', 1001)).toBe('fresh')
    })

    test('a sweep needs no traffic, and goes by the window that was last in use', async () => {
      const { store } = await fresh()
      const sweep = (now) => store.write((tx) => tx.nonces.sweep(now * 1000))
      expect(await Promise.all([remember(store, 'n', 1000, { windowSeconds: 600 }), sweep(1001)])).toEqual([
        'fresh',
        0,
      ])
      expect([await sweep(1600), await sweep(1601), await sweep(1602)]).toEqual([0, 1, 0])
      expect((await store.counts(0)).nonces).toBe(0)
      expect(await remember(store, 'n', 1000)).toBe('forgotten')
    })

    test('after the clock has been ahead, the true time passes and no replay does', async () => {
      const { store } = await fresh()
      await remember(store, 'before', 1000)
      await remember(store, 'ahead', 90_000)
      await store.write((tx) => tx.nonces.sweep(95_000_000))
      expect(await remember(store, 'after', 1010)).toBe('fresh')
      expect(await remember(store, 'before', 1000, { now: 1010 })).toBe('forgotten')
      expect(await remember(store, 'ahead', 90_000)).toBe('forgotten')
    })
  })

  test('a counter is swept once it expires, and starts again if the clock is set back past its life', async () => {
    const { store } = await fresh()
    const key = { name: 'messages', sender: 'alice' }
    await store.write(async ({ counters }) => {
      await counters.increment(key, 5000, 100)
      expect(await counters.increment(key, 4900, 100)).toBe(2)
      expect(await counters.read(key, 1000)).toBeUndefined()
      expect(await counters.increment(key, 1000, 100)).toBe(1)
      expect([await counters.sweep(1099), await counters.sweep(1100)]).toEqual([0, 1])
    })
  })

  test('counters count apart, survive reopening, and start again when they expire', async () => {
    const { store, open } = await fresh()
    const key = { name: 'rounds', sender: 'alice', subject: 'x'.repeat(100_000) }
    await store.write((tx) => tx.counters.increment(key, 0, 100))
    await store.close()

    await (await open()).write(async ({ counters }) => {
      expect(await counters.increment(key, 99, 100)).toBe(2)
      expect(await counters.increment({ ...key, subject: 'y' }, 50, 100)).toBe(1)
      expect(await counters.increment({ ...key, sender: 'bob' }, 50, 100)).toBe(1)
      expect(await counters.read(key, 99)).toEqual({ value: 2, expiresAtMs: 100 })
      expect(await counters.read(key, 100)).toBeUndefined()
      expect(await counters.increment(key, 100, 100)).toBe(1)
      expect(await counters.prune(key, 150)).toBe(1)
    })
  })
}
