export {
  type Evidence,
  type LessonStatus,
  lessonStatuses,
  type StoredEvent,
  type Trial,
} from '@a2a/absorption-store'
export { createPeer } from './create-peer.ts'
export type { Feedback, RatedLesson } from './lessons/feedback.ts'
export type { LearnedLesson, LearnInput } from './lessons/learn.ts'
export type { LessonDetail, ListOptions } from './lessons/lookup.ts'
export type { ReviewOptions } from './lessons/review.ts'
export type { Lesson } from './lessons/staleness.ts'
export type { ExportOptions, ImportedPacket } from './lessons/transfer.ts'
export { defaultLimits, type Limits } from './limits.ts'
export { type Logger, optionalMethods, type PeerOptions, type TrialOptions } from './options.ts'
export type { Peer } from './peer.ts'
export type { Experience, SearchItem } from './search/items.ts'
export type {
  ProjectScope,
  RecallOptions,
  Recollection,
  SearchOptions,
  SearchResult,
} from './search/search.ts'
export type { SendOptions } from './send.ts'
export type { ListenOptions } from './serve.ts'
