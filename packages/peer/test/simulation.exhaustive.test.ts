import { test } from 'vitest'
import { checkSimulation } from './simulation-check.ts'

test.each([1])(
  'seed %i: among 50 peers on a faulty network, each lesson takes effect once, and its retraction too',
  async (seed) => {
    console.info(JSON.stringify(await checkSimulation({ seed, size: 50, lessons: 8 })))
  },
)
