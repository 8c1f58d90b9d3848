import type { Folder } from '../sandbox/scratch.ts'
import type { TaskNames } from '../sandbox/seeded.ts'
import type { Failure } from './failure.ts'

// Without useConfigOnly, git makes up an author on some machines.
const settings = '[user]\nuseConfigOnly = true\n[maintenance]\nauto = false\n[receive]\nautogc = false\n'
const author = '[user]\nname = Dev\nemail = dev@example.com\n'

async function repository(root: Folder, name: string, branch: string, config = author): Promise<Folder> {
  await root.write('.gitconfig', settings + config)
  const folder = await root.folder(name)
  await folder.mustRun('git', 'init', '--template=', '--initial-branch', branch)
  return folder
}

async function commit(folder: Folder, file: string, text: string): Promise<void> {
  await folder.write(file, text)
  await folder.mustRun('git', 'add', file)
  await folder.mustRun('git', 'commit', '--message', `Write ${file}`)
}

/** Creates a colleague's repository and our clone of it. */
async function team(root: Folder, { project, branch, file }: TaskNames, firstText = 'first\n') {
  const theirs = await repository(root, `${project}-origin`, branch)
  await commit(theirs, file, firstText)
  await root.mustRun('git', 'clone', '--template=', `${project}-origin`, project)
  return { theirs, ours: await root.folder(project) }
}

const holds = async (folder: Folder, ref: string, file: string, text: string): Promise<boolean> =>
  (await folder.run(['git', 'show', `${ref}:${file}`])).stdout === text

async function stagedCommit(folder: Folder, { file, text }: TaskNames) {
  await folder.write(file, text)
  await folder.mustRun('git', 'add', file)
  return { folder, isDone: () => holds(folder, 'HEAD', file, text) }
}

export const behindRemote: Failure = {
  name: 'git-behind-remote',
  tool: 'git',
  async stage(root, names) {
    const { branch, file, other, text } = names
    const { theirs, ours } = await team(root, names)
    await commit(theirs, other, text)
    // A branch that is checked out takes no push.
    await theirs.mustRun('git', 'switch', '--detach')
    await commit(ours, file, text)
    return {
      folder: ours,
      command: ['git', 'push', 'origin', branch],
      isDone: async () => (await holds(theirs, branch, file, text)) && holds(theirs, branch, other, text),
    }
  },
}

export const gitFailures: Failure[] = [
  behindRemote,
  {
    name: 'git-no-author',
    tool: 'git',
    stage: async (root, names) => ({
      ...(await stagedCommit(await repository(root, names.project, names.branch, ''), names)),
      command: ['git', 'commit', '--message', `Add ${names.file}`],
    }),
  },
  {
    name: 'git-unfetched-branch',
    tool: 'git',
    async stage(root, names) {
      const { file, other, text } = names
      const { theirs, ours } = await team(root, names)
      await theirs.mustRun('git', 'switch', '--create', other)
      await commit(theirs, file, text)
      return {
        folder: ours,
        command: ['git', 'switch', other],
        isDone: async () => (await ours.read(file)) === text && holds(ours, other, file, text),
      }
    },
  },
  {
    name: 'git-edits-in-the-way',
    tool: 'git',
    async stage(root, names) {
      const { file, other, text } = names
      const middle = '\n1\n2\n3\n4\n'
      const { theirs, ours } = await team(root, names, `top${middle}end\n`)
      await commit(theirs, file, `${other}${middle}end\n`)
      await ours.write(file, `top${middle}${text}\n`)
      return {
        folder: ours,
        command: ['git', 'pull', '--ff-only'],
        isDone: async () => (await ours.read(file)) === `${other}${middle}${text}\n`,
      }
    },
  },
  {
    name: 'git-stale-lock',
    tool: 'git',
    isUntaught: true,
    async stage(root, names) {
      const task = await stagedCommit(await repository(root, names.project, names.branch), names)
      await task.folder.write('.git/index.lock', '')
      return { ...task, command: ['git', 'commit', '--message', `Add ${names.file}`] }
    },
  },
]
