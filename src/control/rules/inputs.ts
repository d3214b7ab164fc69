import type { Readings, Switches } from '../ports.ts'
import type { ReadingEvent } from '../reading.ts'
import type { SensorConfig } from '../../base/profile/profile.ts'
import type { Cancel } from '../../base/clock.ts'
import type { Notice } from '../../base/notices.ts'
import type { RuleAlerts } from './alerts.ts'
import type { Term, Value, Values } from '../expressions/expression.ts'
import type { Names } from '../expressions/names.ts'
import { Trends, type TrendsOptions } from '../expressions/trends.ts'
import { texts } from './texts.ts'
import { deviceText } from '../../base/texts.ts'

interface InputsOptions extends TrendsOptions {
  readonly readings: Readings
  readonly switches: Switches
  readonly alerts: RuleAlerts
  /** The channel has had time for its first read, and there has been none; or a window of it has been filled. */
  readonly overdue: (channel: string) => void
}

export interface Reader {
  readonly id: string
  readonly terms: readonly Term[]
  /** If one of these is critical, so is its going blind. */
  readonly alerts: readonly Pick<Notice, 'severity'>[]
}

interface Watch {
  readonly sensor: SensorConfig
  readonly readers: readonly Reader[]
  health: 'awaited' | 'usable' | 'failed'
  cancelWait?: Cancel
}

/** The values that conditions use, and which channels have failed. */
export class Inputs implements Values {
  /** The sensors may be gone by now, so no value may be asked for. */
  stopped = false
  readonly #options: InputsOptions
  readonly #trends: Trends
  #watches = new Map<string, Watch>()

  constructor(options: InputsOptions) {
    this.#options = options
    this.#trends = new Trends(options, options.overdue)
  }

  configure(sensors: readonly SensorConfig[], readers: readonly Reader[], names: Names): void {
    const before = this.#watches
    this.#cancelWaits()
    this.#trends.configure(
      readers.flatMap(({ terms }) => terms.filter(term => 'spanMs' in term)),
      names,
    )
    this.#watches = new Map()
    for (const sensor of sensors) {
      for (const { id } of sensor.channels) {
        const using = readers.filter(({ terms }) => terms.some(term => sourceOf(term) === id))
        const failed = using.length > 0 && before.get(id)?.health === 'failed'
        this.#watches.set(id, { sensor, readers: using, health: failed ? 'failed' : 'awaited' })
      }
    }
    for (const [channel, watch] of this.#watches) this.#begin(channel, watch)
  }

  valueOf(term: Term): Value {
    if (term.kind === 'output') return Number(this.#options.switches.state(term.output).on)
    const value = this.#options.readings.usable(term.channel.id)?.value
    return value === undefined || term.kind === 'channel' ? value : this.#trends.value(term)
  }

  /** A channel that awaits its first read, or a window that is still filling, is unknown but has not failed. */
  anyFailed(terms: readonly Term[]): boolean {
    return terms.some(
      term => term.kind !== 'output' && this.#watches.get(term.channel.id)?.health === 'failed',
    )
  }

  /** Whether one of their channels has yet to give its first value, and still has time to. */
  anyAwaited(terms: readonly Term[]): boolean {
    return terms.some(
      term => term.kind !== 'output' && this.#watches.get(term.channel.id)?.health === 'awaited',
    )
  }

  record({ channel, reading }: ReadingEvent): void {
    const watch = this.#watches.get(channel)
    if (!watch) return
    if (reading.status === 'ok') this.#trends.add(channel, reading)
    if (reading.status === 'ok' || this.#options.readings.usable(channel)) this.#markUsable(watch)
    else if (watch.health === 'usable') this.#markFailed(channel, watch)
  }

  stop(): void {
    this.stopped = true
    this.#cancelWaits()
    this.#trends.stop()
  }

  #begin(channel: string, watch: Watch): void {
    const { readings, clock, overdue } = this.#options
    const sample = readings.usable(channel)
    if (sample) return this.record({ channel, reading: { status: 'ok', ...sample } })
    if (watch.health === 'failed' || watch.readers.length === 0) return
    watch.cancelWait = clock.after(watch.sensor.maxAge, () => {
      this.#markFailed(channel, watch)
      overdue(channel)
    })
  }

  #markUsable(watch: Watch): void {
    if (watch.health === 'usable') return
    const { alerts, readings } = this.#options
    watch.health = 'usable'
    watch.cancelWait?.()
    const key = failureKey(watch.sensor.id)
    const back = ({ id }: { id: string }): boolean =>
      !this.#watches.get(id)?.readers.length || readings.usable(id) !== undefined
    if (alerts.isRaised(key) && watch.sensor.channels.every(back)) alerts.resolve(key)
  }

  #markFailed(channel: string, watch: Watch): void {
    const { alerts, readings } = this.#options
    watch.health = 'failed'
    if (watch.readers.length === 0) return
    const reading = readings.reading(channel)
    const cause = reading.status === 'ok' ? '' : reading.reason
    const { id: device, channels } = watch.sensor
    // A sensor's channels fail one after another, and only the first is heard: it speaks for them all.
    const readers = [...new Set(channels.flatMap(({ id }) => this.#watches.get(id)?.readers ?? []))]
    const critical =
      channels.some(({ limits }) => limits) ||
      readers.some(reader => reader.alerts.some(alert => alert.severity === 'critical'))
    alerts.raise({
      key: failureKey(device),
      severity: critical ? 'critical' : 'warning',
      message: texts.blind({
        channel: deviceText({ id: channel }),
        cause,
        rules: readers.map(({ id }) => id),
      }),
    })
  }

  #cancelWaits(): void {
    for (const watch of this.#watches.values()) watch.cancelWait?.()
  }
}

/** Shared with the alert for a failing sensor, so that the owner hears of it once. */
export function failureKey(device: string): string {
  return `channel:${device}`
}

/** The channel or output that a term depends on. The two never share an id. */
export function sourceOf(term: Term): string {
  return term.kind === 'output' ? term.output : term.channel.id
}
