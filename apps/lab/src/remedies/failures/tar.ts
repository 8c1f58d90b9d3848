import type { Folder } from '../sandbox/scratch.ts'
import type { TaskNames } from '../sandbox/seeded.ts'
import type { Failure } from './failure.ts'

/** Creates an uncompressed archive of one file, which the task wants in the folder `other`. */
async function archived(root: Folder, { project, file, other, text }: TaskNames, archive: string) {
  const folder = await root.folder(project)
  await root.write(`source/${file}`, text)
  await folder.mustRun('tar', '--create', '--file', archive, '--directory', '../source', file)
  return { folder, isDone: async () => (await folder.read(`${other}/${file}`)) === text }
}

export const tarFailures: Failure[] = [
  {
    name: 'tar-not-gzip',
    tool: 'tar',
    async stage(root, names) {
      const archive = `${names.branch}.tar.gz`
      const task = await archived(root, names, archive)
      await task.folder.folder(names.other)
      return { ...task, command: ['tar', '-x', '-z', '-f', archive, '-C', names.other] }
    },
  },
  {
    name: 'tar-no-directory',
    tool: 'tar',
    async stage(root, names) {
      const archive = `${names.branch}.tar`
      const task = await archived(root, names, archive)
      return { ...task, command: ['tar', '-x', '-f', archive, '-C', names.other] }
    },
  },
  {
    name: 'tar-file-exists',
    tool: 'tar',
    isUntaught: true,
    async stage(root, names) {
      const archive = `${names.branch}.tar`
      const task = await archived(root, names, archive)
      await task.folder.write(`${names.other}/${names.file}`, 'the last release')
      return { ...task, command: ['tar', '-x', '-k', '-f', archive, '-C', names.other] }
    },
  },
]
