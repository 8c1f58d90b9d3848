import { createRequire } from 'node:module'
import { Command } from 'commander'
import { addAudit } from './commands/audit.ts'
import { addDemo } from './commands/demo.ts'
import { addDoctor } from './commands/doctor.ts'
import { addGrant } from './commands/grant.ts'
import { addHook } from './commands/hook.ts'
import { addInstall } from './commands/install.ts'
import { addLearn } from './commands/learn.ts'
import { addList, addShow } from './commands/list.ts'
import { addMcp } from './commands/mcp.ts'
import { addNegotiation } from './commands/negotiate.ts'
import { addInvite, addJoin } from './commands/pair.ts'
import { addIdentity, addPeers } from './commands/peers.ts'
import { addReview } from './commands/review.ts'
import { addFeedback, addSearch } from './commands/search.ts'
import { addSend } from './commands/send.ts'
import { addServe } from './commands/serve.ts'
import { addRetract, addShare, addSync } from './commands/share.ts'
import { addBackup, addMove, addRestore } from './commands/store.ts'
import { addExport, addImport } from './commands/transfer.ts'
import { type Cli, withCommonOptions } from './define-command.ts'
import type { ExitStatus } from './exit-status.ts'

const { version } = createRequire(import.meta.url)('../package.json') as { version: string }

/** In the order in which the help lists them. */
const commands = [
  addDemo,
  addLearn,
  addSearch,
  addFeedback,
  addInstall,
  addHook,
  addImport,
  addExport,
  addMcp,
  addServe,
  addInvite,
  addJoin,
  addPeers,
  addIdentity,
  addShare,
  addRetract,
  addSync,
  addSend,
  addNegotiation,
  addList,
  addShow,
  addReview,
  addGrant,
  addAudit,
  addDoctor,
  addBackup,
  addRestore,
  addMove,
]

export function buildProgram(bin: string, finish: (status: ExitStatus) => void): Command {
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
