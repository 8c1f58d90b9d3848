import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor'

/** For each entry, its public signatures and the types in them that a user could not name. */
export function reportApi(entries) {
  const scratch = mkdtempSync(join(tmpdir(), 'a2a-api-'))
  try {
    const configs = entries.map((entry) => configOf(entry, scratch))
    // One program for all, since reading the declarations is most of the work.
    const additionalEntryPoints = entries.map(({ types }) => types)
    const compilerState = CompilerState.create(configs[0], { additionalEntryPoints })
    return configs.map((config) => {
      const forgotten = new Set()
      Extractor.invoke(config, {
        compilerState,
        localBuild: true,
        messageCallback(message) {
          message.handled = true
          if (message.messageId === 'ae-forgotten-export') forgotten.add(/"(.+?)"/.exec(message.text)[1])
        },
      })
      return compact(readFileSync(join(scratch, 'api.public.api.md'), 'utf8'), forgotten)
    })
  } finally {
    rmSync(scratch, { recursive: true })
  }
}

function configOf({ folder, types }, scratch) {
  const compilerOptions = {
    module: 'nodenext',
    lib: ['es2023'],
    target: 'es2023',
    strict: true,
    skipLibCheck: true,
  }
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: types,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [types] } },
      // The public variant leaves out the members that are marked @internal.
      apiReport: {
        enabled: true,
        reportFileName: 'api',
        reportVariants: ['public'],
        reportFolder: scratch,
        reportTempFolder: join(scratch, 'temp'),
      },
      messages: { extractorMessageReporting: { 'ae-forgotten-export': { logLevel: 'warning' } } },
    },
  })
}

const onOneLine = (text) => text.replace(/\s+/g, ' ').replaceAll('; }', ' }')

/** A long declaration keeps a line for each member or variant, so that a change reads well as a diff. */
function layOut(declaration) {
  if (onOneLine(declaration).length <= 120) return onOneLine(declaration)
  if (/\}\s+\| /.test(declaration)) return onOneLine(declaration).replaceAll(' | {', '\n    | {')
  return declaration.replace(/\n(?: {5,}| {4}(?=\})|(?=\|))/g, ' ').replaceAll('; }', ' }')
}

/** No comments, and only the imports that are still in use. */
function compact(report, forgotten) {
  const statements = /```ts\n(.*)```/s
    .exec(report)[1]
    .replace(/^ *(\/\/.*|\/\*\*[\s\S]*?\*\/)?\n/gm, '')
    .trim()
    .split(/\n(?=\w)/)
  const declarations = statements.filter((text) => !text.startsWith('import ')).map(layOut)
  const isUsed = (name) => declarations.some((text) => new RegExp(`\\b${name}\\b`).test(text))

  const imports = new Map()
  for (const statement of statements.filter((text) => text.startsWith('import '))) {
    const [, binding, source] = /^import (?:type )?(?:\{ )?(.+?)(?: \})? from '(.+)'/.exec(statement)
    if (isUsed(binding.split(' ').at(-1))) imports.set(source, [...(imports.get(source) ?? []), binding])
  }
  const sources = [...imports.keys()].sort()
  return {
    signatures: [
      ...sources.map((source) => `import { ${imports.get(source).join(', ')} } from '${source}';`),
      ...declarations,
    ].join('\n'),
    unnameable: [...forgotten].filter(isUsed),
  }
}
