import { useApi } from '../lib/api.ts'

export function useLessonCounts() {
  const { probation = 0, ...byStatus } = useApi('counts', {}).data ?? {}
  const { active = 0, isolated = 0 }: { active?: number; isolated?: number } = byStatus
  const total = Object.values<number>(byStatus).reduce((sum, count) => sum + count, 0)
  return { total, active, probation, waiting: isolated - probation }
}
