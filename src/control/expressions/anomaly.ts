/**
 * Learns where a channel normally stays. It keeps only the lowest and highest value of each of the last 28
 * periods (days, by default), and sets aside the most extreme quarter of them: a bad week teaches it
 * nothing, while a weekend, two days in seven, counts as normal, and so does a change that lasts.
 */
import { DAY } from '../../base/duration.ts'

export const PERIODS_TO_LEARN = 7
export const DEFAULT_LEARNING_MS = PERIODS_TO_LEARN * DAY
const PERIODS_KEPT = 28
const SET_ASIDE = 1 / 4
/** A value this many widths outside the usual range is an anomaly, until it is back within half that. */
const MARGIN = 1 / 2

type Extremes = readonly [low: number, high: number]

/** All that a detector knows, as plain data. */
export interface Learned {
  readonly periods: readonly Extremes[]
  readonly current?: Extremes | undefined
  readonly currentMs: number
  readonly anomalous: boolean
}

interface DetectorOptions {
  readonly learningMs: number
  /** The least margin, so that a channel that has never moved may still flicker in its last digit. */
  readonly leastMargin: number
}

export class AnomalyDetector {
  readonly #options: DetectorOptions
  #learned: Learned
  #usual: Extremes | undefined

  constructor(options: DetectorOptions, learned: Learned = { periods: [], currentMs: 0, anomalous: false }) {
    this.#options = options
    this.#learned = learned
    this.#usual = usualRange(learned.periods)
  }

  get learned(): Learned {
    return this.#learned
  }

  /** Whether the latest value is an anomaly. It is undefined while the detector learns. */
  get anomalous(): boolean | undefined {
    return this.#usual && this.#learned.anomalous
  }

  /** `elapsedMs` is the time that this value stands for: gaps and downtime teach nothing. */
  add(value: number, elapsedMs: number): void {
    const { periods, current: [low, high] = [value, value] } = this.#learned
    const anomalous = this.#isFarOut(value)
    const current: Extremes = [Math.min(low, value), Math.max(high, value)]
    const currentMs = this.#learned.currentMs + elapsedMs
    if (currentMs < this.#options.learningMs / PERIODS_TO_LEARN) {
      this.#learned = { periods, current, currentMs, anomalous }
    } else {
      this.#learned = { periods: [...periods, current].slice(-PERIODS_KEPT), currentMs: 0, anomalous }
      this.#usual = usualRange(this.#learned.periods)
    }
  }

  #isFarOut(value: number): boolean {
    if (!this.#usual) return false
    const [low, high] = this.#usual
    const margin = Math.max((high - low) * MARGIN, this.#options.leastMargin)
    return Math.max(low - value, value - high) > (this.#learned.anomalous ? margin / 2 : margin)
  }
}

function usualRange(periods: readonly Extremes[]): Extremes | undefined {
  if (periods.length < PERIODS_TO_LEARN) return undefined
  const setAside = Math.floor(periods.length * SET_ASIDE)
  const lows = periods.map(([low]) => low).toSorted((a, b) => a - b)
  const highs = periods.map(([, high]) => high).toSorted((a, b) => b - a)
  return [Math.min(...lows.slice(setAside)), Math.max(...highs.slice(setAside))]
}
