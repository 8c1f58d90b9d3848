import { mkdir, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { ExperiencePacket } from '@a2a/core'
import type { Lesson } from '@a2a/peer'
import { removeSkill, writeSkill } from './skill-folder.ts'
import { renderSkill, skillKey } from './skill-text.ts'

export type SkillChanges = {
  /** Skills of an earlier export whose lessons are no longer active. */
  withdrawn: string[]
  /** Skills that were left as they are, since somebody else wrote or edited them. */
  failed: { path: string; error: string }[]
}

/** Brings the skills in `out` up to date with `lessons`, which are of every status. */
export async function exportSkills(
  out: string,
  lessons: AsyncIterable<Lesson>,
  packetsOf: (lesson: Lesson) => AsyncIterable<ExperiencePacket>,
): Promise<SkillChanges> {
  const changes: SkillChanges = { withdrawn: [], failed: [] }
  await mkdir(out, { recursive: true })
  // By key, since redaction may change the rest of a name.
  const earlier = new Map((await readdir(out)).map((name) => [name.split('-').at(-1), join(out, name)]))

  for await (const lesson of lessons) {
    const path = earlier.get(skillKey(lesson))
    if (path !== undefined && !(await removeSkill(path))) {
      const standing = lesson.status === 'active' ? '' : `, though its lesson is ${lesson.status}`
      changes.failed.push({ path, error: `it is not as an export wrote it, so it was left alone${standing}` })
    } else if (lesson.status === 'active') {
      for await (const packet of packetsOf(lesson)) {
        const { name, text } = renderSkill(lesson, packet)
        await writeSkill(join(out, name), packet, text)
      }
    } else if (path !== undefined) changes.withdrawn.push(path)
  }
  return changes
}
