import { errorMessage } from '@a2a/core'

/** A finding is the result of one check. Its keys are spelled as on the wire, because front ends print it as it is. */
export type Finding = { check: string; message: string } & (
  | { status: 'ok' | 'skipped'; advice?: undefined }
  | { status: 'wrong'; advice: string }
)

export const ok = (check: string, message: string): Finding => ({ check, status: 'ok', message })

export const skipped = (check: string, message: string): Finding => ({ check, status: 'skipped', message })

export const problem = (check: string, message: string, advice: string): Finding => ({
  check,
  status: 'wrong',
  message,
  advice,
})

/** A check that throws has found something too, and must not stop the others. */
export async function attempt(
  check: string,
  advice: string,
  look: () => Finding | Finding[] | Promise<Finding | Finding[]>,
): Promise<Finding[]> {
  try {
    return [await look()].flat()
  } catch (error) {
    return [problem(check, errorMessage(error), advice)]
  }
}

export const restoreAdvice = 'stop every process on this store, and run "a2a restore FILE --force"'
