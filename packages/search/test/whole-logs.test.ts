import { expect, test } from 'vitest'
import { errorLinesOf, isToolOutput, matchFailure } from '../src/index.ts'
import { sentenceOf } from '../src/signature/signatures.ts'
import { indexOf, packetWith } from './harness.ts'

async function isServed(problem, output) {
  const content = { problem, fix: 'Install libzstd-dev, and link with -lzstd.' }
  const index = indexOf({ lesson: packetWith(content) })
  const { lessons } = await matchFailure(index, output, { load: async () => ({ content }) })
  return lessons.some((lesson) => lesson.isServed)
}

const progress = (line) => Array.from({ length: 20 }, (_, step) => `${line} part${step}\n`).join('')
const unlinked = (symbol) =>
  `pack.c:(.text+0x1f): undefined reference to \`${symbol}'\ncollect2: error: ld returned 1 exit status\n`
const error = 'zpack: error: archive header is truncated in data/a.zp\n'

test('a lesson that pastes a whole log is about its error, and not about the progress before it', async () => {
  const problem = progress('Building C object') + unlinked('ZSTD_compress')
  expect(await isServed(problem, unlinked('ZSTD_compress'))).toBe(true)
  expect(await isServed(problem, progress('Building C object') + unlinked('deflate'))).toBe(false)
})

test('progress that is worded like trouble does not stand for the error after it', async () => {
  const log = progress('Requirement already satisfied:')
  expect(await isServed(log + error, log + error)).toBe(true)
  expect(await isServed(log + error, `${log}ERROR: No matching distribution found for zpack\n`)).toBe(false)
})

test.each([
  ['a hidden cursor', '\x1b[?25l', '\x1b[?25h'],
  ['a colour with colons', '\x1b[38:5:196m', '\x1b(B\x1b[m'],
  ['a link', '\x1b]8;;https://example.org/zp\x1b\\', '\x1b]8;;\x07'],
])('%s is no part of the error line', (_, start, end) => {
  expect(errorLinesOf(error.replace('header', `${start}header${end}`))).toMatchObject([
    { text: error.trim() },
  ])
})

test("the numbered lines of a build step are read, and a debugger's frames are not", async () => {
  expect(await isServed(error, `#7 [3/4] RUN zpack x\n#7 0.412 ${error}`)).toBe(true)
  expect(await isServed(error, `#7 0x5f10 in report (${error}`)).toBe(false)
})

test('an error after a progress bar that redraws its line is a failure', () => {
  expect(isToolOutput(`Reading 10 of 30 files\rReading 20 of 30 files\r${error.trim()}`)).toBe(true)
})

test('only the first quotations of a sentence are compared, since each is aligned with many lines', () => {
  expect(sentenceOf('"no disk" '.repeat(50)).quotations).toHaveLength(6)
})
