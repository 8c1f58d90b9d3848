import { test } from 'vitest'
import { checkSimulation } from './simulation-check.ts'

test('among 12 peers on a faulty network, each lesson takes effect once, and its retraction too', async () => {
  await checkSimulation({ seed: 1, size: 12, lessons: 3 })
})
