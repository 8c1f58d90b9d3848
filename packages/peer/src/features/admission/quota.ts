import type { Refusal } from '@a2a/core'
import type { WriteContext } from '../../context/services.ts'
import { inactiveState } from '../../model/lessons/result.ts'
import { setStatus } from '../../model/lessons/status.ts'

export async function checkQuota(write: WriteContext): Promise<Refusal | undefined> {
  const { tx, settings, audit } = write
  const { isolatedLessonsPerSender, storedBytesPerSender } = settings.limits
  const tallies = await tx.lessons.tallies(audit.actor)
  const waiting = tallies.find(({ status }) => status === 'isolated')?.lessons ?? 0
  if (
    waiting >= isolatedLessonsPerSender &&
    waiting - (await dropOverdue(write)) >= isolatedLessonsPerSender
  ) {
    return {
      code: 'quota_exceeded',
      detail: `${isolatedLessonsPerSender} of your lessons are waiting here already`,
    }
  }
  if (tallies.reduce((bytes, tally) => bytes + tally.size_bytes, 0) >= storedBytesPerSender) {
    return { code: 'quota_exceeded', detail: `your lessons fill ${storedBytesPerSender} bytes here already` }
  }
  return undefined
}

/** Lessons whose time to wait has run out give up their places. It says how many did. */
async function dropOverdue(write: WriteContext): Promise<number> {
  const { read, audit, nowMs } = write
  const overdue = await read.lessons.list(
    { status: 'isolated', sender: audit.actor, overdueAtMs: nowMs },
    100,
  )
  for (const lesson of overdue)
    await setStatus(write, lesson, inactiveState('expired', 'expired', 'its time to wait ran out'))
  return overdue.length
}
