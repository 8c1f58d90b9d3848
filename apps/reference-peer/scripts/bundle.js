// A hook runs `a2a` after every failed command, and loading two hundred small modules would take
// longer than the search itself. What a command imports lazily becomes a chunk of its own.
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { build } from 'esbuild'
import { bundleLookup } from './bundle-lookup.js'
import { licensesOf } from './licenses.js'
import { unbundled } from './unbundled.js'

// Importing one of Node's modules as ESM evaluates all of its lazy exports, such as Web Crypto. `require` does not.
const requiredBuiltins = {
  name: 'required-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement'
        ? { path, namespace: 'builtin', sideEffects: false }
        : { path, external: true },
    )
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require('${path}')`,
    }))
  },
}

const options = {
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  metafile: true,
  external: unbundled,
}

const [main, lookup] = await Promise.all([
  build({
    ...options,
    entryPoints: ['src/main.ts'],
    format: 'esm',
    splitting: true,
    plugins: [requiredBuiltins],
    // Bundled CommonJS still calls require for Node's own modules.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  }),
  bundleLookup(options),
])
const builds = [main, ...lookup.builds]

const outputs = [...builds.flatMap(({ metafile }) => Object.keys(metafile.outputs)), ...lookup.caches]
const current = new Set(outputs.map((path) => basename(path)))
for (const name of readdirSync('dist'))
  if (!current.has(name)) rmSync(join('dist', name), { recursive: true })

const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))
writeFileSync('dist/third-party-licenses.txt', licensesOf(inputs))
