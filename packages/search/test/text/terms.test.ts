import { expect, test } from 'vitest'
import { termsOf } from '../../src/index.ts'

// Stores hold these terms, so a change to any row would need a migration that indexes every lesson again.
test.each([
  ['Sockets CLOSING', ['socket', 'close']],
  ['Café Straße', ['cafe', 'strass']],
  ['readFile', ['read', 'file', 'readfil']],
  ['db-07', ['db', '07', 'db_07']],
  ['磁盘已满', ['磁盘', '盘已', '已满']],
  ['this OR that', ['thi', 'or0', 'that']],
  [`'; -- "*"`, []],
])('the terms of %j are %j', (text, terms) => {
  expect(termsOf(text)).toEqual(terms)
})

test('a long word is cut to 40 characters, and a text to the limit on terms', () => {
  expect(termsOf('7'.repeat(100))).toEqual(['7'.repeat(40)])
  expect(termsOf('red green blue', 2)).toEqual(['red', 'green'])
})
