/** A peer's `isolated` counts as done. */
export const exitStatus = { done: 0, failed: 1, usage: 2 } as const

export type ExitStatus = (typeof exitStatus)[keyof typeof exitStatus]
