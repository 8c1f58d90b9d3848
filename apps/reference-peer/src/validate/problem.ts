import { displayPath } from '../files.ts'
export type MessageProblem = {
  severity: 'error' | 'warning'
  rule: string
  /** Names the field, as in `content.steps.2`. It is empty for the whole message. */
  path: string
  detail: string
}

/** `line` is where the message starts or the JSON breaks, and `null` for a file as a whole. */
export type FilePosition = { file: string; line: number | null }

export type Problem = FilePosition & MessageProblem

export const messageProblem = (
  severity: MessageProblem['severity'],
  rule: string,
  detail: string,
  path = '',
): MessageProblem => ({
  severity,
  rule,
  path,
  detail,
})

export function describeProblem({ file, line, severity, rule, path, detail }: Problem): string {
  const place = `${displayPath(file)}${line === null ? '' : `:${line}`}`
  return `${place}: ${severity} [${rule}] ${path && `${path}: `}${detail}`
}
