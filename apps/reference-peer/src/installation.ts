import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

export const version: string = JSON.parse(
  readFileSync(new URL('../package.json', import.meta.url), 'utf8'),
).version

/** This is the script that starts the CLI, which `process.argv[1]` is not under a wrapper. */
export const binPath = fileURLToPath(new URL('../bin/a2a.js', import.meta.url))
