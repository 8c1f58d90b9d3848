import { Readable } from 'node:stream'
import { describe, expect, test } from 'vitest'
import { readNote, verifyNote } from '../src/audit/checkpoint.ts'
import { verifyRecord } from '../src/audit/jws.ts'
import { verifyProofFile } from '../src/audit/proof-file.ts'
import { report } from '../src/audit/report.ts'
import { GrowingTree, rootOfInclusion } from '../src/audit/tree.ts'
import { verifyFile } from '../src/audit/verify.ts'
import {
  codeOf,
  exportOf,
  ISSUER,
  NEWER,
  noteOf,
  OLDER,
  rootOf,
  VECTORS,
  validExport,
  verdictOn,
} from './audit-support.ts'

const [{ jws: RECORD }] = VECTORS.valid_records
const faultOf = async (text) => {
  const { valid, line, code } = await verdictOn(text)
  return valid ? 'verifies' : `${line} ${code}`
}

describe('AUDIT-EXPORT-5, AUDIT-EXPORT-6', () => {
  const whole = validExport('One epoch')
  const filtered = validExport('Filtered by workflow')

  test.each([
    ['a byte order mark alone', '\ufeff', '1 malformed'],
    ['a byte order mark on a later line', whole.replace('\n', '\n\ufeff'), '2 malformed'],
    ['two carriage returns', whole.replace('\n', '\r\r\n'), '1 malformed'],
    ['bytes that are not UTF-8', Buffer.from('{"header":"\xff","line":2}', 'latin1'), '1 malformed'],
    ['an escape that RFC 8785 writes', '{"header":"\\t","line":2}', '1 line_number'],
    ['an escape that it does not', '{"header":"\\/","line":2}', '1 malformed'],
    ['line 0', whole.replace('"line":2', '"line":0'), '2 line_number'],
    ['line -2', whole.replace('"line":2', '"line":-2'), '2 malformed'],
    ['line 2.0', whole.replace('"line":2', '"line":2.0'), '2 malformed'],
    ['line 2^53', whole.replace('"line":2', `"line":${2 ** 53}`), '2 malformed'],
    ['size 0', filtered.replace('"size":8', '"size":0'), '2 bad_proof'],
    ['size 2^53 - 1', filtered.replace('"size":8', `"size":${2 ** 53 - 1}`), '2 bad_proof'],
    ['a name made of two names', '{"header line":"x"}', '1 malformed'],
    ['a proof in a whole export', whole.replace(/"record":"[^"]+"/, '"proof":[],$&,"size":1'), '2 misplaced'],
    ['an empty seal', whole.replace(/"seal":"[^"]+"/, '"seal":""'), '5 malformed'],
    ['16,384 bytes, with a mark and CRLF', `\ufeff${'x'.repeat(16_384)}\r\n`, '1 malformed'],
    ['a long line after the seal', whole + 'x'.repeat(20_000), '6 misplaced'],
    ['a seal that miscounts', exportOf([[{}]], { seal: { lines: 4 } }), '3 seal_mismatch'],
    ['one record, as an editor saves it', `\ufeff${RECORD}\r\n\r\n`, 'verifies'],
    ['two records', `${RECORD}\n${RECORD}\n`, '2 misplaced'],
  ])('%s', async (_name, text, fault) => expect(await faultOf(text)).toBe(fault))

  test('the verdict does not depend on how the bytes arrive', async () => {
    const text = validExport('A byte order mark')
    const dripped = Readable.from([...Buffer.from(text)].map((byte) => Buffer.of(byte)))
    expect(await verifyFile(dripped, ISSUER)).toEqual({ ...(await verdictOn(text)), valid: true })
  })

  test('a line with no end is not read to its end', async () => {
    let chunks = 0
    async function* flood() {
      while (++chunks < 1000) yield Buffer.alloc(4096, 'x')
    }
    expect(await verifyFile(flood(), ISSUER)).toMatchObject({ line: 1, code: 'line_too_long' })
    expect(chunks).toBe(5)
  })
})

test("AUDIT-KEY-3: a signature with the group's order added to S", () => {
  const order = 2n ** 252n + 27742317777372353535851937790883648493n
  const [head, payload, signature] = RECORD.split('.')
  const bytes = Buffer.from(signature, 'base64url')
  const s = BigInt(`0x${Buffer.from(bytes.subarray(32)).reverse().toString('hex')}`)
  bytes.set(Buffer.from((s + order).toString(16).padStart(64, '0'), 'hex').reverse(), 32)
  expect(codeOf(() => verifyRecord(`${head}.${payload}.${bytes.toString('base64url')}`, ISSUER))).toBe(
    'bad_signature',
  )
})

test('AUDIT-TREE-1, AUDIT-TREE-4: the growing tree is ROOT, and no leaf lies past its size', () => {
  const [tree, leaves] = [new GrowingTree(), []]
  while (leaves.length < 40) {
    leaves.push(`leaf ${leaves.length}`)
    tree.add(leaves.at(-1))
    expect(tree.root()).toBe(rootOf(leaves).toString('base64url'))
  }
  expect(rootOfInclusion('leaf', 1, 1, [])).toBeUndefined()
})

describe('AUDIT-CHECKPOINT-1 to 5', () => {
  const [{ note }] = VECTORS.valid_checkpoints
  const text = `${note.split('\n\n')[0]}\n`
  const [origin] = note.split('\n')
  const keyIdAlone = Buffer.from(note.split(' ').at(-1), 'base64').subarray(0, 4).toString('base64')

  test.each([
    ['no signature line', `${text}\n`, 'malformed'],
    ['a short epoch', noteOf(text.replace('1\n', '\n'), NEWER), 'malformed'],
    ['a size of 2^53', noteOf(text.replace('\n5\n', `\n${2 ** 53}\n`), NEWER), 'malformed'],
    ['spare bits in a skipped line', `${note}— w AAAAAB==\n`, 'malformed'],
    ['white space beyond ASCII in a name', `${note}— w\u00a0w AAAAAAAA\n`, 'malformed'],
    ['too many signatures', note + '— w AAAAAAAA\n'.repeat(10_100), 'malformed'],
    ["the issuer's name with another key id", `${note}— ${origin} AAAAAAAA\n`, 'verifies'],
    ["the issuer's key id with no signature", `${note}— ${origin} ${keyIdAlone}\n`, 'bad_signature'],
  ])('%s', (_name, changed, code) => expect(codeOf(() => verifyNote(readNote(changed), ISSUER))).toBe(code))

  test('the key is the newest that signed', () => {
    expect(verifyNote(readNote(noteOf(text, OLDER, NEWER, OLDER)), ISSUER).key.kid).toBe(NEWER.kid)
  })

  test.each([
    ['index', 'extra AAAA\nindex', 'verifies'],
    ['index', 'extra !\nindex', 'malformed'],
    ['index 2', 'index 02', 'malformed'],
    ['index 2', 'index 3', 'bad_proof'],
    ['\nbga3', '\nbga4', 'bad_proof'],
  ])('a proof file with %j changed to %j', (from, to, code) => {
    const [{ text, jws }] = VECTORS.proof_files
    expect(codeOf(() => verifyProofFile(text.replace(from, to), verifyRecord(jws, ISSUER), ISSUER))).toBe(
      code,
    )
  })
})

test('AUDIT-EPOCH-3: each kind of restart is reported', async () => {
  const previous = { epoch: 'f'.repeat(32), size: 7, root: NEWER.kid }
  const cases = [[[{ reason: 'restored' }]], [[{ reason: undefined }]], [[{ previous }]], [[{}], [{}]]]
  for (const epochs of cases) expect((await verdictOn(exportOf(epochs))).restarts).toBe(1)
})

describe('AUDIT-PROMISE-3, AUDIT-PROMISE-4', () => {
  const step = (outcome, members = {}, time_ms = 0) => ({
    outcome,
    time_ms,
    commitment: { id: 'a', ...members },
  })
  const admitted = (deadline_ms, id = 'a') => step('admitted', { id, deadline_ms })

  test.each([
    ['no deadline, no promise', [step('admitted'), step('lapsed')], {}],
    ['a successor makes no promise', [step('resumed', { deadline_ms: 1 })], {}],
    ['work taken over has started', [step('resumed', { deadline_ms: 1, operator: 'o' })], { never_ended: 1 }],
    ['a start before the promise', [step('started'), admitted(1)], { never_started: 1 }],
    [
      'an overdue promise is not made anew',
      [admitted(1), step('admitted', { deadline_ms: 200 }, 50)],
      { never_started: 1 },
    ],
    ['the first ending counts', [admitted(1), step('absorbed'), step('lapsed')], { kept: 1 }],
    ['a late hand-over', [admitted(1), step('handed_over', {}, 2)], { late: 1 }],
    ['an id used again', [admitted(1), step('lapsed'), admitted(100)], { lapsed: 1, open: 1 }],
  ])('%s', async (_name, records, states) => {
    const { promises } = await verdictOn(exportOf([[{}, ...records]]))
    expect(Object.fromEntries(Object.entries(promises).filter(([, count]) => count > 0))).toEqual(states)
  })

  test('the limits cut lists short, but no count', async () => {
    const text = exportOf([[{}, admitted(1), { outcome: 'constructor' }, admitted(1, 'b'), {}]])
    const verdict = await verdictOn(text, { unendedPromises: 2, listedBrokenPromises: 1, namedOutcomes: 3 })
    expect(verdict.outcomes).toEqual({ epoch_opened: 1, admitted: 2, constructor: 1, '(other)': 1 })
    expect(verdict.broken_promises).toEqual([{ id: 'a', state: 'never_started', line: 3, deadline_ms: 1 }])
    expect(report(verdict)).toMatch(/^Broken +2, of which 1 are listed$/m)
    await expect(verdictOn(text, { unendedPromises: 1 })).rejects.toThrow('unended at line 5')
  })
})

test('the report can show the last time that the format allows', async () => {
  expect(report(await verdictOn(exportOf([[{}]], { time_ms: 2 ** 53 - 1 })))).toContain('9007199254740991 ms')
})
