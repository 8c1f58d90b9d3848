import { createRequire } from 'node:module'
import { Command } from 'commander'
import { type Cli, withCommonOptions } from './define-command.ts'
import type { ExitStatus } from './exit-status.ts'

const { version } = createRequire(import.meta.url)('../package.json') as { version: string }

export type AddCommand = (cli: Cli) => void

export function buildProgram(
  commands: AddCommand[],
  bin: string,
  finish: (status: ExitStatus) => void,
): Command {
  const program = withCommonOptions(new Command('a2a'))
    .description('Share what agents learn, and use a lesson only on evidence of your own.')
    .version(version)
    // Else a value such as `--fix "-V"` would be taken for one of the options above.
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText(
      'after',
      `
Start with "a2a demo". "a2a COMMAND --help" explains each command.
Exit status: 0 done, 1 refused or failed, 2 wrong usage.`,
    )

  const cli: Cli = { program, bin, finish }
  for (const add of commands) add(cli)
  return program
}
