import { test } from 'vitest'
import { floodAndKill } from './flood-and-kill.ts'

test('after 100,000 other nonces and SIGKILL, no replay passes and no answered packet is lost', () =>
  floodAndKill(100_000))
