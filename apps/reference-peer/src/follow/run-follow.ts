import { existsSync, statSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { A2AError, formatProject, isA2AError, isServedIn, parseProject, projectForLesson } from '@a2a/core'
import type { FollowedFolder, Peer } from '@a2a/peer'
import { type ExitStatus, exitStatus } from '../exit-status.ts'
import type { Invocation } from '../invocation.ts'
import { counted } from '../output.ts'
import { checkoutOf, currentProject } from '../project.ts'
import { repositoryIds } from '../repository/identity.ts'
import { ImportReport } from '../transfer/import-report.ts'
import { deletedFile } from '../transfer/read-note-file.ts'
import { isInside, realFolder } from './folder-path.ts'
import { readFolder } from './read-folder.ts'

export type FollowFlags = { project?: string | true; write?: boolean; writeAll?: boolean }

export async function follow(call: Invocation, given: string, flags: FollowFlags): Promise<ExitStatus> {
  const path = realFolder(given)
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new A2AError('unreadable_folder', `${given} is not a folder; to read one file, use "a2a import"`)
  const peer = await call.peer()
  const followed = await peer.notes.followed()
  const overlapping = followed.find(
    (other) => other.path !== path && (isInside(other.path, path) || isInside(path, other.path)),
  )
  if (overlapping)
    throw new A2AError(
      'usage',
      `${overlapping.path} is followed already, and overlaps with it; unfollow that first`,
    )

  const twin = followed.find((other) => other.path !== path && isSameFolderOfRepository(other.path, path))
  if (twin)
    throw new A2AError(
      'usage',
      `${twin.path} is the same folder in another checkout, and agents would get both versions of a note; unfollow that first, with --retire`,
    )

  // Following again with no flag must not widen a folder's lessons to every project.
  const earlier = followed.find((other) => other.path === path)
  const project = flags.project === true ? currentProject(path) : (flags.project ?? earlier?.project)
  if (
    earlier?.project !== undefined &&
    project !== undefined &&
    !isServedIn(projectForLesson(earlier.project), project)
  )
    throw new A2AError(
      'usage',
      `${given} is followed for another project; run "a2a unfollow ${given} --retire" first`,
    )
  if (flags.writeAll && project !== undefined)
    throw new A2AError(
      'usage',
      "--write-all would put other projects' lessons into a folder that serves only one",
    )
  const writes_from = flags.writeAll
    ? '*'
    : flags.write
      ? projectForLesson(project ?? currentProject(path))
      : earlier?.writes_from
  const folder = { path, project, writes_from, stamps: [] }

  const report = new ImportReport()
  await peer.notes.follow(folder)
  try {
    await readFolder(peer, folder, report, call.home).finally(() => report.end())
  } catch (error) {
    if (isA2AError(error, 'unreadable_folder') && !earlier) await peer.notes.unfollow(path)
    throw error
  }
  call.print({ ...summaryOf(folder), ...report.summary }, () => [
    `Following ${describeFolder(folder)}`,
    ...report.describe(),
  ])
  if ((await peer.peers()).some(({ share_rule }) => share_rule))
    call.hint(
      'No share rule sends these lessons, since they change with the branch. One that a rule has already sent is taken back when it changes.',
    )
  return report.summary.failed.length > 0 ? exitStatus.failed : exitStatus.done
}

/** Reads every file again, so that each fault in them is named. */
export async function listFollowed(call: Invocation): Promise<ExitStatus> {
  const peer = await call.peer()
  const folders = []
  for (const folder of await peer.notes.followed()) {
    const report = new ImportReport({ isQuiet: true })
    await readFolder(peer, { ...folder, stamps: [] }, report, call.home)
    const { failed, warnings } = report.summary
    folders.push({
      ...summaryOf(folder),
      files: (await peer.notes.filesUnder(join(folder.path, sep))).length,
      failed,
      warnings,
    })
  }
  call.printAll(
    folders,
    (folder) => [`${describeFolder(folder)}: lessons from ${counted(folder.files, 'file')}`],
    'No folder is followed. "a2a follow DIR" follows one.',
  )
  return folders.some(({ failed }) => failed.length > 0) ? exitStatus.failed : exitStatus.done
}

export async function unfollow(
  call: Invocation,
  given: string,
  { retire }: { retire?: boolean },
): Promise<void> {
  const path = realFolder(given)
  const peer = await call.peer()
  const folder = (await peer.notes.followed()).find((known) => known.path === path)
  const files = await peer.notes.filesUnder(join(path, sep))
  if (!folder && !(retire && files.length > 0))
    throw new A2AError(
      'unreadable_folder',
      `${given} is not followed; "a2a follow" lists the folders that are`,
    )
  if (folder) await peer.notes.unfollow(path)
  const retired = retire ? await retireAll(peer, files, folder?.project) : 0
  call.print({ path, retired }, () => [
    `No longer following ${path}`,
    retire
      ? `Retired ${counted(retired, 'lesson')}.`
      : `Its lessons stay as they are. "a2a unfollow ${given} --retire" takes them out of use.`,
  ])
}

async function retireAll(peer: Peer, paths: string[], project: string | undefined): Promise<number> {
  const report = new ImportReport({ isQuiet: true })
  const files = paths.map((path) => deletedFile(path, () => true))
  for await (const { path, changes } of peer.notes.import(files, { project })) report.changed(path, changes)
  return report.summary.retired
}

function isSameFolderOfRepository(one: string, other: string): boolean {
  const [first, second] = [checkoutOf(one), checkoutOf(other)]
  if (
    first === undefined ||
    second === undefined ||
    !existsSync(one) ||
    relative(first, one) !== relative(second, other)
  )
    return false
  const idsOf = (checkout: string) =>
    parseProject(projectForLesson(formatProject({ names: [], ids: repositoryIds(checkout) })))?.ids ?? []
  const ids = idsOf(first)
  return idsOf(second).some((id) => ids.includes(id))
}

type FolderSummary = Omit<FollowedFolder, 'stamps'>

const summaryOf = ({ path, project, writes_from }: FolderSummary): FolderSummary => ({
  path,
  project,
  writes_from,
})

const nameOfProject = (project: string): string => parseProject(project)?.names[0] ?? project

function describeFolder({ path, project, writes_from }: FolderSummary): string {
  const terms = [
    project === undefined ? 'for every project' : `for ${nameOfProject(project)}`,
    ...(writes_from === undefined
      ? []
      : [
          `takes the lessons learned ${writes_from === '*' ? 'anywhere' : `in ${nameOfProject(writes_from)}`}`,
        ]),
  ]
  return `${path} (${terms.join('; ')})`
}
