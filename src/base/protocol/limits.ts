export const MAX_BODY_BYTES = 64 * 1024
export const MAX_NESTING = 16
export const MAX_MESSAGE_LENGTH = 2000
/** For a request with no `timeoutMs` to reach an agent, and be answered without a model. */
export const DEFAULT_TIMEOUT_MS = 30_000
/** For such a request in all. Within it, each of a model's replies has its provider's `timeout`. */
export const LONGEST_ANSWER_MS = 1_800_000
export const MAX_TIMEOUT_MS = 300_000
export const MAX_HOPS = 3
export const MAX_REPLY_BYTES = 256 * 1024
export const MAX_MANIFEST_BYTES = 256 * 1024
/** Anyone can have an agent watch hundreds of addresses. A larger manifest is read once its holder is trusted. */
export const MAX_STRANGERS_MANIFEST_BYTES = 16 * 1024
