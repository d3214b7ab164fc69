import type { Clock } from '../../../base/clock.ts'
import type { Store } from '../../../base/store/store.ts'
import type { Uses } from '../../../base/services.ts'

const FAILURES_UNTIL_OPEN = 3
const OPEN_MS = 10_000
/** Each new result multiplies the older ones' weight by this, so a peer can recover from past failures. */
const MEMORY = 0.95
const LATENCY_WEIGHT = 0.2

export interface Results {
  readonly peer: string
  readonly intent: string
  readonly successes: number
  readonly failures: number
  /** How many fan-outs the peer won. */
  readonly wins: number
}

export interface PastPerformance {
  /** The rate is from 0 to 1, and is 0.5 when there are no results. */
  readonly successRate: number
  /** The share of the fan-outs on this topic that the peer won, from 0 to 1. */
  readonly winShare?: number
  readonly latencyMs: number | undefined
  /** Whether the peer has failed to answer several times in a row, and is not asked for a moment. */
  readonly breakerOpen: boolean
}

/** How each peer has done, for the router. */
export class TrackRecord {
  readonly #store: Store
  readonly #clock: Clock
  readonly #results: Map<string, Results>
  readonly #responsiveness = new Map<string, { latencyMs?: number; silences: number; openUntil: number }>()

  constructor({ store, clock }: Uses<'store' | 'clock'>) {
    this.#store = store
    this.#clock = clock
    this.#results = new Map(
      store.all<Results>('SELECT * FROM peer_results').map(row => [`${row.peer} ${row.intent}`, row]),
    )
  }

  formOf(peer: string, intent: string): PastPerformance {
    const { successes, failures, wins } = this.#resultsOf(peer, intent)
    const rivals = [...this.#results.values()].filter(results => results.intent === intent)
    const line = this.#responsiveness.get(peer)
    return {
      successRate: (successes + 1) / (successes + failures + 2),
      winShare: wins / rivals.reduce((sum, rival) => sum + rival.wins, 1),
      latencyMs: line?.latencyMs,
      breakerOpen: this.#clock.monotonic() < (line?.openUntil ?? -Infinity),
    }
  }

  resultsOf(peer: string): Results[] {
    return [...this.#results.values()].filter(results => results.peer === peer)
  }

  answered(peer: string, intent: string, usefully: boolean, ms: number): void {
    const before = this.#responsiveness.get(peer)?.latencyMs ?? ms
    this.#responsiveness.set(peer, {
      latencyMs: before + (ms - before) * LATENCY_WEIGHT,
      silences: 0,
      openUntil: -Infinity,
    })
    this.#count(peer, intent, usefully)
  }

  /** After the pause one request goes through, and one more silence opens the breaker again. */
  silent(peer: string, intent: string): void {
    const line = this.#responsiveness.get(peer)
    const silences = (line?.silences ?? 0) + 1
    const openUntil = silences >= FAILURES_UNTIL_OPEN ? this.#clock.monotonic() + OPEN_MS : -Infinity
    this.#responsiveness.set(peer, { ...line, silences, openUntil })
    this.#count(peer, intent, false)
  }

  won(peer: string, intent: string): void {
    this.#count(peer, intent, true, 1)
  }

  #count(peer: string, intent: string, success: boolean, wins = 0): void {
    const before = this.#resultsOf(peer, intent)
    const key = `${peer} ${intent}`
    this.#results.set(key, {
      ...before,
      successes: before.successes * MEMORY + Number(success),
      failures: before.failures * MEMORY + Number(!success),
      wins: before.wins + wins,
    })
    const sql = 'INSERT OR REPLACE INTO peer_results VALUES (:peer, :intent, :successes, :failures, :wins)'
    this.#store.defer(() => this.#store.run(sql, this.#results.get(key)))
  }

  #resultsOf(peer: string, intent: string): Results {
    return this.#results.get(`${peer} ${intent}`) ?? { peer, intent, successes: 0, failures: 0, wins: 0 }
  }
}
