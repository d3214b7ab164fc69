/** `at` is wall time, for people; `monotonic` is for ages and durations. */
export interface Measurement {
  readonly value: number
  readonly at: number
  readonly monotonic: number
}

/** `failed`: the latest read went wrong. `stale`: nothing has come for longer than `maxAge`. */
export type Reading =
  | ({ readonly status: 'ok' } & Measurement)
  | { readonly status: 'stale' | 'failed'; readonly reason: string; readonly last?: Measurement }

/** Published after every read, good or not, and when a channel goes stale. */
export interface ReadingEvent {
  readonly channel: string
  readonly reading: Reading
}
