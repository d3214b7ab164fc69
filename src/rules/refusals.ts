import type { Refusal } from '../devices/outputs/limits.ts'
import type { Clock } from '../runtime/clock.ts'
import { formatDuration, HOUR, SECOND } from '../runtime/duration.ts'
import type { Notices } from '../runtime/notices.ts'

const TELL_AGAIN_MS = 12 * HOUR

/** A rest has a key of its own, so that it cannot hide a worse refusal after it. */
export function refusalKeys(rule: string, output: string): [resting: string, refused: string] {
  return [`rule:${rule}:resting:${output}`, `rule:${rule}:refused:${output}`]
}

/** Tells the owner that a rule cannot have one output: once, however often the guard stops and refuses it. */
export class RefusalAlerts {
  readonly #output: string
  readonly #notices: Notices
  readonly #clock: Clock
  readonly #toldAt = new Map<string, number>()

  constructor(output: string, notices: Notices, clock: Clock) {
    this.#output = output
    this.#notices = notices
    this.#clock = clock
  }

  /** A schedule's run is a moment, so its refusal is announced and not raised. */
  tell(rule: string, refusal: Refusal, how: 'raise' | 'announce'): void {
    // A reload or a shutdown is under way.
    if (refusal.code === 'STOPPING') return
    const resting = refusal.code === 'MIN_OFF' || refusal.code === 'MIN_ON'
    const key = refusalKeys(rule, this.#output)[resting ? 0 : 1]
    const now = this.#clock.monotonic()
    if (now - (this.#toldAt.get(key) ?? -Infinity) < TELL_AGAIN_MS) return
    this.#toldAt.set(key, now)
    const wait =
      refusal.retryInMs && ` It is free in ${formatDuration(Math.ceil(refusal.retryInMs / SECOND) * SECOND)}.`
    const message = `Rule ${rule} cannot switch ${this.#output}: ${causeOf(refusal)}.${wait || ''}`
    this.#notices[how]({ key, severity: resting ? 'info' : 'warning', message })
  }

  granted(rule: string): void {
    for (const key of refusalKeys(rule, this.#output)) this.#notices.resolve(key)
  }

  /** The rule's condition has ended, so its next refusal is news. */
  forget(rule: string): void {
    this.granted(rule)
    for (const key of refusalKeys(rule, this.#output)) this.#toldAt.delete(key)
  }
}

function causeOf({ code, blockedBy }: Refusal): string {
  if (code === 'MIN_OFF') return 'it is resting after its last run'
  if (code === 'MIN_ON') return 'it has not been on for long enough (minOn)'
  if (code === 'DAILY_LIMIT') return 'it has used its time for the day (maxOnPerDay)'
  if (code === 'INTERLOCKED') return `it is interlocked with ${blockedBy}, which is on`
  if (code === 'STORAGE') return 'the run could not be recorded. Free some space or replace the card'
  return code === 'HARDWARE' ? 'it does not respond. Check its wiring' : `the guard refused (${code})`
}
