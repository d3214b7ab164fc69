export const MAX_BODY_BYTES = 64 * 1024
export const MAX_NESTING = 16
export const MAX_MESSAGE_LENGTH = 2000
/** How long a request with no `timeoutMs` has to reach an agent and be answered without a model. */
export const DEFAULT_TIMEOUT_MS = 30_000
/** The longest that a request with no `timeoutMs` may take. Each model reply also has its own `timeout`. */
export const LONGEST_ANSWER_MS = 1_800_000
export const MAX_TIMEOUT_MS = 300_000
export const MAX_HOPS = 3
export const MAX_REPLY_BYTES = 256 * 1024
export const MAX_MANIFEST_BYTES = 256 * 1024
/** Anyone can make an agent watch hundreds of addresses, so only trusted peers' manifests may be larger. */
export const MAX_STRANGERS_MANIFEST_BYTES = 16 * 1024
