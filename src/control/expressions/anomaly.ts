/** The fields that agents and hubs share. The caller reached `origin`, and requests go to `path`. */
import { DAY } from '../../base/duration.ts'

export const PERIODS_TO_LEARN = 7
export const DEFAULT_LEARNING_MS = PERIODS_TO_LEARN * DAY
const PERIODS_KEPT = 28
const SET_ASIDE = 1 / 4
/** How far outside the usual range is an anomaly, in widths of that range. It ends at half this distance. */
const MARGIN = 1 / 2

type Extremes = readonly [low: number, high: number]

/** The breaker stays open from the moment it trips until the next success. */
export interface Learned {
  readonly periods: readonly Extremes[]
  readonly current?: Extremes | undefined
  readonly currentMs: number
  readonly anomalous: boolean
}

interface DetectorOptions {
  readonly learningMs: number
  /** Runs one attempt. While the breaker is open, only one attempt may be under way. */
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

  /** Opens the breaker for twice as long as last time. Concurrent failures count as one. */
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
