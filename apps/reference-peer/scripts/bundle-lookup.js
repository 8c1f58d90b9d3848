// `search` and `hook` get one small file of their own. Chunks that are shared with the other commands would hold
// all that any of those needs, and each file costs a millisecond.
import * as crypto from 'node:crypto'
import { build } from 'esbuild'

/** What only some lookups import, as bundles of their own. No lookup reaches any other lazy import. */
const onDemand = [
  { name: 'lookup-config', pattern: /config-schema\.ts$/ },
  { name: 'lookup-postgres', pattern: /postgres[\\/]store\.js$/ },
]

function lazyImportsLeftOut(entryPoints) {
  return {
    name: 'lazy-imports-left-out',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, async ({ path, kind, resolveDir }) => {
        if (kind !== 'dynamic-import' || path.endsWith('hook/handle-event.ts')) return undefined
        const resolved = await bundler.resolve(path, { resolveDir, kind: 'import-statement' })
        const { name } = onDemand.find(({ pattern }) => pattern.test(resolved.path)) ?? {}
        if (name) entryPoints[name] = resolved.path
        return { path: name ? `./${name}.js` : path, external: true }
      })
    },
  }
}

// A lookup signs and spawns nothing, and loading these two takes a tenth of its time.
const lateBuiltins = {
  name: 'late-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:(crypto|child_process)$/ }, ({ path }) => ({
      path,
      namespace: 'late',
      sideEffects: false,
    }))
    bundler.onLoad({ filter: /./, namespace: 'late' }, ({ path }) => {
      const names =
        path === 'node:crypto' ? Object.keys(crypto).filter((name) => name !== 'default') : ['spawn']
      const load = `process.getBuiltinModule('${path}')`
      return {
        contents: names
          .map((name) => `export const ${name} = (...args) => ${load}.${name}(...args)`)
          .join('\n'),
      }
    })
  },
}

export async function bundleLookup(options) {
  const entryPoints = {}
  const plugins = [lazyImportsLeftOut(entryPoints), lateBuiltins, ...options.plugins]
  const lookup = await build({
    ...options,
    entryPoints: ['src/commands/lookup.ts'],
    plugins,
    minifyWhitespace: true,
  })
  if (Object.keys(entryPoints).length !== onDemand.length)
    throw new Error('a lazy import of the lookups has moved')
  return [lookup, await build({ ...options, entryPoints })]
}
