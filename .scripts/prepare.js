// Builds the `a2a` command when npm installs this repository from a git URL.
// It builds with pnpm and the lockfile, so the bundle is the one that the tests have run.
import { build, filters, ownEnvironment, readManifest, root, run, runScript } from './workspace.js'

const cli = '@a2a/reference-peer'

runScript(() => {
  // npm sets this only when it packs us as a dependency. An install in a clone has nothing to prepare.
  if (!process.env.npm_package_resolved) return

  const { name, packageManager } = readManifest(root)
  const install = [
    'install',
    '--frozen-lockfile',
    '--prod=false',
    '--ignore-scripts',
    '--reporter=append-only',
  ]
  // With CI set, pnpm replaces what npm has put in node_modules without asking.
  run('npx', ['--yes', packageManager, ...install, ...filters([name, `${cli}...`])], {
    env: { ...ownEnvironment(), CI: 'true' },
  })
  build([cli])
})
