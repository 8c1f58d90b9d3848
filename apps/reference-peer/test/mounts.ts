import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, copyFileSync, mkdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { openSqliteStore } from '@a2a/absorption-store'
import { createPeer } from '@a2a/peer'
import { expect, onTestFinished, test } from 'vitest'
import { bin, packet, sandbox } from './harness.ts'

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', tmpdir()]).status === 0

export const testWithMounts = (name, run) =>
  test(name, async ({ skip }) => {
    skip(!canMount, 'it needs Linux with user namespaces, to mount a file system with "unshare -rm"')
    await run()
  })

export const problem = 'Error: ENOSPC: no space left on device, write'

/** Each is a shell script, in which $1 holds the home's files and $2 becomes the home. */
export const mounts = {
  full: 'mount -t tmpfs -o size=4m tmpfs "$2" && cp "$1"/* "$2" && { cat /dev/zero > "$2/filler" 2>/dev/null; true; }',
  'read-only': 'mount --bind "$1" "$2" && mount -o remount,bind,ro "$2"',
}

/** The files that a home is left with. In a log, the lesson is committed and not yet in `store.db`. */
export const states = {
  closed: ['store.db'],
  crashed: ['store.db', 'store.db-wal', 'store.db-shm'],
  'crashed, with no index': ['store.db', 'store.db-wal'],
}

/** A home with one lesson, on a file system that only the processes started from here can see. */
export async function homeOn(mount, state) {
  const box = sandbox()
  const [live, files] = ['live', 'files'].map((name) => join(box.folder, name))
  for (const folder of [live, files, box.home]) mkdirSync(folder)
  const store = await openSqliteStore(join(live, 'store.db'))
  await store.scrub()
  const peer = await createPeer({ store })
  await peer.importPacket(packet('space', { problem, fix: 'Prune the build cache' }))
  if (state === 'closed') await store.scrub()
  for (const name of [...states[state], 'identity.json']) copyFileSync(join(live, name), join(files, name))
  await peer.close()
  await store.close()

  const holder = spawn('unshare', [
    '-rm',
    'sh',
    '-c',
    `${mounts[mount]} && echo && exec cat`,
    'sh',
    files,
    box.home,
  ])
  onTestFinished(() => holder.kill())
  const failed = text(holder.stderr).then((why) => Promise.reject(new Error(why)))
  await Promise.race([once(holder.stdout, 'data'), failed])
  const command = (args) => [
    '-t',
    String(holder.pid),
    '-U',
    '-m',
    '--preserve-credentials',
    process.execPath,
    bin,
    ...args,
  ]

  const filler = `/proc/${holder.pid}/root${box.home}/filler`

  return {
    files,
    server: { command: 'nsenter', args: command(['mcp']), env: box.env },
    freeSpace: () => rmSync(filler),
    /** Folding a log into the store frees room. */
    fillAgain: () => expect(() => appendFileSync(filler, Buffer.alloc(4 << 20))).toThrow('ENOSPC'),
    async run(args, input = '') {
      const child = spawn('nsenter', command(args), { env: box.env })
      child.stdin.end(input)
      const [stdout, stderr, [status]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, 'exit'),
      ])
      return { status, stdout, stderr }
    },
  }
}
