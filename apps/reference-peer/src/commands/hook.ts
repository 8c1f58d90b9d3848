import { A2AError, errorMessage } from '@a2a/core'
import { CommanderError } from 'commander'
import { createCommand } from '../define-command.ts'
import { exitStatus } from '../exit-status.ts'
import { hostNamed, hostNames } from '../hosts/names.ts'
import { printableJson, printStderr } from '../output.ts'

/**
 * The deadline counts from the start of the process. It is just short of the 10 s that "a2a install" tells hosts to allow, because on a
 * busy machine a hook that waits for nothing can still take seconds.
 */
const deadlineMs = 9000

/** Hosts take exit status 2 as "block" and others as a fault to show, so this command always exits 0. */
export const hookCommand = createCommand(
  'hook',
  "follow a coding agent's commands, and give it the lessons for those that fail",
  '"a2a install" sets it up. It reads the event on standard input, and always exits 0.',
)
  .argument('<host>', hostNames.join(', '))

  .exitOverride(({ code, message }) => {
    throw new CommanderError(exitStatus.done, code, message)
  })
  .run(async (call, _flags, [name]) => {
    let isFinished = false
    // The deadline outlasts the answer, because closing the store can hang too.
    const exitAtDeadline = () => {
      if (!isFinished) printStderr(`a2a: the hook gave up after ${deadlineMs} ms`)
      process.exit(exitStatus.done)
    }
    setTimeout(exitAtDeadline, Math.max(deadlineMs - performance.now(), 0)).unref()

    try {
      const host = hostNamed(name)
      if (!host) throw new A2AError('usage', `the host must be one of ${hostNames.join(', ')}`)
      const { handleEvent } = await import('../hook/handle-event.ts')
      await handleEvent(host, call, (answer) =>
        process.stdout.write(`${printableJson(JSON.stringify(answer))}\n`),
      )
      isFinished = true
      await call.close()
    } catch (error) {
      isFinished = true
      printStderr(`a2a: ${errorMessage(error)}`)
    }
  })
