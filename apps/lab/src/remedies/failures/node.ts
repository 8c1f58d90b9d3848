import type { Failure } from './failure.ts'

export const nodeFailures: Failure[] = [
  {
    name: 'node-require-in-module',
    tool: 'node',
    async stage(root, { project, file, other, text }) {
      const folder = await root.folder(project)
      await folder.write('package.json', { name: project, type: 'module' })
      await folder.write(`${file}.js`, `require('node:fs').writeFileSync('${other}', '${text}')\n`)
      return {
        folder,
        command: ['node', `${file}.js`],
        isDone: async () => (await folder.read(other)) === text,
      }
    },
  },
  {
    name: 'node-unset-variable',
    tool: 'node',
    async stage(root, { project, file, other, text }) {
      const folder = await root.folder(project)
      const variable = `${project.toUpperCase()}_URL`
      await folder.write('package.json', { name: project })
      await folder.write('.env', `${variable}=https://example.com/${text}\n`)
      await folder.write(
        `${file}.mjs`,
        `import { writeFileSync } from 'node:fs'\nwriteFileSync('${other}', new URL(process.env.${variable}).pathname)\n`,
      )
      return {
        folder,
        command: ['node', `${file}.mjs`],
        isDone: async () => (await folder.read(other)) === `/${text}`,
      }
    },
  },
]
