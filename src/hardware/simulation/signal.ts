import type { ChannelConfig } from '../../base/profile/profile.ts'
import type { Override } from './simulation.ts'
import type { Behaviour } from './behaviour.ts'

const clamp = (value: number, min: number, max: number): number => Math.min(max, Math.max(min, value))

/**
 * One simulated value: a base that outputs push and that otherwise settles, plus a daily wave and noise.
 * While the push is constant the base is an exponential, so one long step equals many short ones.
 */
export class Signal {
  channel: ChannelConfig
  behaviour: Behaviour
  unplugged = false
  /** What a stuck sensor reads, while what it should measure goes on moving. */
  stuckAt: number | undefined
  #base: number
  #held: number | undefined
  #push = 0

  constructor(channel: ChannelConfig, behaviour: Behaviour, hour: number) {
    this.channel = channel
    this.behaviour = behaviour
    const wave = this.#wave(hour)
    this.#base = inside(channel.limits, behaviour.typical + wave, behaviour.noise) - wave
  }

  /** Advances under an output's `push`, in units a minute. Returns the mean value without the daily wave. */
  advance(minutes: number, push: number): number {
    this.#push = push
    if (this.#held !== undefined) return this.#held
    const { rest, settling, swing, min, max } = this.behaviour
    const from = this.#base
    if (settling === Infinity) {
      this.#base = clamp(from + push * minutes, min, max)
      return (from + this.#base) / 2
    }
    const target = rest + push * settling
    const faded = -Math.expm1(-minutes / settling)
    this.#base = clamp(from + (target - from) * faded, min - Math.abs(swing), max + Math.abs(swing))
    return clamp(target + ((from - target) * faded * settling) / minutes, min, max)
  }

  /** `jitter` is from −1 to 1. */
  value(hour: number, jitter: number): number {
    if (this.stuckAt !== undefined) return this.stuckAt
    if (this.#held !== undefined) return this.#held
    const { typical, noise, min, max } = this.behaviour
    // A flow switch or a limit switch follows the output that pushes it.
    if (this.channel.binary) return Number(this.#push === 0 ? typical >= 0.5 : this.#push > 0)
    const smooth = this.#base + this.#wave(hour)
    // Noise does not lift a value off its floor: a dark night reads 0 lx.
    return smooth <= min ? min : clamp(smooth + noise * jitter, min, max)
  }

  get override(): Override | undefined {
    if (this.unplugged) return { fault: 'unplugged' }
    if (this.stuckAt !== undefined) return { fault: 'stuck' }
    return this.#held === undefined ? undefined : { value: this.#held }
  }

  hold(value: number): void {
    this.#held = value
    this.unplugged = false
    this.stuckAt = undefined
  }

  release(hour: number): void {
    if (this.#held !== undefined) this.#base = this.#held - this.#wave(hour)
    this.#held = undefined
    this.unplugged = false
    this.stuckAt = undefined
  }

  /** The wave is cut off at the minimum, so that a lamp adds as much light at midnight as at noon. */
  #wave(hour: number): number {
    const { swing, peakHour, min, rest } = this.behaviour
    return Math.max(min - rest, swing * Math.cos(((hour - peakHour) / 12) * Math.PI))
  }
}

/** Returns `value` if it is within the limits, or else one well inside: a simulated fridge starts cold. */
function inside(limits: ChannelConfig['limits'], value: number, noise: number): number {
  const { min = -Infinity, max = Infinity } = limits ?? {}
  if (value - noise >= min && value + noise <= max) return value
  if (Number.isFinite(max - min)) return (min + max) / 2
  const margin = (limit: number): number => Math.abs(limit) / 10 + 2 * noise
  return Number.isFinite(max) ? max - margin(max) : min + margin(min)
}
