const { existsSync, readFileSync } = require('node:fs')
const { join } = require('node:path')
const { Script } = require('node:vm')

const dist = join(__dirname, '..', 'dist')

/** The build writes V8's code cache beside each bundle. Nothing is written later, and another Node does without it. */
const cachePathOf = (name) => join(dist, `${name}.${process.version}-${process.arch}.cache`)

function compileBundle(name, cachedData) {
  const filename = join(dist, `${name}.cjs`)
  const source = `(function (module, require, __filename) {${readFileSync(filename, 'utf8')}\n})`
  return new Script(source, { filename, cachedData })
}

/** Runs `dist/NAME.cjs` as `require` would, but with its code cache. A bundle requires another as `bundle:NAME`. */
function loadBundle(name) {
  const cachePath = cachePathOf(name)
  const script = compileBundle(name, existsSync(cachePath) ? readFileSync(cachePath) : undefined)
  const bundle = { exports: {} }
  const requireInBundle = (id) =>
    id.startsWith('bundle:') ? loadBundle(id.slice('bundle:'.length)) : require(id)
  script.runInThisContext()(bundle, requireInBundle, join(dist, `${name}.cjs`))
  return bundle.exports
}

module.exports = { cachePathOf, compileBundle, loadBundle }
