export const MAX_BODY_BYTES = 64 * 1024
export const MAX_NESTING = 16
export const MAX_MESSAGE_LENGTH = 2000
export const DEFAULT_TIMEOUT_MS = 30_000
export const MAX_TIMEOUT_MS = 300_000
export const MAX_HOPS = 3
export const MAX_REPLY_BYTES = 256 * 1024
export const MAX_MANIFEST_BYTES = 256 * 1024
