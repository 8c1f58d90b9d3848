import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'

export const version: string = createRequire(import.meta.url)('../package.json').version

/** This is the script that starts the CLI, which `process.argv[1]` is not under a wrapper. */
export const binPath = fileURLToPath(new URL('../bin/a2a.js', import.meta.url))
