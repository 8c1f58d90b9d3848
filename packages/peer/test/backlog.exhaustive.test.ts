import { test } from 'vitest'
import { checkBacklog } from './backlog-check.ts'

test('one sync moves a backlog that is larger than the rates, in either direction, with every record', () =>
  checkBacklog({ size: 1500 }))
