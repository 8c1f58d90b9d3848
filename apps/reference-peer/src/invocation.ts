import { resolve } from 'node:path'
import { commandEvaluator } from '@a2a/gate'
import { createPeer, type Peer, type PeerOptions } from '@a2a/peer'
import envPaths from 'env-paths'
import { readRoots } from './authority/keys.ts'
import { type Config, loadConfig, peerOptionsIn } from './config.ts'
import { type DatabaseFlags, resolveDatabaseUrl } from './database-url.ts'
import { printArray, printable, printJson, printLines, printPart, tell } from './output.ts'

export type CommonFlags = DatabaseFlags & { home?: string; json?: boolean; ephemeral?: boolean }

/** `trustRoot` adds to the config's roots. */
type PeerOverrides = PeerOptions & { trialCommand?: string; trustRoot?: string[] }

/** `none` is said on stderr if there is no item. */
type Listing<Item> = { heading?: string; describe(item: Item): string[]; none: string }

/** One run of one command: where its home is, how it prints, and what it has to close. */
export class Invocation {
  /** `undefined` for a throwaway home. */
  readonly home: string | undefined
  readonly isJson: boolean
  readonly #configHome: string | undefined
  readonly #resources: { close(): Promise<void> }[] = []
  readonly #databaseFlags: DatabaseFlags
  #config: Promise<Config> | undefined
  #databaseUrl: Promise<string | undefined> | undefined

  constructor({ home, json = false, ephemeral, databaseUrl, databaseUrlFile }: CommonFlags) {
    this.home = ephemeral
      ? undefined
      : resolve(home || process.env.A2A_HOME || envPaths('a2a', { suffix: '' }).data)
    // A throwaway store still takes the settings of a home that is named, and its key above all.
    this.#configHome = this.home ?? home
    this.isJson = json
    this.#databaseFlags = { databaseUrl, databaseUrlFile, ephemeral }
  }

  config(): Promise<Config> {
    this.#config ??= loadConfig(this.#configHome)
    return this.#config
  }

  /** `undefined` if the store is the home's own. */
  databaseUrl(): Promise<string | undefined> {
    this.#databaseUrl ??= this.config().then((config) => resolveDatabaseUrl(this.#databaseFlags, config))
    return this.#databaseUrl
  }

  /** The home's peer, as the config file describes it. It runs trials only if given a `trialCommand`. */
  async peer({ trialCommand, trustRoot = [], ...overrides }: PeerOverrides = {}): Promise<Peer> {
    const config = await this.config()
    const trustedRoots = await readRoots([...(config.trustedRoots ?? []), ...trustRoot])
    const configured = { ...peerOptionsIn(config), trustedRoots, databaseUrl: await this.databaseUrl() }
    const evaluator = trialCommand === undefined ? undefined : this.own(commandEvaluator(trialCommand))
    const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined))
    const trials = { ...configured.trials, ...overrides.trials }
    return this.own(await createPeer({ home: this.home, ...configured, evaluator, ...given, trials }))
  }

  /** Prints `value` under `--json`, and else the lines that describe it. */
  print(value: unknown, describe: () => string[]): void {
    if (this.isJson) printJson(value)
    else printLines(describe())
  }

  /** As `print`, for a list of any length. */
  async printEach<Item>(
    items: AsyncIterable<Item>,
    { heading, describe, none }: Listing<Item>,
  ): Promise<void> {
    if (this.isJson) return printArray(items)
    let isFirst = true
    for await (const item of items) {
      for (const line of [...(isFirst && heading ? [heading] : []), ...describe(item)])
        await printPart(`${printable(line)}\n`)
      isFirst = false
    }
    if (isFirst) tell(none)
  }

  /** Last opened, first closed: a peer hands back its trials before their evaluator is ended. */
  async close(): Promise<void> {
    for (const resource of this.#resources.splice(0).reverse()) await resource.close()
  }

  /** It is closed when the command ends. */
  own<Resource extends { close(): Promise<void> }>(resource: Resource): Resource {
    this.#resources.push(resource)
    return resource
  }
}
