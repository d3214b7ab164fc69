import type { GuardedSwitches, Readings } from '../ports.ts'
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
import type { Text } from '../../base/messages.ts'
import { SENSOR_TROUBLE } from '../sensors/sensors.ts'

interface InputsOptions extends TrendsOptions {
  readonly readings: Readings
  readonly switches: Pick<GuardedSwitches, 'state'>
  readonly alerts: RuleAlerts
  /** This is called when a channel's first read is overdue, and when one of its windows has been filled. */
  readonly overdue: (channel: string) => void
}

/** A rule, or the safeguards of an output. */
export interface Reader {
  /** The name that an alert gives to this reader. */
  readonly id: Text
  readonly terms: readonly Term[]
  /** If one of these alerts is critical, so is the alert that the reader has lost a sensor. */
  readonly alerts: readonly Pick<Notice, 'severity'>[]
}

interface Input {
  readonly sensor: SensorConfig
  readonly readers: readonly Reader[]
  /** An `awaited` channel has yet to give its first value, and still has time to. */
  health: 'awaited' | 'usable' | 'failed'
  cancelWait?: Cancel
}

/** The values that conditions use, and which channels have failed. */
export class Inputs implements Values {
  /** Once this is set the sensors may be gone, so no value may be asked for. */
  stopped = false
  readonly #options: InputsOptions
  readonly #trends: Trends
  #byChannel = new Map<string, Input>()

  constructor(options: InputsOptions) {
    this.#options = options
    this.#trends = new Trends(options, options.overdue)
  }

  configure(sensors: readonly SensorConfig[], readers: readonly Reader[], names: Names): void {
    const before = this.#byChannel
    this.#cancelWaits()
    this.#trends.configure(
      readers.flatMap(({ terms }) => terms.filter(term => 'spanMs' in term)),
      names,
    )
    this.#byChannel = new Map()
    for (const sensor of sensors) {
      for (const { id } of sensor.channels) {
        const using = readers.filter(({ terms }) => terms.some(term => sourceOf(term) === id))
        const failed = using.length > 0 && before.get(id)?.health === 'failed'
        this.#byChannel.set(id, { sensor, readers: using, health: failed ? 'failed' : 'awaited' })
      }
    }
    for (const [channel, input] of this.#byChannel) this.#begin(channel, input)
  }

  valueOf(term: Term): Value {
    if (term.kind === 'output') return Number(this.#options.switches.state(term.output).on)
    const value = this.#options.readings.usable(term.channel.id)?.value
    return value === undefined || term.kind === 'channel' ? value : this.#trends.value(term)
  }

  /** A channel that awaits its first read, or a window that is still filling, is unknown but has not failed. */
  anyAre(health: Input['health'], terms: readonly Term[]): boolean {
    return terms.some(
      term => term.kind !== 'output' && this.#byChannel.get(term.channel.id)?.health === health,
    )
  }

  record({ channel, reading }: ReadingEvent): void {
    const input = this.#byChannel.get(channel)
    if (!input) return
    if (reading.status === 'ok') this.#trends.add(channel, reading)
    if (reading.status === 'ok' || this.#options.readings.usable(channel)) this.#markUsable(input)
    else if (input.health === 'usable') this.#markFailed(channel, input)
  }

  stop(): void {
    this.stopped = true
    this.#cancelWaits()
    this.#trends.stop()
  }

  #begin(channel: string, input: Input): void {
    const { readings, clock, overdue } = this.#options
    const sample = readings.usable(channel)
    if (sample) return this.record({ channel, reading: { status: 'ok', ...sample } })
    if (input.health === 'failed' || input.readers.length === 0) return
    input.cancelWait = clock.after(input.sensor.maxAge, () => {
      this.#markFailed(channel, input)
      overdue(channel)
    })
  }

  #markUsable(input: Input): void {
    if (input.health === 'usable') return
    const { alerts, readings } = this.#options
    input.health = 'usable'
    input.cancelWait?.()
    const key = SENSOR_TROUBLE + input.sensor.id
    const back = ({ id }: { id: string }): boolean =>
      !this.#byChannel.get(id)?.readers.length || readings.usable(id) !== undefined
    if (alerts.isRaised(key) && input.sensor.channels.every(back)) alerts.resolve(key)
  }

  #markFailed(channel: string, input: Input): void {
    const { alerts, readings } = this.#options
    input.health = 'failed'
    if (input.readers.length === 0) return
    const reading = readings.reading(channel)
    const cause = reading.status === 'ok' ? '' : reading.reason
    const { id: device, channels } = input.sensor
    // Only the first of a sensor's channels to fail raises the alert, so it names the readers of them all.
    const readers = [...new Set(channels.flatMap(({ id }) => this.#byChannel.get(id)?.readers ?? []))]
    const critical =
      channels.some(({ limits }) => limits) ||
      readers.some(reader => reader.alerts.some(alert => alert.severity === 'critical'))
    alerts.raise({
      // The sensor's own alert has this key too, so that the owner hears of the failure once.
      key: SENSOR_TROUBLE + device,
      severity: critical ? 'critical' : 'warning',
      message: texts.blind({
        channel: deviceText({ id: channel }),
        cause,
        rules: readers.map(({ id }) => id),
      }),
    })
  }

  #cancelWaits(): void {
    for (const input of this.#byChannel.values()) input.cancelWait?.()
  }
}

/** The channel or output that a term depends on. The two never share an id. */
export function sourceOf(term: Term): string {
  return term.kind === 'output' ? term.output : term.channel.id
}

/** The readers of each channel or output, in their given order. */
export function bySource<Item>(
  readers: Iterable<Item>,
  sourcesOf: (it: Item) => string[],
): Map<string, Item[]> {
  const index = new Map<string, Item[]>()
  for (const reader of readers)
    for (const source of new Set(sourcesOf(reader))) index.set(source, [...(index.get(source) ?? []), reader])
  return index
}
