import { type Cancel, every } from '../../base/clock.ts'
import { DAY, MINUTE } from '../../base/duration.ts'
import { formatLocal } from '../../base/local-format.ts'
import { SavedValues } from '../rules/saved.ts'
import type { WatchContext } from './context.ts'
import { PATIENCE_MS } from './limit-watcher.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from '../texts.ts'
import { durationText, joined } from '../../base/texts.ts'

const KEY = 'outage'
/** An outage is saved as fresh for its first minute, and as undated until the clock can give its length. */
const [FRESH, UNDATED] = ['fresh', 'undated']
/** Unless it is acknowledged first, the alert stands for this long. */
const STANDS_MS = DAY

/** A time in which the agent did not run. It is saved until it has been judged. */
interface Outage {
  /** The last sign of life before the outage, if the clock was right then. */
  readonly from: number | null
  /** When the outage ended, in steady time. */
  readonly endedAt: number
  readonly provenMs: number
  /** The machine stayed up, so `provenMs` is the outage's whole length. */
  readonly exact: boolean
  /** By how much the last sign of life can be earlier than the real end. */
  readonly slackMs: number
  /** Channels whose first value after it was outside their limits, with that value. */
  readonly breaches: readonly Text[]
}

/** Tells the owner of a long outage, after a minute in which sensors can show what came of it. */
export class OutageWatcher {
  readonly #context: WatchContext
  readonly #unjudged: SavedValues<Outage>
  readonly #raisedAt: SavedValues<number>
  #zone = 'UTC'
  #stopTicking: Cancel | undefined

  constructor(context: WatchContext) {
    this.#context = context
    this.#unjudged = new SavedValues(context.store, 'outage')
    this.#raisedAt = new SavedValues(context.store, 'outage-alert')
  }

  /** `slackMs` is undefined where the profile watches nothing, so that no outage matters. */
  start(zone: string, slackMs: number | undefined): void {
    const { timeline, clock } = this.#context
    const { previous } = timeline
    this.#zone = zone
    // The last run may have ended within its first minute, leaving an outage that is still to be judged.
    this.#tick()
    if (previous && slackMs !== undefined) {
      this.#unjudged.set(FRESH, {
        from: previous.era === null ? previous.at : null,
        endedAt: Math.round(timeline.steady()),
        provenMs: previous.provenDowntimeMs,
        exact: previous.sameBoot,
        slackMs: previous.ending === 'stopped' ? 0 : slackMs,
        breaches: [],
      })
    }
    this.#stopTicking = every(clock, MINUTE, () => this.#tick())
  }

  noteBreach(breach: Text): void {
    const outage = this.#unjudged.get(FRESH)
    if (outage) this.#unjudged.set(FRESH, { ...outage, breaches: [...outage.breaches, breach] })
  }

  stop(): void {
    this.#stopTicking?.()
  }

  #tick(): void {
    const { clock, notices, timeline } = this.#context
    for (const place of clock.synchronised() ? [UNDATED, FRESH] : [FRESH]) {
      const outage = this.#unjudged.get(place)
      this.#unjudged.delete(place)
      if (outage) this.#judge(outage)
    }
    if (notices.isRaised(KEY)) {
      const heard = notices.active().some(({ key, acknowledgedAt }) => key === KEY && acknowledgedAt !== null)
      if (heard || timeline.steady() - (this.#raisedAt.get(KEY) ?? 0) >= STANDS_MS) notices.resolve(KEY)
    } else if (!this.#unjudged.get(UNDATED)) this.stop()
  }

  #judge(outage: Outage): void {
    const { clock, timeline } = this.#context
    const { from, endedAt, provenMs, exact, slackMs, breaches } = outage
    const dated = !exact && from !== null && clock.synchronised()
    const ms = dated ? Math.max(provenMs, clock.now() - (timeline.steady() - endedAt) - from) : provenMs
    // Only the first undated outage is kept: steady time omits unproved time, so it spans the later ones.
    if (!exact && !dated && from !== null && !this.#unjudged.get(UNDATED)) this.#unjudged.set(UNDATED, outage)
    if (ms - slackMs >= PATIENCE_MS) this.#raise(outage, ms, exact || dated)
    else if (!exact && !dated && breaches.length > 0 && !this.#context.notices.isRaised(KEY))
      this.#raise(outage, undefined, false)
  }

  #raise({ from, breaches }: Outage, ms: number | undefined, whole: boolean): void {
    const { notices, timeline } = this.#context
    const time = ms === undefined ? texts.unknownTime : durationText(Math.round(ms / MINUTE) * MINUTE)
    const length = ms !== undefined && !whole ? texts.atLeast({ time }) : time
    const since = from === null ? undefined : formatLocal(from, this.#zone)
    const found = breaches.length > 0
    // An earlier outage's alert is ended first, or this one would not be sent.
    notices.resolve(KEY)
    this.#raisedAt.set(KEY, Math.round(timeline.steady()))
    notices.raise({
      key: KEY,
      severity: found && ms !== undefined ? 'critical' : 'warning',
      message: joined([
        texts.outage({ length, since }),
        ...(found ? [texts.breaches({ found: breaches })] : []),
      ]),
    })
  }
}
