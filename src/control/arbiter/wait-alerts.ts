import type { Refusal } from '../action.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../base/duration.ts'
import type { Uses } from '../../base/services.ts'
import type { Wish } from './claims.ts'
import type { Message } from '../../base/messages.ts'
import { ruleIn, ruleKey } from '../../base/protocol/rule-keys.ts'
import { deviceText, durationText, joined } from '../../base/texts.ts'
import { texts } from '../texts.ts'

const TELL_AGAIN_MS = 12 * HOUR
const LONGEST_UNKNOWN_MS = 2 * MINUTE
const LONGEST_ROUTINE_WAIT_MS = HOUR
/** A stop this long raises an alert: rain stops watering for a day, but a stuck float does so for good. */
const LONGEST_ROUTINE_STOP_MS = DAY

export const refusalKey = (rule: string, output: string): string => ruleKey(rule, 'refused', output)

interface WaitAlertsOptions extends Uses<'notices' | 'timeline'> {
  readonly output: string
  readonly stoppedSince: () => number
  readonly protects: (rule: string) => boolean
  /** Whether a person is running this other output. */
  readonly isManual: (output: string) => boolean
}

/** Tells the owner, once, that a rule cannot have an output. Routine waits raise no alert. */
export class WaitAlerts {
  readonly #options: WaitAlertsOptions
  readonly #waits = new Map<string, { refusal: Refusal; since: number }>()
  readonly #toldAt = new Map<string, number>()
  /** The start time of the last stop that the owner was told of. */
  #toldOfStop: number | undefined

  constructor(options: WaitAlertsOptions) {
    this.#options = options
  }

  /** Returns how soon to call again if the refusal stands. */
  refused({ rule, startBy }: Wish, refusal: Refusal): number {
    const now = this.#options.timeline.steady()
    const before = this.#waits.get(rule)
    const goesOn =
      before && before.refusal.code === refusal.code && before.refusal.unknown === refusal.unknown
    const since = goesOn ? before.since : now
    this.#waits.set(rule, { refusal, since })
    const stop = refusal.code === 'BLOCKED' && refusal.blockedBy ? this.#options.stoppedSince() : undefined
    if (stop !== undefined && stop === this.#toldOfStop) return Infinity
    const leftMs =
      (stop === undefined ? since + this.#patienceMs(rule, refusal) : stop + LONGEST_ROUTINE_STOP_MS) - now
    if (leftMs > 0) return leftMs
    this.#toldOfStop = stop ?? this.#toldOfStop
    // A schedule's refusal is only announced, because nothing would ever resolve a raised alert.
    this.#tell(rule, refusal, startBy === undefined ? 'raise' : 'announce')
    return Infinity
  }

  /** Reports a run that a rule gave up, unless a rest or the owner's own stop rule was the cause. */
  missed(rule: string): void {
    const refusal = this.#waits.get(rule)?.refusal
    this.#waits.delete(rule)
    if (refusal?.code === 'INTERLOCKED' || (refusal?.code === 'BLOCKED' && !refusal.blockedBy))
      this.#tell(rule, refusal, 'announce')
  }

  granted(rule: string): void {
    this.#waits.delete(rule)
    this.#options.notices.resolve(refusalKey(rule, this.#options.output))
  }

  /** Call this when the rule's condition has ended, so that its next refusal is reported again. */
  forget(rule: string): void {
    this.granted(rule)
    this.#toldAt.delete(rule)
  }

  #patienceMs(rule: string, { code, blockedBy, unknown }: Refusal): number {
    const { protects, isManual } = this.#options
    switch (code) {
      // These need no alert: a rest is routine, a lock has its own alert, and a reload is soon over.
      case 'MIN_OFF':
      case 'MIN_ON':
      case 'LOCKED':
      case 'STOPPING':
        return Infinity
      case 'BLOCKED':
        return unknown ? LONGEST_UNKNOWN_MS : LONGEST_ROUTINE_WAIT_MS
      case 'INTERLOCKED':
        if (!protects(rule)) return Infinity
        return isManual(blockedBy ?? '') ? 0 : LONGEST_ROUTINE_WAIT_MS
      default:
        return 0
    }
  }

  #tell(rule: string, refusal: Refusal, how: 'raise' | 'announce'): void {
    const { output, notices, timeline } = this.#options
    const now = timeline.steady()
    if (now - (this.#toldAt.get(rule) ?? -Infinity) < TELL_AGAIN_MS) return
    this.#toldAt.set(rule, now)
    const seconds = Math.ceil((refusal.retryInMs ?? 0) / SECOND)
    const wait = seconds ? [texts.freeIn({ time: durationText(seconds * SECOND) })] : []
    const refused = texts.cannotSwitch({ rule, output: deviceText({ id: output }), cause: causeOf(refusal) })
    notices[how]({ key: refusalKey(rule, output), severity: 'warning', message: joined([refused, ...wait]) })
  }
}

function causeOf({ code, blockedBy = '', condition = '', unknown = false }: Refusal): Message {
  if (code === 'DAILY_LIMIT') return texts.dailyLimit
  if (code === 'INTERLOCKED') return texts.interlocked({ other: deviceText({ id: blockedBy }) })
  const rule = ruleIn(blockedBy)
  if (code === 'BLOCKED' && rule) return texts.forbidden({ rule, condition })
  if (code === 'BLOCKED') return texts.requires({ condition, unknown })
  if (code === 'STORAGE') return texts.notRecorded
  return code === 'HARDWARE' ? texts.noResponse : texts.refused({ code: code ?? '' })
}
