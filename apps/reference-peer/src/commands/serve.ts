import { Option } from 'commander'
import {
  type Cli,
  commandNamed,
  defineCommand,
  examples,
  positiveNumber,
  repeated,
  wholeNumber,
} from '../define-command.ts'
import { createLogger, type LogLevel, logLevels } from '../log.ts'
import { resolveSignKey, type SignKeyFlags, withSignKeyOptions } from '../sign-key.ts'
import { stopRequested } from '../signals.ts'

type Flags = SignKeyFlags & {
  port?: number
  host?: string
  allowAnonymous?: boolean
  replayWindow?: number
  coreConstraint?: string[]
  trialCommand?: string
  unmetered?: boolean
  logLevel?: LogLevel
}

export function addServe(cli: Cli): void {
  const command = withSignKeyOptions(
    commandNamed(
      'serve',
      'receive lessons from other peers',
      'A lesson waits for "a2a approve" unless a trial shows that it helps.',
    )
      .option('--port <n>', 'the port; 0 picks a free one (default: 8002)', wholeNumber(0, 65_535))
      .option('--host <address>', 'the address; beyond loopback it needs a key (default: 127.0.0.1)')
      .option('--allow-anonymous', 'listen beyond loopback with no key'),
  )
    .option(
      '--replay-window <seconds>',
      'refuse repeated nonces, and timestamps further off than this',
      positiveNumber,
    )
    .option('--core-constraint <text>', 'a constraint that no negotiation can change (repeatable)', repeated)
    .option(
      '--trial-command <command>',
      'your evaluator: it reads one JSON request a line and answers {"score": 0..1}',
    )
    .option('--ephemeral', 'use a throwaway home, deleted on exit')
    .option('--unmetered', "lift each sender's rates and quotas")
    .addOption(
      new Option('--log-level <level>', 'for the JSON log on stderr (default: info)').choices(logLevels),
    )
    .addHelpText(
      'after',
      examples(
        'a2a serve',
        'a2a serve --sign-key-file team.key --replay-window 600 --trial-command "python3 evaluate.py"',
      ),
    )

  defineCommand<Flags>(cli, command, async (call, flags) => {
    const stopping = stopRequested()
    const config = await call.config()
    const logger = await createLogger(flags.logLevel ?? config.logLevel ?? 'info')
    const signKey = await resolveSignKey(flags, config)
    const replayWindowSeconds = flags.replayWindow ?? config.replayWindowSeconds
    const trialCommand = flags.trialCommand ?? config.trials?.command

    const peer = await call.peer({
      logger,
      signKey,
      replayWindowSeconds,
      trialCommand,
      // A flag adds to the config's constraints, so that it can never loosen them.
      coreConstraints: [...(config.coreConstraints ?? []), ...(flags.coreConstraint ?? [])],
      unmetered: flags.unmetered,
    })
    const address = await peer.listen({
      port: flags.port ?? config.port,
      host: flags.host ?? config.host,
      allowAnonymous: flags.allowAnonymous ?? config.allowAnonymous,
    })
    const features = { signed: Boolean(signKey), replayWindowSeconds, trials: trialCommand !== undefined }
    logger.info({ url: address.url, home: call.home, ...features }, 'listening')
    call.print(address, () => [`Listening on ${address.url}`])

    logger.info({ signal: await stopping }, 'stopping')
  })
}
