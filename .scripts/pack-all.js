// Packs every package that ships: pack-all.js [FOLDER]
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { pack, Refusal, root, runScript, shipped, userPath } from './workspace.js'

runScript((args) => {
  if (args.length > 1 || args[0]?.startsWith('-')) throw new Refusal('usage: pnpm pack-all [FOLDER]', 2)
  const folder = args[0] ? userPath(args[0]) : join(root, 'tarballs')
  mkdirSync(folder, { recursive: true })
  for (const tarball of pack([...shipped().keys()], folder).values()) console.log(tarball)
})
