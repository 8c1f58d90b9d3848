import { type ParseArgsConfig, parseArgs } from 'node:util'
import { messageOf, printable } from './text.ts'

const HELP = `A client, an in-memory receiver and an audit verifier for the AI-Oriented A2A protocol.

Usage:
  a2a-second serve [options]           Receive messages until SIGINT or SIGTERM
  a2a-second send FILE --to URL        Send one message of any kind and print the reply
  a2a-second verify FILE --jwks FILE   Verify an audit export, or one signed record, and sum it up

A FILE of - is stdin. -h or --help shows this help.

Options of serve:
  --port N                Default 8002; 0 picks a free port
  --host H                Default 127.0.0.1; beyond loopback it needs a key
  --replay-window S       Refuse a repeated nonce, and a timestamp more than S seconds off
  --core-constraint T     A constraint that no negotiation may target; can be repeated

Options of send:
  --to URL                The peer's base URL, such as http://127.0.0.1:8002
  --json                  Has no effect: the reply is always JSON

Options of serve and send:
  --sign-key K            The shared key. A2A_SIGN_KEY also sets it, and keeps it out of process lists

Options of verify:
  --jwks FILE             The issuer's public keys, newest first, from a source that you trust
  --json                  Print the summary, or the fault, as one JSON value

Exit status:
  0   Absorbed, isolated or an ack; or the file verifies, even if it shows broken promises
  1   Rejected, or the file does not verify, or a failure
  2   Wrong usage`

/** Each command parses this with its other options, so that a value or a file named `-h` is not taken for it. */
export const HELP_OPTION = { help: { type: 'boolean', short: 'h' } } as const

export function showHelp(): number {
  console.log(HELP)
  return 0
}

export class UsageError extends Error {}

export function readArguments<Config extends ParseArgsConfig>(
  config: Config,
): ReturnType<typeof parseArgs<Config>> {
  try {
    return parseArgs(config)
  } catch (error) {
    throw new UsageError(messageOf(error).replaceAll('\n', ' '))
  }
}

/** The empty string counts as no key. */
export const keyFrom = (option: string | undefined): string | undefined =>
  (option ?? process.env.A2A_SIGN_KEY) || undefined

export const complain = (problem: unknown): void =>
  console.error(`a2a-second: ${printable(messageOf(problem))}`)
