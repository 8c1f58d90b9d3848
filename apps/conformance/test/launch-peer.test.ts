import { expect, test } from 'vitest'
import { launchPeer } from '../src/launch/launch-peer.ts'

test('stderr that arrives after the exit is part of why a peer did not start', async () => {
  // The writer is outside the peer's group, so only the open pipe tells that there is more to come.
  const script = `require('node:child_process').spawn('sh', ['-c', 'sleep 0.2; echo out of cheese >&2'], {{ detached: true, stdio: 'inherit' }}); process.exit(3)`
  await expect(launchPeer(`"${process.execPath}" -e "${script}" {port}`)).rejects.toThrow(
    'the process exited with status 3; its stderr ends: out of cheese',
  )
})
