import type { Folder } from '../sandbox/scratch.ts'
import type { TaskNames } from '../sandbox/seeded.ts'
import type { Failure } from './failure.ts'

/** Creates a project whose one dependency is a local folder. */
async function project(root: Folder, { project, other, text }: TaskNames, manifest: object = {}) {
  const folder = await root.folder(project)
  await folder.write(`vendor/${other}/package.json`, { name: other, version: '1.0.0', ...manifest })
  await folder.write(`vendor/${other}/data.txt`, text)
  const dependencies = { [other]: `file:vendor/${other}` }
  await folder.write('package.json', { name: project, version: '1.0.0', dependencies })
  return { folder, isDone: async () => (await folder.read(`node_modules/${other}/data.txt`)) === text }
}

export const npmFailures: Failure[] = [
  {
    name: 'npm-no-lockfile',
    tool: 'npm',
    stage: async (root, names) => ({ ...(await project(root, names)), command: ['npm', 'ci', '--offline'] }),
  },
  {
    name: 'npm-old-engine',
    tool: 'npm',
    async stage(root, names) {
      const task = await project(root, names, { engines: { node: '<16' } })
      await task.folder.write('.npmrc', 'engine-strict=true\n')
      return { ...task, command: ['npm', 'install', '--offline'] }
    },
  },
]
