import { readdir, readFile, stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { checkPublishable } from '@a2a/core'
import { messageProblem, type Problem } from './problem.ts'

const noticeName = /^(?:licen[cs]e|copying|cc0)(?:$|[-_.])/i

/** Reports one problem for each notice that puts some of `files` under another licence, and one if some have none. */
export async function checkLicences(files: string[]): Promise<Problem[]> {
  const problems = new Map<string, Problem>()
  for (const folder of new Set(files.filter((file) => file !== '-').map(dirname))) {
    const notices = await nearestNotices(resolve(folder))
    const texts = await Promise.all(notices.map((notice) => readFile(notice, 'utf8').catch(() => '')))
    const [problem] = checkPublishable([], { licence: texts.join('\n') })
    const [notice = ''] = notices
    if (problem && !problems.has(notice))
      problems.set(notice, { file: notice || folder, line: null, ...problem })
  }
  if (files.includes('-'))
    problems.set('-', {
      file: '-',
      line: null,
      ...messageProblem('warning', 'licence', 'it has no notice to check'),
    })
  return [...problems.values()]
}

/** A notice covers the folders below it, within its repository. */
async function nearestNotices(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((): string[] => [])
  const notices: string[] = []
  for (const name of names.filter((each) => noticeName.test(each))) {
    const path = join(folder, name)
    if ((await stat(path).catch(() => undefined))?.isFile()) notices.push(path)
  }
  const isTop = names.includes('.git') || dirname(folder) === folder
  return notices.length > 0 || isTop ? notices : nearestNotices(dirname(folder))
}
