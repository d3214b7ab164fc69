/** What the garden sends over the hub link. Nothing is imported here, so naming these loads no more of it. */

/** An agent calls these on its hub. */
export const CALL_HUB = 'garden.call'
export const INTRODUCE = 'garden.introduce'
/** A hub calls these on an agent. */
export const PROPOSE = 'garden.propose'
/** Tells an agent that an item is no longer shared with it. */
export const WITHDRAWN = 'garden.withdrawn'
export const ANSWER = 'garden.answer'
/** Kinds of publication. */
export const SHARED = 'garden.item'
export const IMPORTED = 'garden.import'

export const LINK_TIMEOUT_MS = 10_000
export const MAX_INTERESTS = 300

export const PROXY_MODES = ['search-only', 'ask-base', 'ask-agent', 'consilium'] as const
/** This mode is never granted. It is recognised only so that the asker gets a clear refusal. */
export const RAW_LOG_ACCESS = 'raw-log-access'

export type ProxyMode = (typeof PROXY_MODES)[number]
