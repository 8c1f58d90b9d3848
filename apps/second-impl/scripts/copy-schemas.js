// An installed copy has no repository to read the schemas from.
import { cpSync, readdirSync } from 'node:fs'

const from = new URL('../../../schema/', import.meta.url)
const to = new URL('../dist/schema/', import.meta.url)

for (const name of readdirSync(from).filter((file) => file.endsWith('.schema.json'))) {
  cpSync(new URL(name, from), new URL(name, to))
}
