import type { RequestCount } from '../../sync/api.ts'
import type { Clock } from '../../../base/clock.ts'
import { DAY, HOUR } from '../../../base/duration.ts'

interface Hour {
  readonly from: number
  last: number
  count: number
  failures: number
}

/** Counts each agent's questions over its link in the last day. They are too many for the audit log. */
export class QuestionTally {
  readonly #clock: Clock
  /** Each agent's hourly counts, oldest first. */
  readonly #hours = new Map<string, Hour[]>()

  constructor(clock: Clock) {
    this.#clock = clock
  }

  async count(agentId: string, call: () => unknown): Promise<unknown> {
    const hour = this.#hourOf(agentId)
    hour.count++
    hour.last = this.#clock.monotonic()
    try {
      return await call()
    } catch (error) {
      hour.failures++
      throw error
    }
  }

  countOf(agentId: string): RequestCount[] {
    const hours = this.#recent(agentId)
    const sum = (key: 'count' | 'failures'): number => hours.reduce((total, hour) => total + hour[key], 0)
    return hours.slice(-1).map(({ last }) => ({
      party: agentId,
      count: sum('count'),
      failures: sum('failures'),
      agoMs: Math.round(this.#clock.monotonic() - last),
    }))
  }

  #hourOf(agentId: string): Hour {
    const now = this.#clock.monotonic()
    const latest = this.#hours.get(agentId)?.at(-1)
    if (latest && now - latest.from < HOUR) return latest
    const hour = { from: now, last: now, count: 0, failures: 0 }
    this.#hours.set(agentId, [...this.#recent(agentId), hour])
    return hour
  }

  #recent(agentId: string): Hour[] {
    return this.#hours.get(agentId)?.filter(({ from }) => this.#clock.monotonic() - from < DAY) ?? []
  }
}
