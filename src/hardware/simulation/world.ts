import type { OutputConfig, SensorConfig } from '../../base/profile/profile.ts'
import { conversion } from '../../base/profile/units.ts'
import type { Override } from './simulation.ts'
import type { Clock } from '../../base/clock.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { offsetAt } from '../../base/local-time.ts'
import { nearest } from '../../base/nearest.ts'
import type { Sensor, SensorDriver, Values } from '../driver.ts'
import { behaviourOf } from './behaviour.ts'
import { NATURES } from './natures.ts'
import { seededNoise } from './noise.ts'
import { Signal } from './signal.ts'
import { texts } from '../texts.ts'

interface Listener {
  readonly device: string
  readonly report: (values: Values) => void
}

interface Channel {
  readonly signal: Signal
  readonly noise: (step: number) => number
}

/** What simulated sensors measure and simulated outputs change. It has no timers: it catches up when asked. */
export class World {
  readonly #clock: Clock
  readonly #seed: number
  readonly #hourAt: (time: number) => number
  readonly #levels = new Map<string, number>()
  /** The outputs that still switch but have no effect. */
  readonly #dead = new Set<string>()
  readonly #listeners = new Set<Listener>()
  #channels = new Map<string, Channel>()
  #caughtUpAt: number

  constructor({ clock, timezone, seed = 1 }: { clock: Clock; timezone: string; seed?: number }) {
    this.#clock = clock
    this.#seed = seed
    this.#hourAt = time => ((time + offsetAt(time, timezone)) % DAY) / HOUR
    this.#caughtUpAt = clock.monotonic()
  }

  /** A channel that still measures the same thing keeps its value, its hold and its fault. */
  configure(
    sensors: readonly SensorConfig[],
    outputs: readonly OutputConfig[],
    driverOf: (sensor: SensorConfig) => SensorDriver,
  ): void {
    this.#catchUp()
    const channels = new Map<string, Channel>()
    for (const sensor of sensors) {
      for (const channel of sensor.channels) {
        const behaviour = behaviourOf(channel, sensor, driverOf(sensor), outputs)
        const old = this.#channels.get(channel.id)?.signal
        const same = old?.channel.quantity === channel.quantity && old.channel.unit === channel.unit
        const signal = same
          ? Object.assign(old, { channel, behaviour })
          : new Signal(channel, behaviour, this.#hour())
        channels.set(channel.id, { signal, noise: seededNoise(this.#seed, channel.id) })
      }
    }
    this.#channels = channels
    for (const { id, safe } of outputs) if (!this.#levels.has(id)) this.#levels.set(id, safe ? 1 : 0)
  }

  /** Makes a sensor whose values are in each channel's final unit. `report` hears of overrides at once. */
  sensor(config: SensorConfig, report: (values: Values) => void): Sensor {
    const listener = { device: config.id, report }
    this.#listeners.add(listener)
    return {
      read: async () => {
        this.#catchUp()
        return Object.fromEntries(config.channels.map(({ id, reading }) => [reading, this.#value(id)]))
      },
      close: () => void this.#listeners.delete(listener),
    }
  }

  outputChanged(outputId: string, level: number): void {
    this.#catchUp()
    this.#levels.set(outputId, level)
  }

  /** The channel reads exactly `value` until told otherwise. */
  hold(channelId: string, value: number): void {
    this.#change(channelId, signal => {
      const { binary } = signal.channel
      if (binary ? value !== 0 && value !== 1 : !Number.isFinite(value))
        throw new HerculesError('BAD_VALUE', texts.badHold({ id: channelId, binary }))
      signal.hold(value)
    })
  }

  /** Reads of the channel fail. What it would measure goes on moving. */
  unplug(channelId: string): void {
    this.#change(channelId, signal => (signal.unplugged = true))
  }

  /** The channel goes on reading what it reads now. */
  stick(channelId: string): void {
    this.#change(channelId, signal => {
      signal.unplugged = false
      signal.stuckAt = signal.value(this.#hour(), 0)
    })
  }

  /** A dead output still switches, and has no effect: a burnt-out heater, a pump with no water. */
  setDead(outputId: string, dead: boolean): void {
    this.#catchUp()
    if (dead) this.#dead.add(outputId)
    else this.#dead.delete(outputId)
  }

  /** Ends a hold or a fault. The value moves on from where it is. */
  release(channelId: string): void {
    this.#change(channelId, signal => signal.release(this.#hour()))
  }

  overrideOf(channelId: string): Override | undefined {
    return this.#channels.get(channelId)?.signal.override
  }

  #change(channelId: string, change: (signal: Signal) => void): void {
    const { signal } = this.#channel(channelId)
    this.#catchUp()
    change(signal)
    const { device, reading } = signal.channel
    for (const listener of this.#listeners) {
      if (listener.device === device) listener.report({ [reading]: this.#value(channelId) })
    }
  }

  #channel(id: string): Channel {
    const channel = this.#channels.get(id)
    if (channel) return channel
    const [typed, ids] = [id.slice(0, 100), [...this.#channels.keys()]]
    throw new HerculesError('UNKNOWN_CHANNEL', texts.noChannel({ typed, near: nearest(typed, ids), ids }))
  }

  #value(channelId: string): number | Error {
    const { signal, noise } = this.#channel(channelId)
    if (signal.unplugged) return new HerculesError('SENSOR_MISSING', texts.unplugged)
    return signal.value(this.#hour(), noise(Math.floor(this.#clock.monotonic() / SECOND)))
  }

  #hour(): number {
    return this.#hourAt(this.#clock.now())
  }

  #catchUp(): void {
    const now = this.#clock.monotonic()
    const minutes = (now - this.#caughtUpAt) / MINUTE
    this.#caughtUpAt = now
    if (minutes <= 0) return
    const watts = new Map<string, number>()
    for (const { signal } of this.#channels.values()) {
      const { quantity, device, unit } = signal.channel
      if (quantity === 'energy') continue
      const mean = signal.advance(minutes, this.#push(signal))
      if (quantity === 'power') watts.set(device, mean / (conversion('W', unit)?.factor ?? 1))
    }
    // A meter counts the power that it measures.
    for (const { signal } of this.#channels.values()) {
      const { quantity, device, unit } = signal.channel
      if (quantity !== 'energy') continue
      const kilowatts = Math.max(0, watts.get(device) ?? NATURES.power.typical) / 1000
      signal.advance(minutes, this.#push(signal) + (kilowatts / 60) * (conversion('kWh', unit)?.factor ?? 1))
    }
  }

  #push({ behaviour }: Signal): number {
    return behaviour.effects.reduce(
      (sum, [id, perMinute]) => (this.#dead.has(id) ? sum : sum + perMinute * (this.#levels.get(id) ?? 0)),
      0,
    )
  }
}
