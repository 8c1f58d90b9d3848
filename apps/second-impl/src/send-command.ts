import { createReadStream } from 'node:fs'
import { canonical } from './canonical.ts'
import { endpointOf, send } from './client.ts'
import type { JsonObject } from './json.ts'
import { parseObject } from './parse.ts'
import { readUpTo } from './post.ts'
import { messageOf, printable } from './text.ts'
import { HELP_OPTION, keyFrom, readArguments, showHelp, UsageError } from './usage.ts'

/** Indentation and escapes can make a file much longer than the message in it. */
const MAX_FILE_MIB = 16
const BYTE_ORDER_MARK = Buffer.from('\ufeff')

export async function sendCommand(args: string[]): Promise<number> {
  const { values, positionals } = readArguments({
    args,
    allowPositionals: true,
    options: {
      ...HELP_OPTION,
      to: { type: 'string' },
      'sign-key': { type: 'string' },
      json: { type: 'boolean' },
    },
  })
  if (values.help) return showHelp()
  const [file] = positionals
  if (file === undefined || positionals.length > 1)
    throw new UsageError('send takes one FILE, or - for stdin')
  const endpoint = endpointOf(values.to ?? '')
  if (!endpoint) throw new UsageError('--to must be an http or https URL, with no query or fragment')

  const reply = await send(await readMessage(file), endpoint, { key: keyFrom(values['sign-key']) })
  console.log(printable(canonical(reply)))
  return reply.get('status') === 'rejected' ? 1 : 0
}

async function readMessage(file: string): Promise<JsonObject> {
  try {
    const bytes = await readUpTo(
      file === '-' ? process.stdin : createReadStream(file),
      MAX_FILE_MIB * 2 ** 20,
    )
    if (!bytes) throw new Error(`it is larger than ${MAX_FILE_MIB} MiB`)
    return parseObject(bytes.subarray(0, 3).equals(BYTE_ORDER_MARK) ? bytes.subarray(3) : bytes)
  } catch (error) {
    throw new Error(`cannot read a JSON message from ${file === '-' ? 'stdin' : file}: ${messageOf(error)}`)
  }
}
