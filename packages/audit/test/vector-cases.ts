// The source of schema/vectors/audit.json. Every expected answer is written here by the specification, not computed.
import { jwksOf } from '@a2a/crypto'
import { formatProofFile, proveInclusion, sha256 } from '../src/index.ts'
import { signCheckpoint } from '../src/log/checkpoint.ts'
import {
  allow,
  authority,
  deny,
  edit,
  epochId,
  eventfulLog,
  fileOf,
  first,
  forgeJws,
  logOf,
  many,
  payloadOf,
  renumber,
  reseal,
  rotated,
  startMs,
  step,
  stranger,
} from './fixtures.ts'
import { naiveTree } from './naive-tree.ts'

export async function buildVectors() {
  return {
    jwks: jwksOf(rotated),
    invalid_jwks: invalidJwks(),
    ...(await recordCases()),
    ...(await proofCases()),
    valid_exports: await validExports(),
    invalid_exports: [...(await alteredExports()), ...(await dishonestExports())].map(
      ([why, line, code, text]) => ({
        why,
        line,
        code,
        text: Array.isArray(text) ? fileOf(text) : text,
      }),
    ),
  }
}

function invalidJwks() {
  const [key] = jwksOf(first).keys
  return [
    ['No keys', []],
    ["A kid that is another key's thumbprint", [{ ...jwksOf(stranger).keys[0], kid: key.kid }]],
    ['Another curve', [{ ...key, crv: 'X25519' }]],
    ['A key twice', [key, key]],
  ].map(([why, keys]) => ({ why, jwks: { keys } }))
}

async function recordCases() {
  const [opening, plain] = (await logOf(allow)).records
  const changed = (change) => forgeJws({ ...plain.claims, ...change })
  const json = JSON.stringify(payloadOf(plain.jws))
  const folded = { outcome: 'folded', count: 3, span: { from_ms: 1, to_ms: 2 } }
  const previous = { epoch: epochId(9), size: 4, root: sha256('') }
  const handOver = {
    id: 'a',
    deadline_ms: startMs,
    attempt: 2,
    inherited: ['grant'],
    operator: 'carol',
    record: plain.hash,
  }
  const spare = String.fromCharCode(plain.jws.charCodeAt(plain.jws.length - 1) + 1)

  const valid = [
    ['The first record of a log', opening.jws],
    ['The fewest members', plain.jws],
    [
      'Digests in both spellings, and an authority',
      changed({ request: sha256(''), subject: 'ab'.repeat(32), authority }),
    ],
    ['A commitment taken over from another operator', changed({ outcome: 'resumed', commitment: handOver })],
    ['Folded refusals', changed(folded)],
    ['An outcome that the specification does not list', changed({ outcome: 'escalated' })],
    [
      'A restart that acknowledges its predecessor',
      forgeJws({ ...opening.claims, reason: 'restored', previous }),
    ],
    ['The other name of the algorithm', forgeJws(plain.claims, { header: { alg: 'Ed25519' } })],
    ['A later key of the same issuer', forgeJws(plain.claims, { identity: rotated })],
  ]
  const malformed = [
    ['Two parts', plain.jws.slice(0, -87)],
    ['Spare bits set in the signature', plain.jws.slice(0, -1) + spare],
    ['A trailing newline', `${plain.jws}\n`],
    ['The algorithm none', forgeJws(plain.claims, { header: { alg: 'none' } })],
    ['Another typ', forgeJws(plain.claims, { header: { typ: 'JWT' } })],
    ['A key in the header', forgeJws(plain.claims, { header: { jwk: first.current.jwk } })],
    ['A payload with a space', forgeJws(json.replace(':', ': '))],
    ['A member twice', forgeJws(json.replace('{', '{"action":"read",'))],
    ['A number written with a fraction', forgeJws(json.replace('"seq":1', '"seq":1.0'))],
    ['A number past 2^53 - 1', forgeJws(json.replace('"seq":1', '"seq":9007199254740992'))],
    ['An unknown member', changed({ note: 'hello' })],
    ['No asker', changed({ asker: undefined })],
    ['Null for an optional member', changed({ reason: null })],
    ['A sentence as the reason', changed({ reason: 'the password is hunter2' })],
    ['A name that ends in a newline', changed({ asker: 'alice\n' })],
    ['A name of 161 characters', changed({ asker: 'a'.repeat(161) })],
    ['No prev after seq 0', changed({ prev: undefined })],
    ['A prev at seq 0', forgeJws({ ...opening.claims, prev: plain.hash })],
    ['Another outcome at seq 0', changed({ seq: 0, prev: undefined })],
    ['An epoch opened after seq 0', changed({ outcome: 'epoch_opened' })],
    ['A previous epoch on an ordinary record', changed({ previous })],
    ['A count on an ordinary record', changed({ count: 2 })],
    ['Folded refusals with no span', changed({ ...folded, span: undefined })],
    ['A span that ends before it begins', changed({ ...folded, span: { from_ms: 2, to_ms: 1 } })],
    [
      'A chain that does not end with the grant',
      changed({ authority: { ...authority, grant: sha256('root') } }),
    ],
    [
      'An epoch that is its own predecessor',
      forgeJws({ ...opening.claims, previous: { ...previous, epoch: epochId(1) } }),
    ],
  ]
  const invalid = [
    ...malformed.map(([why, jws]) => [why, 'malformed', jws]),
    ["A stranger's key", 'unknown_key', forgeJws(plain.claims, { identity: stranger })],
    ['A payload changed after signing', 'bad_signature', changed(deny).slice(0, -86) + plain.jws.slice(-86)],
    [
      'An issuer that is the newest key, not the first',
      'wrong_issuer',
      changed({ issuer: rotated.current.id }),
    ],
  ]
  return {
    valid_records: valid.map(([why, jws]) => ({ why, jws, hash: sha256(jws.slice(0, -87)) })),
    invalid_records: invalid.map(([why, code, jws]) => ({ why, code, jws })),
  }
}

async function proofCases() {
  const entries = [...'abcdefg']
  const naive = naiveTree(entries)
  const log = await logOf(...many(4))
  const head = await log.treeHead()
  const { note } = signCheckpoint(head, first)
  const cosignature = `— witness.example ${Buffer.alloc(76, 7).toString('base64')}\n`
  return {
    trees: [
      {
        why: 'Seven leaves, so that the tree is uneven at every level',
        entries,
        roots: entries.map((_, index) => naive.root(index + 1)),
        inclusion: entries.map((_, index) => naive.inclusion(index, 7)),
        consistency: entries.map((_, index) => naive.consistency(index + 1, 7)),
      },
    ],
    valid_checkpoints: [
      { why: 'One signature', note, ...head },
      { why: 'A signature by an unknown key is skipped', note: note + cosignature, ...head },
    ],
    invalid_checkpoints: [
      ['A size with a leading zero', 'malformed', note.replace('\n5\n', '\n05\n')],
      ['An extension line', 'malformed', note.replace('\n\n', '\nmore\n\n')],
      ['No final newline', 'malformed', note.slice(0, -1)],
      ['A size changed after signing', 'bad_signature', note.replace('\n5\n', '\n6\n')],
      ['Only a signature by an unknown key', 'unknown_key', note.replace(/— .*\n/, cosignature)],
      [
        'Another issuer in the origin',
        'wrong_issuer',
        signCheckpoint(head, { ...first, fingerprint: stranger.fingerprint }).note,
      ],
    ].map(([why, code, note]) => ({ why, code, note })),
    proof_files: [
      {
        why: 'The third of five records',
        jws: log.records[2].jws,
        text: formatProofFile(await proveInclusion(log, { seq: 2 })),
      },
    ],
  }
}

async function validExports() {
  const small = await (await logOf(allow, deny)).lines()
  const eventful = await eventfulLog()
  const due = { deadline_ms: startMs + 10 }
  const promises = await logOf(
    ...['failed', 'handed', 'late', 'lapsed'].map((id) => step('admitted', id, due)),
    step('resumed', 'taken', { deadline_ms: startMs + 11, operator: 'carol' }),
  )
  promises.nowMs += 10
  await promises.add(step('failed', 'failed'), step('handed_over', 'handed', { operator: 'carol' }))
  promises.nowMs += 1
  await promises.add(step('completed', 'late'), step('lapsed', 'lapsed'))

  const none = { kept: 0, handed_over: 0, open: 0, late: 0, lapsed: 0, never_started: 0, never_ended: 0 }
  const one = { records: 3, epochs: 1, restarts: 0, promises: none }
  const two = { epochs: 2, restarts: 1 }
  const filtered = async (filter) => fileOf(await eventful.lines({ filter }))
  return [
    { why: 'One epoch', ...one, text: fileOf(small) },
    {
      why: 'A byte order mark, CRLF and a final blank line',
      ...one,
      text: `\ufeff${small.join('\r\n')}\r\n\r\n`,
    },
    { why: 'No final newline', ...one, text: small.join('\n') },
    {
      why: 'A rotation, a restart, and a promise kept across both',
      records: 13,
      ...two,
      promises: { ...none, kept: 1, never_started: 1, never_ended: 1 },
      text: fileOf(await eventful.lines()),
    },
    {
      why: 'Promises that end at and just after their deadlines, and one due at the time of the export',
      ...one,
      records: 10,
      promises: { ...none, kept: 1, handed_over: 1, late: 1, lapsed: 1, open: 1 },
      text: fileOf(await promises.lines()),
    },
    {
      why: 'Filtered by workflow',
      records: 4,
      ...two,
      promises: none,
      text: await filtered({ workflow: 'trip-7' }),
    },
    {
      why: 'Filtered by outcome, so promises are not judged',
      records: 4,
      ...two,
      text: await filtered({ outcome: 'deny' }),
    },
    {
      why: 'A filter that nothing matches',
      records: 2,
      ...two,
      promises: none,
      text: await filtered({ asker: 'nobody' }),
    },
  ]
}

/** What someone without the key can do to a file. */
async function alteredExports() {
  const log = await logOf(allow, deny)
  const lines = await log.lines()
  const filtered = await (await logOf(deny, allow, deny)).lines({ filter: { outcome: 'deny' } })
  const epochs = await (await (await logOf()).open(2, 'restored')).lines()
  const { jws, claims } = log.records[2]
  const { checkpoint } = JSON.parse(lines[4])
  const proofAt = (number) => JSON.parse(filtered[number - 1]).proof
  const laterHeader = JSON.parse((await log.lines({ nowMs: startMs + 1 }))[0]).header
  const turned = forgeJws({ ...claims, outcome: 'allow' }).slice(0, -86) + jws.slice(-86)
  return [
    ['An empty file', 1, 'truncated', ''],
    ['The last line dropped', 5, 'truncated', lines.slice(0, -1)],
    ['Cut at the end of an epoch', 4, 'truncated', epochs.slice(0, 3)],
    ['The seal taken off', 6, 'truncated', edit(lines, 5, { seal: undefined })],
    ['Cut within a line', 2, 'malformed', `${lines[0]}\n${lines[1].slice(0, 100)}`],
    ['A blank line before the end', 2, 'malformed', lines.toSpliced(1, 0, '')],
    ['A space added', 3, 'malformed', lines.with(2, lines[2].replace(':', ': '))],
    ['A line of 16,385 bytes', 1, 'line_too_long', ['x'.repeat(16_385)]],
    ['The first line dropped', 1, 'line_number', lines.slice(1)],
    ['A line repeated', 3, 'line_number', lines.toSpliced(2, 0, lines[1])],
    ['The last line repeated', 6, 'misplaced', [...lines, lines[4]]],
    ['The header dropped and the rest renumbered', 1, 'misplaced', renumber(lines.slice(1))],
    ['A second header', 2, 'misplaced', renumber([lines[0], ...lines])],
    ['A checkpoint with no records', 2, 'misplaced', renumber([lines[0], lines[4]])],
    ['A proof taken off', 3, 'misplaced', edit(filtered, 3, { proof: undefined, size: undefined })],
    ['A refusal turned into consent', 4, 'bad_signature', edit(lines, 4, { record: turned })],
    [
      'The opening record dropped and the rest renumbered',
      2,
      'broken_chain',
      renumber(lines.toSpliced(1, 1)),
    ],
    ['A record dropped and the rest renumbered', 3, 'broken_chain', renumber(lines.toSpliced(2, 1))],
    [
      'The last record dropped and the rest renumbered',
      4,
      'checkpoint_mismatch',
      renumber(lines.toSpliced(3, 1)),
    ],
    ['A checkpoint dropped and the rest renumbered', 3, 'epoch_mismatch', renumber(epochs.toSpliced(2, 1))],
    ['An epoch dropped and the rest renumbered', 3, 'seal_mismatch', renumber(epochs.toSpliced(1, 2))],
    [
      'A filtered record dropped and the rest renumbered',
      4,
      'seal_mismatch',
      renumber(filtered.toSpliced(2, 1)),
    ],
    [
      'Filtered records swapped and renumbered',
      4,
      'broken_chain',
      renumber(filtered.toSpliced(2, 2, filtered[3], filtered[2])),
    ],
    ['A proof with a hash too few', 3, 'bad_proof', edit(filtered, 3, { proof: proofAt(3).slice(1) })],
    [
      "A hash changed in an epoch's first proof",
      2,
      'bad_proof',
      edit(filtered, 2, { proof: proofAt(2).with(0, sha256('')) }),
    ],
    ['A size changed to one that the proof also fits', 3, 'bad_proof', edit(filtered, 3, { size: 3 })],
    [
      'A signature added to the checkpoint',
      5,
      'malformed',
      edit(lines, 5, { checkpoint: `${checkpoint}— witness.example AAAAAAAA\n` }),
    ],
    ['The header of a later export', 5, 'seal_mismatch', edit(lines, 1, { header: laterHeader })],
  ]
}

/** What takes the key: each of these is numbered and sealed as it should be. */
async function dishonestExports() {
  const log = await logOf(allow, deny)
  const lines = await log.lines()
  const head = await log.treeHead()
  const filtered = await log.lines({ filter: { outcome: 'deny' } })
  const allowed = (await log.lines({ filter: { outcome: 'allow' } }))[2]
  const withRecord = (given, number, change, identity = first) => {
    const record = forgeJws({ ...payloadOf(JSON.parse(given[number - 1]).record), ...change }, { identity })
    return edit(given, number, { record })
  }
  const withCheckpoint = (change, identity = first) =>
    reseal(edit(lines, 5, { checkpoint: signCheckpoint({ ...head, ...change }, identity).note }))

  const afterRotation = await logOf()
  afterRotation.identity = rotated
  const stepBack = withRecord(await (await afterRotation.add(allow, deny)).lines(), 4, {})
  const twice = [...edit(lines, 5, { seal: undefined }), ...lines.slice(1)]
  const shortened = await (await (await logOf(allow)).open(2, 'restored', { ...head, size: 1 })).lines()
  return [
    [
      'A record replaced, so that the next does not follow',
      4,
      'broken_chain',
      reseal(withRecord(lines, 3, { asker: 'carol' })),
    ],
    ['The last record replaced', 5, 'checkpoint_mismatch', reseal(withRecord(lines, 4, { asker: 'carol' }))],
    ['A step back to an older key', 4, 'key_order', reseal(stepBack, rotated)],
    ['A record by a newer key than the export', 4, 'key_order', reseal(withRecord(lines, 4, {}, rotated))],
    ['A checkpoint by another key than the header', 5, 'key_order', withCheckpoint({}, rotated)],
    ['A seal by another key than the header', 5, 'key_order', reseal(lines, rotated)],
    ['The checkpoint of another epoch', 5, 'epoch_mismatch', withCheckpoint({ epoch: epochId(2) })],
    ['An epoch twice', 6, 'epoch_mismatch', reseal(twice)],
    ['A restart that acknowledges less than the export holds', 5, 'epoch_mismatch', shortened],
    ['A record outside the filter', 3, 'outside_filter', reseal(filtered.toSpliced(2, 0, allowed))],
    ['A seal over another filter', 5, 'seal_mismatch', reseal(lines, first, { filter: { asker: 'bob' } })],
    ['A seal over other lines', 5, 'seal_mismatch', reseal(lines, first, { digest: sha256('') })],
  ]
}
