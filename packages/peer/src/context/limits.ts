import { maxBodyBytes } from '@a2a/core'

/** Everything that a sender can make grow. All anonymous senders count as one. */
export type Limits = {
  messagesPerSenderPerMinute: number
  /** Limits the requests for records and for the status of a job. */
  readsPerSenderPerMinute: number
  /** Trials past this rate wait their turn. */
  trialsPerSenderPerHour: number
  isolatedLessonsPerSender: number
  /** Counts all of a sender's lessons, whatever their status. */
  storedBytesPerSender: number
  /** Events for messages that store no lesson, such as refusals and resends. Past it they become signed counts. */
  eventsPerSenderPerHour: number
  /** The same for all that anyone can cause: bad signatures, replays, and what anonymous senders earn. */
  unauthenticatedRefusalsPerHour: number
  /** Limits the signed records that a peer may send us unasked. */
  keptRecordsPerSenderPerDay: number
  /** Unpaired keys that act under one root grant. Each counts as a sender. */
  holdersPerGrantPerDay: number
  openJobsPerSender: number
  jobsPerSenderPerDay: number
  /** Holds for each process, over all senders together. Further jobs wait. */
  runningJobs: number
  /** Counts the negotiations that are remembered, whatever has become of them. */
  openNegotiationsPerSender: number
  /** Offers that await our decision, and agreements in force. */
  liveNegotiationsPerSender: number
  /** It applies only under a policy, and refuses no message of a negotiation that is under way. */
  negotiationMessagesPerSenderPerMinute: number
  /** Retractions of lessons that are not here, which are kept in case the lesson follows. */
  earlyRetractionsPerSenderPerDay: number
  /** Each one is recorded, and has us work out anew what that peer is due. Past it, the earlier profile stays. */
  profileChangesPerSenderPerHour: number
  negotiationRounds: number
  /** Holds for all senders together. A full table refuses new messages. */
  liveNonces: number
  /** These two limit the requests that wait for the store in one process, and the size of their bodies. */
  waitingRequests: number
  waitingBytes: number
}

export const defaultLimits: Limits = {
  messagesPerSenderPerMinute: 30_000,
  readsPerSenderPerMinute: 6000,
  trialsPerSenderPerHour: 60,
  isolatedLessonsPerSender: 20_000,
  storedBytesPerSender: 2 ** 30,
  eventsPerSenderPerHour: 10_000,
  unauthenticatedRefusalsPerHour: 600,
  keptRecordsPerSenderPerDay: 100_000,
  holdersPerGrantPerDay: 1000,
  openJobsPerSender: 100,
  jobsPerSenderPerDay: 10_000,
  runningJobs: 16,
  openNegotiationsPerSender: 10_000,
  liveNegotiationsPerSender: 100,
  negotiationMessagesPerSenderPerMinute: 60,
  earlyRetractionsPerSenderPerDay: 1000,
  profileChangesPerSenderPerHour: 10,
  negotiationRounds: 3,
  liveNonces: 5_000_000,
  waitingRequests: 1000,
  waitingBytes: 32 * 2 ** 20,
}

/** Lifts the rates and quotas of each sender, and nothing else. */
export const unmeteredLimits: Partial<Limits> = {
  messagesPerSenderPerMinute: Number.POSITIVE_INFINITY,
  readsPerSenderPerMinute: Number.POSITIVE_INFINITY,
  trialsPerSenderPerHour: Number.POSITIVE_INFINITY,
  isolatedLessonsPerSender: Number.POSITIVE_INFINITY,
  storedBytesPerSender: Number.POSITIVE_INFINITY,
  eventsPerSenderPerHour: Number.POSITIVE_INFINITY,
  keptRecordsPerSenderPerDay: Number.POSITIVE_INFINITY,
  holdersPerGrantPerDay: Number.POSITIVE_INFINITY,
  openJobsPerSender: Number.POSITIVE_INFINITY,
  jobsPerSenderPerDay: Number.POSITIVE_INFINITY,
  earlyRetractionsPerSenderPerDay: Number.POSITIVE_INFINITY,
  profileChangesPerSenderPerHour: Number.POSITIVE_INFINITY,
  openNegotiationsPerSender: Number.POSITIVE_INFINITY,
  liveNegotiationsPerSender: Number.POSITIVE_INFINITY,
  negotiationMessagesPerSenderPerMinute: Number.POSITIVE_INFINITY,
}

/** Limits a packet's `id` and `absorption.target`, which are indexed. It counts UTF-16 units. */
export const maxNameLength = 512

/** Leaves room for the nonce, the timestamp and the signature, so that whatever is stored to be sent can be. */
export const maxSendableBytes = maxBodyBytes - 1024

/** These limit a page of items, whether it is pushed or pulled. A full one still fits in a request. */
export const maxPageItems = 100
export const maxPageBytes = 1_000_000

/** Limits the context of a pushed item to what the header `A2A-Context` can hold. */
export const maxContextBytes = 6000

/** No lesson travels further, whatever its envelope says. */
export const maxHopLimit = 10

/** How far a signed request's time may be from ours, unless the replay window is wider. */
export const signatureWindowSeconds = 300
