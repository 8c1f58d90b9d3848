// The page becomes a module, so that the server still finds it inside another program's bundle.
import { mkdirSync, writeFileSync } from 'node:fs'
import { build } from 'vite'

const { output } = await build({
  root: 'page',
  logLevel: 'warn',
  esbuild: { jsx: 'automatic', legalComments: 'eof' },
  build: {
    write: false,
    assetsInlineLimit: 0,
    modulePreload: false,
    rollupOptions: {
      // The libraries' "use client" means nothing to a page with no server components.
      onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning),
    },
  },
})

const files = output.map(({ fileName, code, source }) => [
  `/${fileName}`,
  code ?? Buffer.from(source).toString(),
])
mkdirSync('src/generated', { recursive: true })
writeFileSync(
  'src/generated/page.ts',
  `export const pageFiles: ReadonlyMap<string, string> = new Map(${JSON.stringify(files)})\n`,
)
