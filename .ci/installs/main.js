// Installs the project in each way that docs/install.md gives, outside the checkout, and uses what was installed.
// With --global, the git URL is installed into a scratch prefix and not into a project.
import { checkChosen } from './chosen.js'
import { checkGitUrl } from './git-url.js'
import { checkTarballs } from './tarballs.js'

const results = await Promise.allSettled([
  checkGitUrl({ isGlobal: process.argv.includes('--global') }),
  // One after the other, as both build in the checkout.
  checkTarballs().then(checkChosen),
])
for (const { reason } of results.filter(({ status }) => status === 'rejected')) {
  console.error(reason)
  process.exitCode = 1
}
