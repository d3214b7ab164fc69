import type { Measurement } from '../reading.ts'
import type { ChannelConfig, SensorConfig } from '../../base/profile/profile.ts'
import { HOUR } from '../../base/duration.ts'
import type { Uses } from '../../base/services.ts'
import { AnomalyDetector, type Learned } from './anomaly.ts'
import { Backfill } from '../rules/backfill.ts'
import type { Term, Value } from './expression.ts'
import type { Names } from './names.ts'
import { SavedValues } from '../rules/saved.ts'
import { SlidingWindow } from './window.ts'

const SAVE_EVERY_MS = HOUR
/** An anomaly is at least this many steps of the channel's last digit. */
const LEAST_STEPS = 5

type TrendTerm = Extract<Term, { spanMs: number }>

export interface TrendsOptions extends Uses<'store' | 'timeline' | 'clock'> {
  /** Good samples from the history, oldest first, in slices. */
  readonly recent: (
    channel: string,
    sinceWallMs: number,
    inUnitOf: ChannelConfig,
  ) => Iterable<readonly { at: number; value: number }[]>
}

interface Trend {
  readonly channel: string
  add(sample: Measurement): void
  value(kind: TrendTerm['kind']): Value
  save?(): void
}

/** The windows and anomaly detectors that rules use. Terms with the same needs share one. */
export class Trends {
  readonly #options: TrendsOptions
  readonly #learned: SavedValues<Learned>
  readonly #backfill: Backfill
  readonly #onFilled: (channel: string) => void
  #byKey = new Map<string, Trend>()
  #byTerm = new Map<string, Trend>()

  /** `onFilled` hears that a window of the channel has been read from the history. */
  constructor(options: TrendsOptions, onFilled: (channel: string) => void) {
    this.#options = options
    this.#onFilled = onFilled
    this.#backfill = new Backfill(options.clock)
    this.#learned = new SavedValues(options.store, 'anomaly')
  }

  configure(terms: readonly TrendTerm[], names: Names): void {
    const before = this.#byKey
    this.#byKey = new Map()
    this.#byTerm = new Map()
    for (const term of terms) {
      const { sensor } = names.source(term.channel.id)
      const key = keyOf(term, sensor)
      const trend =
        this.#byKey.get(key) ??
        before.get(key) ??
        (term.kind === 'anomaly' ? this.#detector(term, sensor, key) : this.#window(term, sensor, key))
      this.#byKey.set(key, trend)
      this.#byTerm.set(term.text, trend)
    }
    this.#learned.keepOnly(this.#byKey)
    this.#backfill.run(this.#byKey)
  }

  add(channel: string, sample: Measurement): void {
    for (const trend of this.#byKey.values()) if (trend.channel === channel) trend.add(sample)
  }

  value(term: TrendTerm): Value {
    return this.#byTerm.get(term.text)?.value(term.kind)
  }

  stop(): void {
    this.#backfill.stop()
    for (const trend of this.#byKey.values()) trend.save?.()
  }

  /** A window is unknown until all its history is read, or an old part would pass for the present. */
  #window({ channel, spanMs }: TrendTerm, { maxAge }: SensorConfig, key: string): Trend {
    const { clock, timeline, recent } = this.#options
    const window = new SlidingWindow({
      spanMs,
      longestGapMs: Math.max(maxAge, spanMs / 10),
      stepped: channel.binary,
    })
    // After a power cut, an unset clock makes samples from days ago look fresh.
    const datable = clock.synchronised() || timeline.previous?.sameBoot !== false
    const [now, monotonic] = [clock.now(), clock.monotonic()]
    const onFilled = this.#onFilled
    /** These are the readings that arrive while the history is being read. */
    let meanwhile: Measurement[] | undefined = []
    function* fill(): Generator<void> {
      for (const slice of datable ? recent(channel.id, now - spanMs, channel) : []) {
        for (const { at, value } of slice) if (at <= now) window.add(monotonic - (now - at), value)
        yield
      }
      for (const sample of meanwhile ?? []) window.add(sample.monotonic, sample.value)
      meanwhile = undefined
      onFilled(channel.id)
    }
    this.#backfill.add(key, fill())
    return {
      channel: channel.id,
      add: sample => (meanwhile ? void meanwhile.push(sample) : window.add(sample.monotonic, sample.value)),
      value: kind => (meanwhile || kind === 'anomaly' ? undefined : window.value(kind)),
    }
  }

  #detector({ channel, spanMs }: TrendTerm, { maxAge }: SensorConfig, key: string): Trend {
    const options = { learningMs: spanMs, leastMargin: LEAST_STEPS * 10 ** -channel.decimals }
    const detector = new AnomalyDetector(options, this.#learned.get(key))
    let savedAt = this.#options.clock.monotonic()
    let lastAt: number | undefined
    const save = (): void => this.#learned.set(key, detector.learned, 'defer')
    const add = ({ value, monotonic }: Measurement): void => {
      const before = detector.anomalous
      detector.add(value, Math.min(monotonic - (lastAt ?? monotonic), maxAge))
      lastAt = monotonic
      if (detector.anomalous === before && monotonic - savedAt < SAVE_EVERY_MS) return
      savedAt = monotonic
      save()
    }
    const value = (): Value => (detector.anomalous === undefined ? undefined : Number(detector.anomalous))
    return { channel: channel.id, add, value, save }
  }
}

/** The key changes whenever the settings change so that the gathered values no longer apply. */
function keyOf({ kind, channel, spanMs }: TrendTerm, sensor: SensorConfig): string {
  const { id, unit, offset, calibrate } = channel
  return JSON.stringify([kind === 'anomaly' ? kind : sensor.maxAge, spanMs, id, unit, offset, calibrate])
}
