export {
  type Evidence,
  type Lesson,
  type LessonStatus,
  lessonStatuses,
  type StoredEvent,
  type Trial,
} from '@a2a/absorption-store'
export { createPeer } from './create-peer.ts'
export type { LearnInput } from './lessons/learn.ts'
export type { LessonDetail, ListOptions } from './lessons/lookup.ts'
export type { RecallOptions, Recollection } from './lessons/recall.ts'
export type { ReviewOptions } from './lessons/review.ts'
export { defaultLimits, type Limits } from './limits.ts'
export { type Logger, optionalMethods, type PeerOptions, type TrialOptions } from './options.ts'
export type { Peer } from './peer.ts'
export type { SendOptions } from './send.ts'
export type { ListenOptions } from './serve.ts'
