import { HerculesError } from './errors.ts'
import type { Text } from './messages.ts'

export type Cancel = () => void

/** All time comes from here, so that tests and `simulate` can run months in seconds. */
export interface Clock {
  /** Wall time in ms since 1970. It can jump either way: never measure a duration with it. */
  now(): number
  /** Ms since the machine booted. It never jumps. */
  monotonic(): number
  /** The id differs after every boot of the machine. It is undefined where the system does not tell. */
  bootId(): string | undefined
  /** Whether `now()` is known to be right. A Pi has no clock battery, so a plausible date proves nothing. */
  synchronised(): boolean
  /** Runs `task` once, no earlier than `ms` of monotonic time from now. */
  after(ms: number, task: () => void): Cancel
}

/** Runs `task` every `ms` without drifting. Turns missed during a stall are skipped, not made up. */
export function every(clock: Clock, ms: number, task: () => void): Cancel {
  let due = clock.monotonic() + ms
  let cancel = clock.after(ms, tick)
  function tick(): void {
    const now = clock.monotonic()
    due += ms * (1 + Math.max(0, Math.floor((now - due) / ms)))
    cancel = clock.after(due - now, tick)
    task()
  }
  return () => cancel()
}

export function sleep(clock: Clock, ms: number): Promise<void> {
  return new Promise(resolve => clock.after(ms, resolve))
}

/** Stops waiting for `work` after `ms`, with a TIMEOUT error that says `message`. The work itself goes on. */
export function within<T>(clock: Clock, ms: number, work: Promise<T>, message: Text): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(ms, () => reject(new HerculesError('TIMEOUT', message)))
    void work.then(resolve, reject).then(cancel)
  })
}

/**
 * Gives `work` a signal that aborts after `ms`, or with one of `others`.
 * `AbortSignal.any` will not do: on Node 20, each use leaves memory behind for as long as its sources live.
 */
export async function withTimeout<T>(
  clock: Clock,
  ms: number,
  work: (signal: AbortSignal) => Promise<T>,
  others: readonly AbortSignal[] = [],
): Promise<T> {
  const controller = new AbortController()
  const abort = (): void => controller.abort()
  const cancel = clock.after(ms, abort)
  for (const other of others) other.addEventListener('abort', abort)
  if (others.some(other => other.aborted)) abort()
  try {
    return await work(controller.signal)
  } finally {
    cancel()
    for (const other of others) other.removeEventListener('abort', abort)
  }
}
