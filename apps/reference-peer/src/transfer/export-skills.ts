import { mkdir, readdir } from 'node:fs/promises'
import { join, resolve, sep } from 'node:path'
import { type ExperiencePacket, isServedIn } from '@a2a/core'
import type { Lesson } from '@a2a/peer'
import { checkoutOf, currentProject } from '../project.ts'
import { removeSkill, writeSkill } from './skill-folder.ts'
import { renderSkill, skillKey } from './skill-text.ts'

export type SkillChanges = {
  /** These skills of an earlier export were removed, as their lessons no longer get one. */
  withdrawn: string[]
  /** These are skills that were left as they are, since somebody else wrote or edited them. */
  failed: { path: string; error: string }[]
  /** These are active lessons that get no skill, since a host would use it beyond the lesson's limits. */
  withheld: { id: string; reason: string }[]
}

/** Brings the skills in `out` up to date with `lessons`, which are of every status. */
export async function exportSkills(
  out: string,
  lessons: AsyncIterable<Lesson>,
  packetsOf: (lesson: Lesson) => AsyncIterable<ExperiencePacket>,
): Promise<SkillChanges> {
  const changes: SkillChanges = { withdrawn: [], failed: [], withheld: [] }
  await mkdir(out, { recursive: true })
  const earlier = await pathsByKey(out)
  const project = projectOf(resolve(out))

  for await (const lesson of lessons) {
    const isInUse = lesson.status === 'active' && !lesson.purged_at
    const reason = isInUse ? whyWithheld(lesson, project) : undefined
    if (reason) changes.withheld.push({ id: lesson.id, reason })
    const isDue = isInUse && !reason

    let isEdited = false
    for (const path of earlier.get(skillKey(lesson)) ?? []) {
      const outcome = await removeSkill(path)
      if (outcome === 'removed' && !isDue) changes.withdrawn.push(path)
      if (outcome !== 'not_ours') continue
      isEdited = true
      const state = lesson.purged_at ? 'has lost its content' : `is ${reason ?? lesson.status}`
      const warning = isDue ? '' : `, though its lesson ${state}`
      changes.failed.push({ path, error: `it is not as an export wrote it, so it was left alone${warning}` })
    }
    if (!isDue || isEdited) continue
    for await (const packet of packetsOf(lesson)) {
      const { name, text } = renderSkill(lesson, packet)
      await writeSkill(join(out, name), packet, text)
    }
  }
  return changes
}

/** Redaction may change the rest of a name, and so a merge of two branches may leave several for one key. */
async function pathsByKey(out: string): Promise<Map<string, string[]>> {
  const paths = new Map<string, string[]>()
  for (const name of await readdir(out)) {
    const key = name.slice(name.lastIndexOf('-') + 1)
    paths.set(key, [...(paths.get(key) ?? []), join(out, name)])
  }
  return paths
}

/** A folder such as `~/.claude/skills` belongs to no project, since hosts read it in all of them. */
function projectOf(out: string): string | undefined {
  if (checkoutOf(out) !== undefined) return currentProject(out)
  return (out + sep).startsWith(process.cwd() + sep) ? currentProject() : undefined
}

function whyWithheld(lesson: Lesson, project: string | undefined): string | undefined {
  if (lesson.conditional_until !== undefined) return 'lent only for as long as an agreement lasts'
  return isServedIn(lesson.project, project) ? undefined : `only for the project ${lesson.project}`
}
