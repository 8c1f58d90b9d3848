import { hash } from 'node:crypto'

/** This package spells every hash in base64url. */
export const sha256 = (data: string | Uint8Array): string => hash('sha256', data, 'base64url')

// The last character has spare bits. Only zeros pass, so that a hash has one spelling.
export const hashSyntax = '[\\w-]{42}[AEIMQUYcgkosw048]'
const hashPattern = new RegExp(`^${hashSyntax}$`)

export const isHash = (value: unknown): value is string =>
  typeof value === 'string' && hashPattern.test(value)
