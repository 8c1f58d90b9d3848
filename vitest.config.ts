import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const packages = fileURLToPath(new URL('packages', import.meta.url))

export default defineConfig({
  // Tests import the packages' sources. Only those that start a process need the build.
  resolve: { alias: [{ find: /^@a2a\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` }] },
  test: {
    include: ['{packages,apps}/*/{src,test}/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: '100%',
  },
})
