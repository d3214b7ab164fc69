import type { SensorConfig } from '../../base/profile/profile.ts'
import { type Cancel, within } from '../../base/clock.ts'
import { HerculesError } from '../../base/errors.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import type { SensorDriver, Values } from '../../hardware/driver.ts'
import type { SensorSource } from '../../hardware/hardware.ts'
import type { Readings } from '../ports.ts'
import type { Measurement, Reading, ReadingEvent } from '../reading.ts'
import { Channel } from './channel.ts'
import { SensorPoller } from './poller.ts'
import { deviceText } from '../../base/texts.ts'
import type { Uses } from '../../base/services.ts'
import { texts } from './texts.ts'

/** How long a question, or the start, waits for a new value before it goes on with what there is. */
const PATIENCE_MS = 1500

/** The key of a sensor's alert is this, followed by the sensor's id. */
export const SENSOR_TROUBLE = 'channel:'

export interface SensorsOptions extends Uses<'clock' | 'notices' | 'log'> {
  readonly source: SensorSource
}

interface Device {
  readonly config: SensorConfig
  readonly channels: readonly Channel[]
  readonly poller: SensorPoller
  /** This is undefined until the first verdict, because an alert can be left from the last run. */
  troubled?: boolean
}

/** Every sensor of the profile and its channels. One that dies takes nothing else with it. */
export class Sensors implements Readings {
  readonly #options: SensorsOptions
  readonly #events: Topic<ReadingEvent>
  readonly #devices = new Set<Device>()
  readonly #channels = new Map<string, { channel: Channel; device: Device }>()

  constructor(options: SensorsOptions) {
    this.#options = options
    this.#events = new Topic(options.log)
  }

  get events(): Subscribable<ReadingEvent> {
    return this.#events
  }

  /**
   * Starts, keeps or stops each sensor so that they match `configs`. The channels have changed when this
   * returns, and no new one has reported yet; the promise waits a moment for their first values.
   */
  configure(
    configs: readonly SensorConfig[],
    driverOf: (config: SensorConfig) => SensorDriver,
  ): Promise<void> {
    // A new device may need a pin that an old one is still giving up.
    const freed = Promise.all(this.#absentFrom(configs).map(device => this.#remove(device)))
    const added = configs
      .filter(config => ![...this.#devices].some(device => same(device.config, config)))
      .map(config => this.#add(config, driverOf(config), freed))
    return this.#waitBriefly(Promise.all(added.map(device => device.poller.read())))
  }

  /** Frees the pins of the sensors that `configs` will replace, for outputs. It returns an undo function. */
  async makeWayFor(configs: readonly SensorConfig[]): Promise<Cancel> {
    const pollers = this.#absentFrom(configs).map(device => device.poller)
    await Promise.all(pollers.map(poller => poller.pause()))
    return () => pollers.forEach(poller => poller.resume())
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#devices].map(device => this.#remove(device)))
  }

  reading(channel: string): Reading {
    return this.#find(channel).channel.reading
  }

  usable(channel: string): Measurement | undefined {
    return this.#find(channel).channel.usable
  }

  failures(channel: string): number {
    return this.#find(channel).channel.failures
  }

  /** Brings a channel up to date for someone who asks now. */
  async refresh(id: string, { urgent = false } = {}): Promise<void> {
    const reading = this.#find(id).device.poller.refresh(urgent)
    if (reading) await this.#waitBriefly(reading)
  }

  /** Forgets earlier values, so that one set in simulation shows as it was set. */
  clearFilter(id: string): void {
    this.#find(id).channel.clearFilter()
  }

  #absentFrom(configs: readonly SensorConfig[]): Device[] {
    return [...this.#devices].filter(device => !configs.some(config => same(device.config, config)))
  }

  #add(config: SensorConfig, driver: SensorDriver, freed: Promise<unknown>): Device {
    const { source, clock } = this.#options
    const shapes = driver.readings(config.options)
    const onChange = (channel: Channel): void => this.#changed(device, channel)
    const channels = config.channels.map(channel => {
      const shape = shapes[channel.reading]
      const inPartsUnit = !source.simulated || (shape?.unit === channel.unit && !channel.calibrate)
      const partRange = inPartsUnit ? shape?.range : undefined
      const { maxAge } = config
      const alreadyCalibrated = source.simulated
      return new Channel({ config: channel, maxAge, partRange, alreadyCalibrated, clock, onChange })
    })
    const report = (values: Values): void => {
      if (!this.#devices.has(device)) return
      for (const channel of channels)
        if (channel.config.reading in values) channel.take(values[channel.config.reading])
    }
    const countRetry = (): void => channels.forEach(channel => channel.failures++)
    const poller = new SensorPoller({
      open: () => freed.then(() => source.open(config, driver, { report, countRetry })),
      every: config.every,
      minEvery: driver.minEvery ?? 0,
      clock,
      onResult: result => {
        if (driver.listens && !(result instanceof Error)) return report(result)
        for (const channel of channels)
          channel.take(result instanceof Error ? result : result[channel.config.reading])
      },
    })
    const device: Device = { config, channels, poller }
    this.#devices.add(device)
    for (const channel of channels) this.#channels.set(channel.config.id, { channel, device })
    return device
  }

  #remove(device: Device): Promise<void> {
    this.#devices.delete(device)
    for (const channel of device.channels) {
      channel.stop()
      this.#channels.delete(channel.config.id)
    }
    return device.poller.stop()
  }

  #changed(device: Device, channel: Channel): void {
    this.#events.publish({ channel: channel.config.id, reading: channel.reading })
    const { config, channels } = device
    const allLost = channels.every(each => each.broken)
    const lost = channels.find(each => each.broken)
    if (lost && lost.reading.status !== 'ok' && device.troubled !== true) {
      device.troubled = true
      const severity = channels.some(each => each.config.limits) ? 'critical' : 'warning'
      const name = deviceText(allLost ? config : lost.config)
      const message = texts.noReading({ name, reason: lost.reading.reason })
      this.#options.notices.raise({ key: SENSOR_TROUBLE + config.id, severity, message })
    } else if (
      device.troubled !== false &&
      channel.reading.status === 'ok' &&
      channels.every(each => each.sound)
    ) {
      device.troubled = false
      this.#options.notices.resolve(SENSOR_TROUBLE + config.id)
    }
  }

  async #waitBriefly(reads: Promise<unknown>): Promise<void> {
    await within(this.#options.clock, PATIENCE_MS, reads, 'Still reading.').catch(() => {})
  }

  #find(id: string): { channel: Channel; device: Device } {
    const found = this.#channels.get(id)
    if (found) return found
    throw new HerculesError(
      'NOT_FOUND',
      texts.noChannel({ id, known: [...this.#channels.keys()].join(', ') }),
    )
  }
}

function same(a: SensorConfig, b: SensorConfig): boolean {
  return JSON.stringify(a) === JSON.stringify(b)
}
