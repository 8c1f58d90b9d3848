import { fileURLToPath } from 'node:url'
import { createSearcher } from '@a2a/peer'
import { expect, test } from 'vitest'
import packets from '../corpus/packets.json' with { type: 'json' }
import { sandbox } from './harness.ts'

test('the starter corpus may be published, and says that a model wrote it', async () => {
  const folder = fileURLToPath(new URL('../corpus', import.meta.url))
  const summary = await sandbox().json('validate', folder, '--publish')
  expect(summary).toMatchObject({ valid: true, messages: packets.length, problems: [] })
  for (const { content, provenance } of packets) {
    expect(content.written_by).toBe('a language model')
    expect(provenance.source_ref).toMatch(/^synthetic:/)
  }
})

const pasted = {
  'git-push-rejected':
    "To ../origin\n ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to '../origin'",
  'git-index-lock': "fatal: Unable to create '/srv/shop/.git/index.lock': File exists.",
  'npm-eresolve':
    'npm error code ERESOLVE\nnpm error While resolving: app@1.0.0\nnpm error Found: react@19.0.0',
  'node-eaddrinuse':
    'Error: listen EADDRINUSE: address already in use :::3000\n    at Server.setupListenHandle [as _listen2] (node:net:1908:16)',
  'ts-unknown-catch': "src/api.ts(14,17): error TS18046: 'err' is of type 'unknown'.",
  'python-module-not-found':
    'Traceback (most recent call last):\n  File "main.py", line 1, in <module>\nModuleNotFoundError: No module named \'yaml\'',
  'tar-not-gzip':
    'gzip: stdin: not in gzip format\ntar: Child returned status 1\ntar: Error is not recoverable: exiting now',
}

test('--starter imports it whole, and a pasted error finds its lesson', async () => {
  const { json, home } = sandbox()
  expect(await json('import')).toMatchObject({ error: { code: 'usage' } })
  const clean = { isolated: 0, failed: [], warnings: [], redacted: [] }
  expect(await json('import', '--starter')).toMatchObject({ imported: packets.length, ...clean })

  const searcher = await createSearcher({ home })
  try {
    for (const [id, error] of Object.entries(pasted))
      expect((await searcher.search(error)).items[0]?.id).toBe(`starter-${id}`)
    expect((await searcher.search('error[E0502]: cannot borrow `v` as mutable')).items).toEqual([])
  } finally {
    await searcher.close()
  }
})
