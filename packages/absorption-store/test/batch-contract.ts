import fc from 'fast-check'
import { describe, expect, test } from 'vitest'

const rolledBack = { status: 'rolled_back', reason: 'rolled_back: by hand', reason_code: 'rolled_back' }
const isolated = { status: 'isolated', reason: 'isolated: waiting', reason_code: 'isolated' }

const name = fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f')
const delivery = fc.record({
  nonce: fc.nat(12).map(String),
  id: name,
  content: name,
  supersedes: fc.option(name, { nil: undefined, freq: 2 }),
  ending: fc.constantFrom('stays', 'stays', 'barred', 'throws'),
})

/** Writes that share a commit read ahead and write behind. None may be able to tell. */
export function batchContract(fresh, cause, newLesson) {
  async function writeAll(tx, batch) {
    await tx.nonces.preload(batch.flatMap(({ nonce }) => nonce ?? []))
    await tx.lessons.preload(batch.flatMap(({ lesson }) => lesson ?? []))
    const results = []
    for (const { work } of batch) results.push(await work(tx))
    return results
  }

  function deliver(store, sender, { nonce, id, content, supersedes, ending }, isPreloaded) {
    const lesson = { id: `${sender}-${id}`, contentDigest: `${sender}-${content}` }
    const key = { author: 'alice', id: lesson.id, variant: '' }
    const work = async (tx) => {
      const rules = { windowSeconds: 60, capacity: 10_000, nowMs: 1000 }
      const seen = [
        await tx.nonces.remember(sender, { nonce, timestamp: 1 }, rules),
        await tx.counters.increment({ name: 'messages', sender }, 1000, 100),
        await tx.lessons.hasPrecedent(key, lesson.contentDigest),
      ]
      if (!(await tx.lessons.find(key))) {
        const more = {
          contentDigest: lesson.contentDigest,
          supersedes: supersedes && `${sender}-${supersedes}`,
        }
        const { delta_id } = await tx.lessons.add(newLesson(lesson.id, more), isolated, cause)
        if (ending === 'barred') await tx.lessons.update(delta_id, rolledBack, { ...cause, bar: true })
      }
      if (ending === 'throws') throw new Error('changed my mind')
      return seen
    }
    const preloaded = isPreloaded && { nonce: { sender, nonce }, lesson }
    return store.writeInBatch(writeAll, { work, ...preloaded }).catch(({ message }) => message)
  }

  describe('writes that share a commit', () => {
    test('see what they would have seen one by one', async () => {
      const { store } = await fresh()
      let runs = 0
      const batches = fc.array(fc.array(delivery, { minLength: 2, maxLength: 5 }), {
        minLength: 2,
        maxLength: 2,
      })
      const agree = fc.asyncProperty(batches, async (given) => {
        const [alone, together] = [[], []]
        runs++
        for (const each of given.flat()) alone.push(await deliver(store, `alone${runs}`, each, false))
        for (const batch of given)
          together.push(
            ...(await Promise.all(batch.map((each) => deliver(store, `together${runs}`, each, true)))),
          )
        expect(together).toEqual(alone)
      })
      await fc.assert(agree, { seed: 7, numRuns: 40 })
    })

    test('a statement that the database refuses, or an id that it cannot hold, fails one write alone', async () => {
      const { store } = await fresh()
      const add = (id) =>
        store.writeInBatch(writeAll, {
          work: (tx) => tx.lessons.add(newLesson(id), isolated, cause),
          lesson: { id, contentDigest: 'any' },
        })
      for (const ids of [
        ['a', 'a', 'b'],
        ['c', 'n\0l', 'd'],
      ]) {
        const outcomes = await Promise.allSettled(ids.map(add))
        expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled'])
      }
      expect((await store.lessons.list({}, 10)).map(({ id }) => id)).toEqual(['d', 'c', 'b', 'a'])
    })
  })
}
