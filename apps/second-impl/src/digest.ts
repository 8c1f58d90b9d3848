import { createHash } from 'node:crypto'

/** Tables are keyed by this, so that a long name costs no more memory than a short one. */
export const digest = (text: string): string => createHash('sha256').update(text).digest('base64')
