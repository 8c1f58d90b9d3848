// These exports are for the other @a2a packages only. Any release may change or remove them.

export { checkAnswer } from './client/check-reply.ts'
export type { CallOptions } from './client/client.ts'
export { type RateLimit, rateLimitIn } from './client/deliver.ts'
export type { Pairing } from './client/pairing.ts'
export { errorCode } from './error-code.ts'
export { isLoopbackHost } from './loopback.ts'
export { messagePath } from './paths.ts'
export { isLocalRequest } from './server/is-local.ts'
export { messageUrl, normalBaseUrl } from './urls.ts'
