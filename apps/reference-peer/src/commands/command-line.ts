import { fileURLToPath } from 'node:url'
import { inspect } from 'node:util'
import { errorMessage, isA2AError } from '@a2a/core'
import { CommanderError } from 'commander'
import { withoutPassword } from '../database-url.ts'
import { type ExitStatus, exitStatus } from '../exit-status.ts'
import { dropUnsetVariables } from '../hosts/environment.ts'
import { printJson, tell } from '../output.ts'
import { type AddCommand, buildProgram } from '../program.ts'

export const commandLine = (commands: AddCommand[]) => (args: string[], binUrl: string) =>
  run(commands, args, binUrl)

/** Runs one command. Whatever goes wrong, the user gets one line; `A2A_DEBUG=1` adds the stack. */
async function run(commands: AddCommand[], args: string[], binUrl: string): Promise<ExitStatus> {
  // The reader has gone, as in `a2a list | head`, and that is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') tell(`a2a: cannot write the output: ${error.message}`)
    process.exit(error.code === 'EPIPE' ? exitStatus.done : exitStatus.failed)
  })

  // An installed entry refers to variables that may be unset. They must be gone before the server picks its home.
  if (args[0] === 'mcp') dropUnsetVariables(process.env)

  let status: ExitStatus = exitStatus.done
  try {
    await buildProgram(commands, fileURLToPath(binUrl), (outcome) => {
      status = outcome
    }).parseAsync(args, { from: 'user' })
    return status
  } catch (error) {
    // Commander has printed its own message, or the help that was asked for.
    if (error instanceof CommanderError && error.exitCode === 0) return exitStatus.done
    const code = error instanceof CommanderError ? 'usage' : isA2AError(error) ? error.code : 'unexpected'
    const message = withoutPassword(errorMessage(error))
    if (!(error instanceof CommanderError)) tell(`a2a: ${message}`)
    if (process.env.A2A_DEBUG) console.error(withoutPassword(inspect(error)))
    if (args.includes('--json')) printJson({ error: { code, message } })
    return code === 'usage' || code === 'invalid_url' ? exitStatus.usage : exitStatus.failed
  }
}
