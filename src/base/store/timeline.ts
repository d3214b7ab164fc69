import { type Cancel, type Clock, every } from '../clock.ts'
import type { Log } from '../log.ts'
import { type Subscribable, Topic } from '../topic.ts'
import { type ClockTrust, Downtime, type LateDowntime } from './downtime.ts'
import type { Schema } from './schema.ts'
import type { Store } from './store.ts'

export const timelineSchema: Schema = {
  service: 'timeline',
  migrations: ['CREATE TABLE heartbeat (id INTEGER PRIMARY KEY CHECK (id = 1), beat TEXT NOT NULL)'],
}

/** A wall time. `era` is null if the clock was right, and otherwise names the period when it was unset. */
export interface Stamp {
  readonly at: number
  readonly era: number | null
}

/** The clock has been set: times stamped in `era` become right once `offsetMs` is added. */
export interface Correction {
  readonly era: number
  readonly offsetMs: number
}

/** The last sign of life of the run before this one: at most a minute before it really ended. */
export interface PreviousRun extends Stamp {
  /** `killed`: the process died and the machine stayed up. `power-lost`: the machine went down with it. */
  readonly ending: 'stopped' | 'killed' | 'power-lost'
  readonly sameBoot: boolean
  /** The steady times at which that run began and gave its last sign of life. */
  readonly lived: readonly [from: number, to: number]
  /** The least time that has passed since then; exact within one boot. */
  readonly provenDowntimeMs: number
  /** Set if the disk was full: deferred writes were saved only up to this time. */
  readonly unsavedSince?: Stamp | undefined
}

/** A period with an unset clock that nobody steps, so that all its times are wrong by the same amount. */
interface Era {
  readonly id: number
  readonly wallAtBoot: number
}

interface Beat extends Stamp {
  readonly steady: number
  readonly steadyAtStart?: number
  readonly monotonic: number
  readonly bootId?: string | undefined
  readonly eras: readonly Era[]
  readonly stopped: boolean
  readonly trust?: ClockTrust
  readonly unsavedSince?: Stamp | undefined
  /** A restore sets this if it kept the whole record of the outputs' runs. The next beat drops it. */
  readonly runsKept?: boolean
}

const STEP_MS = 2000
const WATCH_EVERY_MS = 5000

/** Time across restarts, on a machine whose clock may be unset or wrong. */
export class Timeline {
  readonly previous: PreviousRun | undefined
  /** For how long, at most, an agent may have run before this start and left no record. 0 if the record is whole. */
  readonly unrecordedMs: number
  readonly #store: Store
  readonly #downtime: Downtime
  readonly #clock: Clock
  readonly #corrections: Topic<Correction>
  readonly #steadyAtBoot: number
  readonly #steadyAtStart: number
  #eras: Era[]
  #stopped = false
  #lastBeat: Stamp | undefined
  #allSavedAt: Stamp | undefined
  #stopWatching: Cancel | undefined

  constructor({ store, clock, log }: { store: Store; clock: Clock; log: Log }) {
    const row = store.get<{ beat: string }>('SELECT beat FROM heartbeat WHERE json_valid(beat)')
    const beat = row && (JSON.parse(row.beat) as Beat)
    const sameBoot = beat !== undefined && isSameBoot(beat, clock)
    this.#downtime = new Downtime(clock, beat, sameBoot)
    this.previous = beat && describe(beat, sameBoot, this.#downtime.leastMs)
    this.unrecordedMs = store.wholeAtStart || beat?.runsKept ? 0 : this.#downtime.mostMs
    this.#allSavedAt = beat && (beat.unsavedSince ?? { at: beat.at, era: beat.era })
    this.#store = store
    this.#clock = clock
    this.#corrections = new Topic(log)
    this.#steadyAtBoot = (beat?.steady ?? 0) + (this.previous?.provenDowntimeMs ?? 0) - clock.monotonic()
    this.#steadyAtStart = this.steady()
    this.#eras = sameBoot ? [...beat.eras] : []
    store.withEveryWrite(() => store.run('INSERT OR REPLACE INTO heartbeat VALUES (1, ?)', this.#beat()))
    store.saved.subscribe(() => {
      if (!store.holdingBack) this.#allSavedAt = this.#lastBeat
    })
  }

  /** Subscribe before `start`: a correction for an earlier run of this boot can come at once. */
  get corrections(): Subscribable<Correction> {
    return this.#corrections
  }

  /** Corrects the `at` of a table's rows, by their `era`, whenever the clock is set. */
  keepCorrect(table: string): void {
    const update = `UPDATE ${table} SET at = at + ?, era = NULL WHERE era = ?`
    this.#corrections.subscribe(({ era, offsetMs }) => {
      void this.#store.keep(() => this.#store.run(update, offsetMs, era))
    })
  }

  start(): void {
    this.#watch()
    if (!this.#clock.synchronised()) this.#watchUntilSet()
  }

  stop(): void {
    this.#stopWatching?.()
    this.#stopped = true
  }

  /** Ms that are proved to have passed since the data folder was made. Limits count in this time. */
  steady(): number {
    return this.#steadyAtBoot + this.#clock.monotonic()
  }

  /**
   * Set from the moment that a clock which was unset at the start proves the time without power. `steady` never
   * jumps, since that would also age what happened after the start. Whoever gains by it moves their older times back.
   */
  get lateDowntime(): LateDowntime | undefined {
    return this.#downtime.late
  }

  stamp(): Stamp {
    const at = Math.round(this.#clock.now())
    if (this.#clock.synchronised()) return { at, era: null }
    const wallAtBoot = at - this.#clock.monotonic()
    let era = this.#eras.at(-1)
    if (!era || Math.abs(era.wallAtBoot - wallAtBoot) > STEP_MS) {
      const taken = Math.max(era?.id ?? 0, this.previous?.era ?? 0)
      era = { id: Math.max(Math.round(this.steady()), taken + 1), wallAtBoot }
      this.#eras.push(era)
      this.#watchUntilSet()
    }
    return { at, era: era.id }
  }

  /** Gives an era's correction as soon as the clock is set. `corrections` can come seconds later. */
  offsetOf(era: number | null): number | undefined {
    const found = this.#clock.synchronised() && this.#eras.find(({ id }) => id === era)
    return found ? this.#offset(found) : undefined
  }

  #offset({ wallAtBoot }: Era): number {
    return Math.round(this.#clock.now() - this.#clock.monotonic() - wallAtBoot)
  }

  #watchUntilSet(): void {
    if (!this.#stopped) this.#stopWatching ??= every(this.#clock, WATCH_EVERY_MS, () => this.#watch())
  }

  #watch(): void {
    if (!this.#clock.synchronised()) return
    this.#stopWatching?.()
    this.#stopWatching = undefined
    for (const era of this.#eras.splice(0)) {
      this.#corrections.publish({ era: era.id, offsetMs: this.#offset(era) })
    }
  }

  #beat(): string {
    this.#lastBeat = this.stamp()
    const beat: Beat = {
      ...this.#lastBeat,
      steady: this.steady(),
      steadyAtStart: this.#steadyAtStart,
      monotonic: this.#clock.monotonic(),
      bootId: this.#clock.bootId(),
      eras: this.#eras,
      stopped: this.#stopped,
      trust: this.#downtime.trust(),
      unsavedSince: this.#store.holdingBack ? this.#allSavedAt : undefined,
    }
    return JSON.stringify(beat)
  }
}

/** With no boot id, a larger uptime is taken for the same boot, which assumes the least downtime. */
function isSameBoot(beat: Beat, clock: Clock): boolean {
  return beat.bootId === clock.bootId() && clock.monotonic() >= beat.monotonic
}

function describe(
  { at, era, steady, steadyAtStart = 0, stopped, unsavedSince }: Beat,
  sameBoot: boolean,
  provenDowntimeMs: number,
): PreviousRun {
  const ending = stopped ? 'stopped' : sameBoot ? 'killed' : 'power-lost'
  return { at, era, ending, sameBoot, lived: [steadyAtStart, steady], provenDowntimeMs, unsavedSince }
}
