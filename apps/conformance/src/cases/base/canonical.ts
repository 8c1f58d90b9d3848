import { badSignature, result } from '../../client/expectations.ts'
import { vectors } from '../../schema.ts'
import { type Case, forEachOf } from '../case.ts'
import { packetHolding } from '../messages.ts'
import { embeddableVectors } from './json.ts'

// What the receiver then makes of such odd content is its own affair.
const verified = result(
  'any answer but a failed signature',
  ({ prefix }) => prefix !== 'signature verification failed',
)

type Sample = {
  name: string
  subject: string
  cites: string[]
  texts: string[]
  /**
   * A careless reader takes these two texts for one value, but a signature over the first must not fit the second.
   */
  lookalikes?: [string, string]
}

const samples: Sample[] = [
  {
    name: 'whole-floats',
    subject: 'whole floats',
    cites: ['JSON-6', 'JSON-11'],
    texts: ['[1.0, 0.0, -0.0, 250.0]', '[5e0, 2.50E+3]'],
    lookalikes: ['4.0', '4'],
  },
  {
    name: 'exponents',
    subject: 'very small and very large floats',
    cites: ['JSON-11'],
    texts: ['[0.0001, 0.00002, 6e-7]', '[1e15, 1e16, 3.5e20, 1e300]'],
  },
  {
    name: 'not-finite',
    subject: 'NaN and the infinities',
    cites: ['JSON-1', 'JSON-6', 'JSON-11'],
    texts: ['[NaN, Infinity, -Infinity]', '1e999'],
    lookalikes: ['null', 'NaN'],
  },
  {
    name: 'big-integers',
    subject: 'integers beyond 2^53',
    cites: ['JSON-5', 'JSON-10'],
    texts: ['[18446744073709551615, -9007199254740993, -0]', `1${'0'.repeat(40)}`],
    lookalikes: ['9007199254740992', '9007199254740993'],
  },
  {
    name: 'numeric-keys',
    subject: 'keys that look like numbers',
    cites: ['JSON-8'],
    texts: ['{"20": "a", "3": "b", "100": "c", "-": "d"}'],
  },
  {
    name: 'non-ascii',
    subject: 'keys and text outside ASCII',
    cites: ['JSON-8', 'JSON-9'],
    texts: [
      '{"\\u9501": "\\u8d85\\u65f6", "\\u00fcber": "na\\u00efve", "z": 1}',
      '{"锁": "超时", "über": 1}',
    ],
    lookalikes: ['"\\u00e9"', '"e\\u0301"'],
  },
  {
    name: 'astral-keys',
    subject: 'keys beyond U+FFFF',
    cites: ['JSON-8'],
    texts: ['{"\\ud83d\\udd12": 1, "\\uff21": 2, "a": 3}'],
  },
  {
    name: 'escapes',
    subject: 'escaped characters',
    cites: ['JSON-9'],
    texts: ['"\\u0009\\u001B\\/\\u007f\\u2028<&>\\u0022"'],
  },
  {
    name: 'repeated-keys',
    subject: 'a repeated key',
    cites: ['JSON-3'],
    texts: ['{"tries": 1, "wait": 2, "tries": 3}'],
    lookalikes: ['{"tries": 1}', '{"tries": 1, "tries": 3}'],
  },
  {
    name: 'proto-key',
    subject: 'a __proto__ key',
    cites: ['JSON-4'],
    texts: ['{"__proto__": {"tries": 1}, "constructor": 2}'],
    lookalikes: ['{}', '{"__proto__": {"tries": 1}}'],
  },
]

export const canonicalCases: Case[] = [
  ...samples.map<Case>(({ name, subject, cites, texts, lookalikes }) => ({
    id: `canonical/${name}`,
    title: `verifies a signature over ${subject}`,
    cites: ['SIG-1', ...cites],
    needs: { key: true },
    async run(peer) {
      for (const text of texts) await peer.send(packetHolding(text), verified, text)
      if (!lookalikes) return
      const [signedText, sentText] = lookalikes
      const swapped = { ...peer.seal(packetHolding(signedText)), content: packetHolding(sentText).content }
      await peer.send(swapped, badSignature, `signed over ${signedText}, sent as ${sentText}`)
    },
  })),
  {
    id: 'canonical/vectors',
    title: 'verifies a signature over each text of canonical.json and hmac.json',
    cites: ['SIG-1', 'JSON-8', 'JSON-9', 'JSON-10', 'JSON-11'],
    needs: { key: true },
    run: forEachOf([...embeddableVectors, ...vectors.hmac.sign], (peer, { why, text }) =>
      peer.send(packetHolding(text), verified, why),
    ),
  },
]
