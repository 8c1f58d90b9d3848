const dayMs = 86_400_000

/** Messages that each side may send under one `negotiation_id` (NEG-5). */
export const defaultMaxRounds = 3

/** How long an offer can be accepted. A peer with no address may take days to fetch it. */
export const defaultOfferTtlMs = 7 * dayMs

/** How long a state outlives its last possible effect, so that late repeats are still recognised. */
export const retentionMs = 7 * dayMs

/** How far ahead of our clock a peer may date its accept. */
export const maxClockSkewMs = 300_000

export const maxIdLength = 256

/** For each of an offer's target, change, scope and duration, and for a stored reason. */
export const maxTextLength = 2000

/** Messages remembered beyond the round cap. Later ones are refused, and change nothing. */
export const spareMessages = 16
