import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { ask, isDecision } from './ask.ts'
import { type RunningPeer, serve } from './peers.ts'

const file = new URL('../../../../schema/vectors/answers.json', import.meta.url)
const vectors = Object.values(JSON.parse(readFileSync(file, 'utf8'))).flat()
const allSettings = [...new Set(vectors.map(({ settings }) => JSON.stringify(settings)))]

describe.each(['reference', 'second'])('%s receiver', (name) => {
  describe.each(allSettings)('with %s', (settings) => {
    let peer: RunningPeer
    beforeAll(async () => {
      const { key, replay_window, core_constraints } = JSON.parse(settings)
      peer = await serve(name, {
        signKey: key,
        replayWindowSeconds: replay_window,
        coreConstraints: core_constraints,
      })
    })
    afterAll(() => peer?.stop())
    const post = (text) =>
      ask(peer.url, { body: Buffer.from(text.replaceAll('$NOW', Math.floor(Date.now() / 1000))) })

    test.each(vectors.filter((vector) => JSON.stringify(vector.settings) === settings))(
      '$requirement: $why',
      async ({ before = [], text, http, ack, status, prefix, ref, decided }) => {
        for (const earlier of before) await post(earlier)
        const answer = await post(text)
        if (decided) expect(answer).toSatisfy(isDecision)
        const expected = decided
          ? { ...answer, ref }
          : { http, ack, status, prefix, ref, reason: answer.reason }
        expect(answer).toEqual(expected)
      },
    )
  })
})
