import type { ProtocolVersion } from '@a2a/core'
import type { ReleaseCounts } from '@a2a/peer'
import { confirms } from '../confirm.ts'
import { createCommand, protocolOption, repeatable } from '../define-command.ts'
import { exitStatus } from '../exit-status.ts'
import { readSecretFile } from '../files.ts'
import { counted, printJson, printStderr } from '../output.ts'
import {
  describePeer,
  type PeerSettingsFlags,
  peerSettingsFrom,
  peerSettingsOptions,
} from '../sharing/peer-flags.ts'
import type { SignKeyFlags } from '../sign-key.ts'

type Flags = PeerSettingsFlags &
  SignKeyFlags & { url?: string | false; key?: string; protocol?: ProtocolVersion }

const listCommand = createCommand('list', 'list the peers')
  .jsonValue('an array of `{name, relation, trust, url, fingerprint, outbox, …}`')
  .run(async (call) => {
    const peers = await (await call.peer()).peers()
    call.printAll(peers, describePeer, 'No peers yet. Pair with one through "a2a invite" or "a2a join CODE".')
  })

const addCommand = createCommand(
  'add',
  'add a peer without an invite',
  'The other peer has to add yours too.',
)
  .argument('<name>', 'your name for the peer')
  .option('--url <url>', "the peer's base URL; without --key or --sign-key, its key is fetched from there")
  .option('--key <fingerprint>', 'the fingerprint that "a2a identity" prints on that peer')
  .exclusiveOption(
    '--sign-key <key>',
    'an HMAC key for this peer alone, if it speaks only the base protocol',
    'key',
  )
  .exclusiveOption('--sign-key-file <file>', 'read the HMAC key from a file', ['key', 'signKey'])
  .use(protocolOption)
  .use(peerSettingsOptions)
  .examples('a2a peers add python --url http://127.0.0.1:8001 --sign-key-file python.key')
  .jsonValue('the peer')
  .run<Flags>(async (call, flags, [name = '']) => {
    const signKey =
      flags.signKeyFile === undefined ? flags.signKey : await readSecretFile(flags.signKeyFile, 'key')
    const { url, key: fingerprint, protocol } = flags
    const options = { url: url || undefined, fingerprint, signKey, protocol, ...peerSettingsFrom(flags) }
    const added = await (await call.peer()).addPeer(name, options)
    call.print(added, () => describePeer(added))
    if (signKey === undefined && flags.key === undefined)
      printStderr(
        'That key was fetched from the address. Compare it with what "a2a identity" prints on that peer.',
      )
  })

const setCommand = createCommand('set', "change a peer's trust, address or share rule")
  .argument('<name>', "the peer's name")
  .option('--url <url>', "the peer's base URL")
  .option('--no-url', "forget the peer's address")
  .use(protocolOption)
  .use(peerSettingsOptions)
  .option('--release', "apply the peer's trust level to its isolated lessons, without asking")
  .examples('a2a peers set ann --trust absorb --release')
  .jsonValue('the peer, with `released` or `releasable` if it has isolated lessons to release')
  .run<Flags & { release?: boolean }>(async (call, flags, [name = '']) => {
    const url = flags.url === false ? null : flags.url
    const settings = { url, protocol: flags.protocol, ...peerSettingsFrom(flags) }
    const peer = await call.peer()
    const changed = await peer.updatePeer(name, settings)

    const mayOffer = !flags.release && (flags.trust ?? flags.trustRecorded) !== undefined
    const waiting = mayOffer ? await peer.release(name, { dryRun: true }) : undefined
    const offer = waiting && waiting.active + waiting.probation > 0 && describeRelease(waiting)
    if (flags.release || (offer && !call.isJson && (await confirms(`Release ${offer}?`)))) {
      const released = await peer.release(name)
      call.print({ ...changed, released }, () => [
        ...describePeer(changed),
        `Released ${describeRelease(released)}.`,
      ])
    } else if (offer) {
      const advice = `To release ${offer}, run: a2a peers set ${name} --release`
      call.print({ ...changed, releasable: waiting }, () => [...describePeer(changed), advice])
    } else call.print(changed, () => describePeer(changed))
  })

function describeRelease({ active, probation }: ReleaseCounts): string {
  const lessons = counted(active + probation, 'waiting lesson')
  if (active > 0 && probation > 0)
    return `${lessons} (${active} into use untested, ${probation} on probation)`
  return active > 0 ? `${lessons} into use, untested` : probation > 0 ? `${lessons} on probation` : lessons
}

const confirmCommand = createCommand(
  'confirm',
  'accept the name that a peer chose for itself',
  'Rules for that name apply to the peer only once you confirm it. First compare its key with what "a2a identity" prints on that peer.',
)
  .argument('<name>', "the peer's name")
  .jsonValue('the peer')
  .run(async (call, _flags, [name = '']) => {
    const confirmed = await (await call.peer()).confirmName(name)
    call.print(confirmed, () => describePeer(confirmed))
  })

const removeCommand = createCommand('remove', 'refuse a peer from now on, and send it nothing more')
  .argument('<name>', "the peer's name")
  .jsonValue('the removed peer')
  .run(async (call, _flags, [name = '']) => {
    const peer = await call.peer()
    const agreements = await peer.negotiation.agreements({ peer: name })
    const removed = await peer.removePeer(name)
    call.print(removed, () => [
      `Removed ${name}. Its lessons stay in use until "a2a rollback --peer ${name}".`,
      'Add --harmful, then or later, to warn the peers that you passed them to.',
      ...agreements.map(({ id, terms }) => `Ended the agreement ${id}: ${terms.target} -> ${terms.change}`),
    ])
  })

const discoverCommand = createCommand(
  'discover',
  'ask your peers about the other peers that they know',
  'Nobody is contacted or trusted until you add them.',
)
  .option('--tag <tag>', 'an interest to look for (repeatable; default: your own)', repeatable)
  .jsonValue('`{introductions, failed}`')
  .run<{ tag?: string[] }>(async (call, { tag }) => {
    const found = await (await call.peer()).discover(tag)
    call.print(found, () =>
      found.introductions.flatMap(({ url, fingerprint, profile, introduced_by }) => [
        `introduced by ${introduced_by}`,
        `  address: ${url}`,
        `  key: ${fingerprint}`,
        `  interests: ${profile.interest_tags?.join(', ') || 'everything'}`,
      ]),
    )
    for (const { peer, error } of found.failed) printStderr(`a2a: ${peer}: ${error}`)
    // The advice is not a command to paste, since the address is a stranger's text.
    printStderr(
      found.introductions.length > 0
        ? 'To accept one: a2a peers add NAME --url ADDRESS --key KEY'
        : 'Nobody was introduced.',
    )
    return found.failed.length > 0 ? exitStatus.failed : exitStatus.done
  })

export const identityCommand = createCommand('identity', "print this peer's fingerprint, or rotate its key")
  .option(
    '--rotate',
    'sign with a new key from now on; no peer has to pair again, but the grants of the old key end',
  )
  .option('--jwks', 'print the public keys, for those who verify your records or give you a grant')
  .jsonValue('`{fingerprint, key_id, profile}`, or `{keys}` with `--jwks`')
  .run<{ rotate?: boolean; jwks?: boolean }>(async (call, { rotate, jwks }) => {
    const peer = await call.peer()
    const identity = rotate ? await peer.rotateKey() : peer.identity()
    if (jwks) return printJson(peer.audit.jwks())
    call.print(identity, () => [`fingerprint: ${identity.fingerprint}`, `current key: ${identity.key_id}`])
  })

export const peersCommand = createCommand('peers', 'list, add, change and remove peers').group(
  [listCommand, addCommand, setCommand, confirmCommand, removeCommand, discoverCommand],
  listCommand,
)
