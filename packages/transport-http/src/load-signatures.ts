let loading: Promise<typeof import('./signatures/index.ts')> | undefined

/** Only a program that signs or verifies pays for the libraries. */
export const loadSignatures = (): NonNullable<typeof loading> => (loading ??= import('./signatures/index.ts'))
