// Turns the notes in .changeset/ into the next version of every package, and one entry in CHANGELOG.md.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { changeset, Refusal, readManifest, root, runScript } from './workspace.js'

const heading = '# Changelog\n'

function pendingNotes() {
  const folder = join(root, '.changeset')
  return readdirSync(folder)
    .filter((name) => name.endsWith('.md') && name !== 'README.md')
    .map((name) => readFileSync(join(folder, name), 'utf8').replace(/^\s*---[\s\S]*?---/, ''))
    .map((note) => note.trim())
    .filter(Boolean)
}

runScript(() => {
  const notes = pendingNotes()
  changeset('version')

  // To Changesets the root is no package, though a git URL installs it.
  const { version } = readManifest(join(root, 'apps/reference-peer'))
  const manifest = readManifest(root)
  if (manifest.version === version) throw new Refusal('nothing to release: "pnpm changeset" adds a note')
  writeFileSync(join(root, 'package.json'), `${JSON.stringify({ ...manifest, version }, null, 2)}\n`)

  const file = join(root, 'CHANGELOG.md')
  const earlier = existsSync(file) ? readFileSync(file, 'utf8').replace(heading, '') : ''
  const entries = notes.map((note) => `- ${note.replace(/\n(?=.)/g, '\n  ')}\n`).join('')
  writeFileSync(file, `${heading}\n## ${version}\n\n${entries}${earlier}`)
  console.log(`Every package is now at ${version}.`)
})
