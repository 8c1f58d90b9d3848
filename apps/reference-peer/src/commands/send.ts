import { existsSync } from 'node:fs'
import { A2AError, isA2AError, type ProtocolVersion } from '@a2a/core'
import type { Peer, SendOptions } from '@a2a/peer'
import { Option } from 'commander'
import { type Cli, commandNamed, defineCommand, examples } from '../define-command.ts'
import { describeRedactions, describeReply } from '../describe.ts'
import { exitStatus } from '../exit-status.ts'
import { readJsonObject } from '../files.ts'
import { tell } from '../output.ts'
import { resolveSignKey, type SignKeyFlags, withSignKeyOptions } from '../sign-key.ts'

type Flags = SignKeyFlags & { to: string; protocol?: ProtocolVersion }

export function addSend(cli: Cli): void {
  const command = withSignKeyOptions(
    commandNamed(
      'send',
      'send a lesson or a message to a peer',
      'The reply is checked, and passing faults are retried.',
    )
      .argument(
        '<file|id>',
        'a JSON file with a message of any kind, - for standard input, or a stored lesson',
      )
      .requiredOption('--to <name|url>', "a peer's name, or its base URL"),
  )
    .addOption(
      new Option('--protocol <version>', 'with 0.3, leave out what such a peer refuses').choices([
        '0.3',
        '0.4',
      ]),
    )
    .addHelpText(
      'after',
      examples(
        'a2a send lesson-5f0c1e9a7b3d2c48 --to http://127.0.0.1:8002',
        'a2a send packet.json --to https://peer.example --sign-key-file team.key',
      ),
    )

  defineCommand<Flags>(cli, command, async (call, flags, [source = '']) => {
    const peer = await call.peer()
    const options: SendOptions = {
      // People paste the endpoint as often as the base URL.
      to: flags.to.replace(/\/a2a\/message$/, ''),
      protocol: flags.protocol,
      onRedacted: (removed) => describeRedactions(removed).forEach(tell),
      signKey: await resolveSignKey(flags, await call.config()),
    }
    const reply =
      source === '-' || existsSync(source)
        ? await peer.sendMessage(await readJsonObject(source), options)
        : await sendStored(peer, source, options)

    call.print(reply, () => describeReply(reply))
    return 'status' in reply && reply.status === 'rejected' ? exitStatus.failed : exitStatus.done
  })
}

function sendStored(peer: Peer, id: string, options: SendOptions) {
  return peer.send(id, options).catch((error: unknown) => {
    if (!isA2AError(error, 'lesson_not_found')) throw error
    throw new A2AError(error.code, `${id} is neither a file nor a lesson's id`)
  })
}
