/**
 * A project is one string. A name that a person chose stands for itself. One that was worked out from a folder is
 * `NAMES/#IDS`: the folder's names, parted by `/`, and the ids of its repository, parted by `,`. The ids are digests,
 * which hold nothing that redaction would remove.
 */
const workedOut = /^(.*)\/#((?:,?(?:remote|root|path)-[0-9a-f]{16})*)$/s

/** Holds the folder names and the repository digests of a project that was worked out from a folder. */
export type Project = { names: string[]; ids: string[] }

export const formatProject = ({ names, ids }: Project): string =>
  `${[...new Set(names)].join('/')}/#${[...new Set(ids)].join(',')}`

/** Gives `undefined` for a name that a person chose. */
export function parseProject(project: string): Project | undefined {
  const [, names, ids = ''] = workedOut.exec(project) ?? []
  return names === undefined ? undefined : { names: names.split('/'), ids: ids.split(',').filter(Boolean) }
}

/**
 * Returns what a lesson of this project holds in `only_in_project`. If there is a remote, that alone counts, since
 * repositories that were made from one template share their first commit.
 */
export function projectForLesson(project: string): string {
  const parsed = parseProject(project)
  if (!parsed) return project
  const [name = ''] = parsed.names
  const remote = parsed.ids.find((id) => id.startsWith('remote-'))
  if (parsed.ids.length === 0) return name || project
  return formatProject({ names: [name], ids: remote ? [remote] : parsed.ids })
}

/** Tells whether a lesson that is kept to `lessonProject` is served to an agent that works in `project`. */
export function isServedIn(lessonProject: string | undefined, project: string | undefined): boolean {
  if (lessonProject === undefined || lessonProject === project) return true
  if (project === undefined) return false
  const parsed = parseProject(project)
  if (!parsed) return lessonProject.startsWith(`${project}/#`)
  return parsed.names.includes(lessonProject) || parsed.ids.some((id) => lessonProject.includes(id))
}
