// Builds the `a2a` command when npm installs this repository from a git URL.
// It builds with pnpm and the lockfile, so the bundle is the one that the tests have run.
import { build, filters, ownEnvironment, Refusal, readManifest, root, run, runScript } from './workspace.js'

const { env } = process
const cli = '@a2a/reference-peer'

runScript(() => {
  // npm sets this only when it packs us as a dependency. An install in a clone has nothing to prepare.
  if (!env.npm_package_resolved) return
  // Before version 12, npm would report success and leave a link to its temporary clone.
  if (env._PACOTE_NO_PREPARE_ && env.npm_config_global === 'true' && env.npm_config_install_links !== 'true')
    throw new Refusal('a global install from a git URL needs --install-links')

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
