// The installed suite has no checkout to read the schemas and vectors from.
import { cpSync } from 'node:fs'

cpSync(new URL('../../../schema', import.meta.url), new URL('../dist/schema', import.meta.url), {
  recursive: true,
})
