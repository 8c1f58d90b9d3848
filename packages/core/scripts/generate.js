// Derives the message types and validators from schema/, so that neither can drift from it.
// Compiling ahead of time also keeps Ajv out of this package's dependencies and start-up.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import Ajv2020 from 'ajv/dist/2020.js'
import standaloneCode from 'ajv/dist/standalone/index.js'
import { compile } from 'json-schema-to-typescript'

const schemaFolder = new URL('../../../schema/', import.meta.url)

const validators = {
  packet: 'experience-packet.schema.json',
  profile: 'agent-profile.schema.json',
  result: 'absorption-result.schema.json',
  negotiation: 'negotiation.schema.json',
  propose: 'negotiation.schema.json#/$defs/propose',
  accept: 'negotiation.schema.json#/$defs/accept',
  reject: 'negotiation.schema.json#/$defs/reject',
  counter: 'negotiation.schema.json#/$defs/counter',
}

const schemas = Object.values(validators)
  .filter((id) => !id.includes('#'))
  .map((id) => JSON.parse(readFileSync(new URL(id, schemaFolder), 'utf8')))

function validatorCode() {
  const ajv = new Ajv2020({
    schemas,
    allowUnionTypes: true,
    code: { source: true, esm: true, lines: true },
    // Counting code points needs a run-time helper, and changes nothing when the only length is 1.
    unicode: false,
    logger: false,
  })
  return standaloneCode(ajv, validators)
}

/** One self-contained tree for the type compiler, with our lossless JSON types in place of its own. */
function forTypes(node, file) {
  if (Array.isArray(node)) return node.map((item) => forTypes(item, file))
  if (typeof node !== 'object') return node
  if (node.$ref) {
    const [id, pointer] = node.$ref.split('#')
    const target = schemas.find((schema) => schema.$id === (id || file))
    if (!pointer) return { tsType: target.title.replaceAll(' ', '') }
    return forTypes(target.$defs[pointer.split('/').at(-1)], target.$id)
  }
  const { $schema, $id, $defs, if: _if, then: _then, else: _else, ...rest } = node
  const { description, type } = rest
  if (type === 'object' && rest.additionalProperties === undefined)
    return { description, tsType: 'JsonObject' }
  if (type === 'number' || type === 'integer') return { description, tsType: 'JsonNumber' }
  if (Array.isArray(type) && rest.pattern) return { description, tsType: 'JsonNumber | string' }
  return Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, forTypes(value, file)]))
}

async function typeCode() {
  const declarations = await Promise.all(
    schemas.map((schema) => compile(forTypes(schema, schema.$id), schema.title, { bannerComment: '' })),
  )
  // Unlike an interface, an alias can be passed where a JsonObject is expected.
  return declarations.join('\n').replace(/^export interface (\w+) \{/gm, 'export type $1 = {')
}

const names = Object.keys(validators)
const banner = '// Generated from schema/ by scripts/generate.js. Do not edit.\n'

function write(path, ...parts) {
  const file = new URL(`../${path}`, import.meta.url)
  mkdirSync(new URL('.', file), { recursive: true })
  writeFileSync(file, banner + parts.join('\n'))
}

write('generated/validators.js', validatorCode(), `export const validators = { ${names.join(', ')} }`)
write(
  'generated/validators.d.ts',
  'export type SchemaError = { instancePath: string; keyword: string; params: Record<string, unknown>; message: string }',
  'export type Validator = ((value: unknown) => boolean) & { errors?: SchemaError[] | null }',
  `export declare const validators: Record<${names.map((name) => `'${name}'`).join(' | ')}, Validator>`,
)
write(
  'src/generated/types.ts',
  "import type { JsonNumber, JsonObject } from '../json/value.ts'",
  await typeCode(),
)
