import type { Timeline } from '../../base/store/timeline.ts'
import type { Uses } from '../../base/services.ts'
import type { AlertTable } from './alert-table.ts'
import type { Alert } from './alert.ts'

/** The raised alerts, by key. They are read from memory, so alerts work when the disk does not. */
export class RaisedAlerts {
  readonly #table: AlertTable
  readonly #timeline: Timeline
  readonly #byKey: Map<string, Alert>

  constructor({ store, timeline }: Uses<'store' | 'timeline'>, table: AlertTable) {
    this.#table = table
    this.#timeline = timeline
    // A lost timeline can leave `toldAt` in the future, which would put off every reminder.
    const now = Math.round(timeline.steady())
    this.#byKey = new Map(table.unresolved().map(it => [it.key, { ...it, toldAt: Math.min(it.toldAt, now) }]))
    store.afterReopening(() => this.#byKey.forEach(alert => table.write(alert)))
    timeline.corrections.subscribe(({ era, offsetMs }) => {
      table.correct(era, offsetMs)
      for (const alert of this.#byKey.values())
        if (alert.era === era) this.remember(corrected(alert, offsetMs))
    })
  }

  has(key: string): boolean {
    return this.#byKey.has(key)
  }

  get(key: string): Alert | undefined {
    const alert = this.#byKey.get(key)
    const offsetMs = alert && this.#timeline.offsetOf(alert.era)
    return alert && offsetMs !== undefined ? corrected(alert, offsetMs) : alert
  }

  /** Oldest first. */
  all(): Alert[] {
    return [...this.#byKey.keys()].flatMap(key => this.get(key) ?? [])
  }

  /** Keeps in memory a change that comes too often to be saved each time. */
  remember(alert: Alert): void {
    this.#byKey.set(alert.key, alert)
  }

  /** Saves what was remembered, with the next batch of the log. */
  saveLater(key: string): void {
    this.#table.refresh(() => this.#byKey.get(key))
  }

  save(alert: Alert): void {
    this.remember(alert)
    this.#table.save(alert)
  }

  end(alert: Alert, resolvedAt: number): void {
    this.#byKey.delete(alert.key)
    this.#table.save({ ...alert, latest: null, resolvedAt })
  }
}

function corrected(alert: Alert, offsetMs: number): Alert {
  const { at, acknowledgedAt } = alert
  return {
    ...alert,
    at: at + offsetMs,
    era: null,
    acknowledgedAt: acknowledgedAt === null ? null : acknowledgedAt + offsetMs,
  }
}
