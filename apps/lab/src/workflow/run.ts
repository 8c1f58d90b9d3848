// A user asks for a trip. Five operators pass the work on, and the ticket comes back to the user.

import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { AuditRecord, RecordClaims } from '@a2a/audit'
import { errorMessage } from '@a2a/core'
import type { ConsentRequest, Grant, ReceivedRecord } from '@a2a/peer'
import { removeFolder } from '../scratch.ts'
import { checkClaims, type Evidence } from './claims.ts'
import { fetchKeys, type VerifiedLog, verifiedLog } from './evidence.ts'
import { budget, type OperatorName, operatorNames } from './operators.ts'
import { Sandbox } from './sandbox.ts'

export async function runWorkflow({ fare, keep }: { fare: number; keep?: boolean }): Promise<void> {
  const sandbox = new Sandbox(fare)
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => sandbox.abort('stopped'))
  try {
    const evidence = await play(sandbox)
    console.log('\nWhat the signed records show')
    checkClaims(evidence)
  } catch (error) {
    console.error(`a2a-lab: ${errorMessage(error)}`)
    process.exitCode = 1
  } finally {
    await sandbox.killAll()
    if (keep) console.log(`\nThe homes, the public keys and the refusal are in ${sandbox.folder}`)
    else removeFolder(sandbox.folder)
  }
}

async function play(sandbox: Sandbox): Promise<Evidence> {
  await startOperators(sandbox)
  const { chain, workflow } = await issueRoot(sandbox)
  sandbox.send('user', chain)

  const isRefused = () => sandbox.hasAnnounced('booker', 'refused')
  const isTicketing = () => sandbox.hasAnnounced('airline', 'ticketing')
  await sandbox.until('hop 4 decides', () => isRefused() || isTicketing())
  const refusal = isRefused() ? await verifyRefusal(sandbox) : undefined
  if (refusal) await consent(sandbox)

  await sandbox.until('hop 5 begins', () => isTicketing() && sandbox.hasAnnounced('payments', 'promised'))
  console.log("Killing the airline's worker with SIGKILL, in mid-job")
  await sandbox.kill('airline')
  const lostLog = await restartUserWithOnlyItsKey(sandbox)
  console.log(
    "Starting a successor in the airline's home, which waits for the dead worker's lease to run out",
  )
  await sandbox.start('airline')

  await sandbox.until('the ticket is delivered', () => sandbox.hasAnnounced('airline', 'promised'))
  const logs = await Promise.all(operatorNames.map(async (name) => [name, await settledLog(sandbox, name)]))
  const [handedOn] = await sandbox.json<Grant[]>('payments', 'grant', 'list', '--role', 'issued')
  return { workflow, logs: Object.fromEntries(logs), lostLog, refusal, lastChain: handedOn?.chain ?? '' }
}

async function startOperators(sandbox: Sandbox): Promise<void> {
  console.log(`Starting ${operatorNames.length} operators, each a process with its own key, store and port`)
  const [user, ...others] = operatorNames
  // The others need the user's public key to start, as it is their trusted root.
  for (const names of [[user], others])
    await Promise.all(names.map((name) => sandbox.start(name).then(() => fetchKeys(sandbox, name))))
}

function issueRoot(sandbox: Sandbox): Promise<Grant> {
  console.log(`The user runs "a2a grant issue", for a trip with payments of up to ${budget}`)
  const actions = ['plan', 'arrange', 'quote', 'book', 'ticket', 'deliver']
  const free = actions.flatMap((action) => ['--action', action])
  const limited = ['--action', 'pay', '--arg', `amount<=${budget}`]
  return sandbox.json('user', 'grant', 'issue', '--to', 'self', ...free, ...limited)
}

/** The third party has two files: the record that the booker kept, and the public keys of its signer. */
async function verifyRefusal(sandbox: Sandbox): Promise<RecordClaims> {
  console.log(
    'The booker hands its refusal to a third party, who runs "a2a audit verify" and "a2a-second verify"',
  )
  const [kept] = await sandbox.json<ReceivedRecord[]>('booker', 'audit', 'received', '--outcome', 'deny')
  writeFileSync(join(sandbox.folder, 'refusal.jws'), kept?.record ?? '')
  const files = ['refusal.jws', '--jwks', 'payments.jwks.json']
  const [verdict] = await Promise.all([
    sandbox.run('a2a', 'audit', 'verify', ...files, '--json'),
    sandbox.run('a2a-second', 'verify', ...files),
  ])
  return (JSON.parse(verdict).record as AuditRecord).claims
}

async function consent(sandbox: Sandbox): Promise<void> {
  const waiting = async () => (await sandbox.json<ConsentRequest[]>('user', 'grant', 'requests'))[0]
  const { id, lacks } = await sandbox.until('consent is requested', waiting)
  console.log(`The user reads that ${lacks}, and runs "a2a grant consent ${id}"`)
  await sandbox.json('user', 'grant', 'consent', id)
}

/** Returns the log that the restart loses. */
async function restartUserWithOnlyItsKey(sandbox: Sandbox): Promise<VerifiedLog> {
  console.log("Killing the user's operator too, and starting it again with nothing but identity.json")
  await sandbox.kill('user')
  const log = await verifiedLog(sandbox, 'user')
  const home = join(sandbox.folder, 'user')
  for (const file of readdirSync(home))
    if (file !== 'identity.json') rmSync(join(home, file), { recursive: true })
  await sandbox.start('user')
  return log
}

const settledLog = (sandbox: Sandbox, name: OperatorName): Promise<VerifiedLog> =>
  sandbox.until(`the ${name}'s jobs end`, async () => {
    const log = await verifiedLog(sandbox, name)
    return log.promises?.counts.open === 0 ? log : undefined
  })
