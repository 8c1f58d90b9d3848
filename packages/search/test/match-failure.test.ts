import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { isToolOutput, matchFailure, splitTerms, toSearchDocument, whyDifferentError } from '../src/index.ts'

/** Judges an output against a few lessons, through an index that scans them. */
function match(lessons, output, more = {}) {
  const rows = Object.entries(lessons).map(([delta_id, content]) => ({
    delta_id,
    ...toSearchDocument({ content, absorption: {} }),
    terms: splitTerms(toSearchDocument({ content, absorption: {} }).body),
  }))
  const holding = (wanted) => rows.filter(({ terms }) => wanted.some((term) => terms.includes(term)))
  const index = {
    summary: async () => ({ lessons: rows.length }),
    frequencies: async (terms) =>
      new Map(terms.map((term) => [term, holding([term]).length]).filter(([, count]) => count > 0)),
    candidates: async (terms) => holding(terms),
  }
  return matchFailure(index, output, { load: async (id) => ({ content: lessons[id], ...more[id] }) })
}

const served = async (...args) =>
  (await match(...args)).lessons.filter(({ isServed }) => isServed).map(({ deltaId }) => deltaId)

describe.each([
  {
    kind: 'a code',
    problem: 'Error: bind EADDRNOTAVAIL 10.1.2.3:4000\n    at doListen (node:net:2:7)',
    fix: 'Bind to an address of this machine.',
    same: 'Error: bind EADDRNOTAVAIL 192.168.0.9:81\n    at run (/srv/a/b.js:90:1)\n',
    other: 'Error: bind EACCES 10.1.2.3:4000\n    at doListen (node:net:2:7)\n',
  },
  {
    kind: 'one word of the message',
    problem: 'zpack: error: archive header is truncated in data/a.zp',
    fix: 'Download it again.',
    same: 'Reading 3 files\nzpack: error: archive header is truncated in /tmp/x/bundle.zp\n',
    other: 'zpack: error: archive footer is truncated in data/a.zp\n',
  },
  {
    kind: 'a module that the fix installs under another name',
    problem: "ModuleNotFoundError: No module named 'sklearn'",
    fix: 'pip install scikit-learn',
    same: 'Traceback (most recent call last):\n  File "fit.py", line 2, in <module>\n    import sklearn\nModuleNotFoundError: No module named \'sklearn\'\n',
    other: "ModuleNotFoundError: No module named 'bs4'\n",
  },
  {
    kind: 'the message, though the fix repeats a local name',
    problem: "UnboundLocalError: cannot access local variable 'hits' where it is not associated with a value",
    fix: 'Give hits a value before the loop.',
    same: "UnboundLocalError: cannot access local variable 'row_count' where it is not associated with a value\n",
    other:
      "NameError: cannot access free variable 'hits' where it is not associated with a value in enclosing scope\n",
  },
  {
    kind: 'a name with no quotation marks',
    problem: 'run.sh: line 3: fd: command not found',
    fix: 'Install fd-find.',
    same: './tools/all.sh: line 71: fd: command not found\n',
    other: 'run.sh: line 3: yq: command not found\n',
  },
  {
    kind: 'what the value was',
    problem: "TypeError: Cannot set properties of null (setting 'value')",
    fix: 'querySelector found nothing, so wait for the element.',
    same: "TypeError: Cannot set properties of null (setting 'title')\n",
    other: "TypeError: Cannot set properties of undefined (setting 'value')\n",
  },
  {
    kind: 'the line after a general one',
    problem: 'error: could not publish the crate\nerror: the token has expired',
    fix: 'Log in again.',
    same: 'Packaging\nerror: could not publish the crate\nerror: the token has expired\n',
    other: 'error: could not publish the crate\nerror: a license file is missing\n',
  },
  {
    kind: 'an HTTP status',
    problem: 'upload failed with status 413',
    fix: 'Raise client_max_body_size.',
    same: '12:01:07 upload failed with status 413\n',
    other: '12:01:07 upload failed with status 502\n',
  },
  {
    kind: 'a quotation in a sentence',
    problem: 'The nightly job says "could not obtain lock on row" whenever two of them overlap.',
    fix: 'Use SKIP LOCKED.',
    same: 'ERROR:  could not obtain lock on row in relation "jobs"\n',
    other: 'ERROR:  could not obtain lock on relation "jobs"\n',
  },
  {
    kind: 'a quotation with no marks',
    problem: 'The build dies with undefined reference to dlopen on older systems.',
    fix: 'Link with -ldl.',
    same: "plugin.c:(.text+0x2a): undefined reference to `dlopen'\ncollect2: error: ld returned 1 exit status\n",
    other:
      "plugin.c:(.text+0x2a): undefined reference to `crypt'\ncollect2: error: ld returned 1 exit status\n",
  },
  {
    kind: 'a code alone',
    problem: 'Large pipes end in ERR_CHILD_PROCESS_STDIO_MAXBUFFER.',
    fix: 'Stream the output.',
    same: 'RangeError [ERR_CHILD_PROCESS_STDIO_MAXBUFFER]: stdout maxBuffer length exceeded\n',
    other: 'RangeError [ERR_STRING_TOO_LONG]: large pipes end in a string that is too long\n',
  },
  {
    kind: 'a code block of a note, with a part left out',
    problem:
      'Seen on new laptops.\n\n```\n$ vault login\nError: token for … has been revoked\n```\n\nIt began in May.',
    fix: 'Ask for a new one.',
    same: 'Error: token for the build robot has been revoked\n',
    other: '$ vault login\nError: token for the build robot has been rotated\n',
  },
  {
    kind: 'Chinese text',
    problem: '错误: 无法连接到数据库服务器',
    fix: '先启动数据库。',
    same: '开始构建\n错误: 无法连接到数据库服务器\n',
    other: '错误: 无法连接到缓存服务器\n',
  },
])('a lesson whose cause is $kind', ({ problem, fix, same, other }) => {
  const lessons = { lesson: { problem, fix } }
  test('is served for that cause', async () => expect(await served(lessons, same)).toEqual(['lesson']))
  test('is not served for its sibling', async () => expect(await served(lessons, other)).toEqual([]))
  test('is served with colours and Windows line ends', async () => {
    const coloured = same.replace(/^.+$/gm, (line) => `\x1b[31m${line}\x1b[0m\r`)
    expect(await served(lessons, coloured)).toEqual(['lesson'])
  })
})

const port = {
  problem: 'Error: listen EADDRINUSE: address already in use :::3000',
  fix: 'Stop the other server.',
}
const inUse = 'Error: listen EADDRINUSE: address already in use 127.0.0.1:8080'
const quota = { problem: 'fatal: the disk quota of the runner is exhausted', fix: 'Prune the caches.' }

test('a second lesson is served for another error, or as another fix, but not if it explains less', async () => {
  const lessons = {
    vague: { problem: 'It says "address already in use".', fix: 'Try later.' },
    port,
    quota,
    otherFix: { ...port, fix: 'Listen on port 0.' },
  }
  const preferred = { otherFix: { preference: 1.2 } }
  expect(await served(lessons, `${inUse}\n`, preferred)).toEqual(['otherFix', 'port'])
  expect(await served({ port, quota }, `${inUse}\n${quota.problem}\n`)).toHaveLength(2)
})

test('a warning, or a test that passed, is not the failure', async () => {
  const output = `warning: ${quota.problem.slice(7)}\nok 4 - ${inUse}\nerror: the tests did not finish\n`
  expect(await served({ port, quota }, output)).toEqual([])
})

test('says which line matched, and why a near lesson was not served', async () => {
  const yaml = { problem: "ImportError: No module named 'toml'", fix: 'pip install toml' }
  expect(
    await match({ port, yaml }, `Starting\n${inUse}\nImportError: No module named 'ujson'\n`),
  ).toMatchObject({
    signature: [
      'Error: listen EADDRINUSE: address already in use <value>',
      'ImportError: No module named ujson',
    ],
    lessons: [
      { deltaId: 'port', isServed: true, line: inUse },
      { deltaId: 'yaml', isServed: false, why: 'it has "toml" where the failure has "ujson"' },
    ],
  })
})

test('a lesson that is ruled out for one signature is kept from that line at any port', async () => {
  const [{ signature }] = (await match({ port }, `${inUse}\n`)).lessons
  const ruledOut = { port: { isRuledOut: (other) => other === signature } }
  expect(await served({ port }, `${inUse.replace('8080', '9')}\n`, ruledOut)).toEqual([])
})

test('an error after a progress bar is found, and so is a code whose explanation is worded another way', async () => {
  expect(await served({ port }, `${'Loading 50%\r'.repeat(100)}${inUse}\n`)).toEqual(['port'])
  const locked = {
    problem: 'pkg error code ELOCKED\npkg error ELOCKED unable to take the lock',
    fix: 'Wait.',
  }
  expect(await served({ locked }, 'pkg ERR! code ELOCKED\npkg ERR! held by 41\n')).toEqual(['locked'])
})

test('a typed part of an error finds its lesson', async () => {
  expect(await served({ port, quota }, 'EADDRINUSE: address already in use')).toEqual(['port'])
})

test.each([0, 0.5, 1])('finds an error at %f of the way through 5 MB of log', async (share) => {
  const word = (n) => (n * 7919).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])
  const lines = Array.from({ length: 75_000 }, (_, n) =>
    n % 50 === 0
      ? `retry ${n}: the mirror ${word(n)} failed, trying another`
      : `[${n}/75000] Compiling ${word(n)} from src/${word(n + 1)}/lib.c into the cache`,
  )
  lines.splice(lines.length * share, 0, inUse)
  expect(lines.join('\n').length).toBeGreaterThan(4_500_000)
  expect(await served({ port, quota }, lines.join('\n'))).toEqual(['port'])
})

test('any text is judged without a fault', async () => {
  const pieces = fc.constantFrom(
    ...'error:|not|"|\'|`|```|\n| |a/b|…|E404|x_y|(|)|^|:1:2|\\|\ud800|错'.split('|'),
  )
  const text = fc.array(pieces, { maxLength: 60 }).map((parts) => parts.join(''))
  const judges = fc.asyncProperty(text, text, async (problem, output) => {
    const { lessons } = await match({ lesson: { problem, fix: output } }, output)
    for (const { isServed, line } of lessons) if (isServed) expect(output).toContain(line)
  })
  await fc.assert(judges, { seed: 15, numRuns: 500 })
})

test.each([
  [inUse, true],
  ['tar: notes.tgz: Cannot open: Permission denied', true],
  ['Building\n    at main (/srv/app/index.js:3:9)', true],
  ['my server dies with EADDRINUSE', false],
  ['why does the build fail behind a proxy\n', false],
  ['The upload does not finish.\nIt worked last week.', false],
])("%j is a tool's output: %s", (query, isOutput) => expect(isToolOutput(query)).toBe(isOutput))

test('a question that names another error contradicts a lesson, and one in other words does not', () => {
  const toml = { problem: "ImportError: No module named 'toml'", fix: 'pip install toml' }
  expect(whyDifferentError(port, 'the server gets ECONNREFUSED on its address')).toMatch(/EADDRINUSE/)
  expect(whyDifferentError(toml, 'it stops with No module named ujson')).toMatch(/"toml" where .* "ujson"/)
  expect(whyDifferentError(port, 'the address is already taken')).toBeUndefined()
  expect(whyDifferentError(toml, 'it stops with No module named toml')).toBeUndefined()
})
