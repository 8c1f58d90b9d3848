import { type PacketType, packetTypes } from '@a2a/core'
import { Option } from 'commander'
import { type Cli, commandNamed, defineCommand, examples, repeated } from '../define-command.ts'
import { describeStanding } from '../describe.ts'
import { exitStatus } from '../exit-status.ts'

type Flags = { problem: string; fix: string; tag?: string[]; target?: string; type?: PacketType }

export function addLearn(cli: Cli): void {
  const command = commandNamed('learn', 'store a lesson of your own', 'It stays private until you send it.')
    .requiredOption('--problem <text>', 'what went wrong, best in the words of the error')
    .requiredOption('--fix <text>', 'what solved it')
    .option('--tag <tag>', 'a keyword (repeatable)', repeated)
    .option('--target <topic>', "the topic on which a receiver's evaluator should try it")
    .addOption(new Option('--type <type>', 'the kind of lesson (default: failure_mode)').choices(packetTypes))
    .addHelpText(
      'after',
      examples('a2a learn --problem "npm ci: ERESOLVE" --fix "Align the peer versions" --tag npm'),
    )

  defineCommand<Flags>(cli, command, async (call, { problem, fix, tag, target, type }) => {
    const peer = await call.peer()
    const lesson = await peer.learn({ problem, fix, tags: tag, target, type })
    call.print(lesson, () => describeStanding(lesson))
    return lesson.status === 'active' || lesson.status === 'isolated' ? exitStatus.done : exitStatus.failed
  })
}
