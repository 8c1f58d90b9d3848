import { test } from 'vitest'
import { floodAndKill } from './flood-and-kill.ts'

test('after 1,500 other nonces and SIGKILL, no replay passes and no answered packet is lost', () =>
  floodAndKill(1500))
