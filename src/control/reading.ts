import { codeOf } from '../base/errors.ts'
import type { Text } from '../base/messages.ts'

/** `at` is wall time, for people; `monotonic` is for ages and durations. */
export interface Measurement {
  readonly value: number
  readonly at: number
  readonly monotonic: number
}

/** `failed`: the latest read went wrong. `stale`: nothing has come for longer than `maxAge`. */
export type Reading =
  | ({ readonly status: 'ok' } & Measurement)
  | { readonly status: 'stale' | 'failed'; readonly reason: Text; readonly last?: Measurement }

/** This is published after every read, good or not, and when a channel goes stale. */
export interface ReadingEvent {
  readonly channel: string
  readonly reading: Reading
}

/** Whether a driver has no value though nothing is broken, as when its part is warming up. */
export function isExcuse(error: unknown): boolean {
  const code = codeOf(error)
  return code === 'WARMING_UP' || code === 'READING_UNAVAILABLE'
}
