/** What the garden sends over the hub link. Nothing is imported here, so naming these loads no more of it. */

/** Agent to hub. */
export const CALL_HUB = 'garden.call'
export const INTRODUCE = 'garden.introduce'
/** Hub to agent. */
export const PROPOSE = 'garden.propose'
/** Something that was shared with the agent no longer is. */
export const WITHDRAWN = 'garden.withdrawn'
export const ANSWER = 'garden.answer'
/** Kinds of publication. */
export const SHARED = 'garden.item'
export const IMPORTED = 'garden.import'

export const LINK_TIMEOUT_MS = 10_000
export const MAX_INTERESTS = 300

export const PROXY_MODES = ['search-only', 'ask-base', 'ask-agent', 'consilium'] as const
/** It can be asked for, so that the asker is told plainly. It is never granted. */
export const RAW_LOG_ACCESS = 'raw-log-access'

export type ProxyMode = (typeof PROXY_MODES)[number]
