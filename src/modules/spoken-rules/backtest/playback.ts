import type { Readings } from '../../../control/ports.ts'
import type { Measurement, Reading, ReadingEvent } from '../../../control/reading.ts'
import { Channel } from '../../../control/sensors/channel.ts'
import type { History } from '../../../control/history/queries.ts'
import type { Period } from '../../../control/history/records.ts'
import type { SampleRow } from '../../../control/history/spans.ts'
import type { ChannelConfig, SensorConfig } from '../../../base/profile/profile.ts'
import type { Clock } from '../../../base/clock.ts'
import { silentLog } from '../../../base/log.ts'
import { Topic } from '../../../base/topic.ts'

export interface Source {
  readonly channel: ChannelConfig
  readonly sensor: SensorConfig
}

interface Track {
  readonly channel: Channel
  readonly maxAge: number
  readonly samples: Iterator<SampleRow, undefined>
  next: SampleRow | undefined
  /** The time with a usable value, counted up to when the last one expires. */
  usableMs: number
  usableUntil: number
}

const FAILED = new Error('The read failed.')

/** Yields the samples in the order they were taken, with only an hour of them in memory at a time. */
export function* samplesOf(
  history: History,
  channel: string,
  period: Period,
): Generator<SampleRow, undefined> {
  let latest = -Infinity
  for (const { rows = [] } of history.walk(channel, period)) {
    for (const row of rows) {
      // Samples from after the clock was set back are skipped, since simulated time only goes forward.
      if (row.at < latest) continue
      latest = row.at
      yield row
    }
  }
}

/** Replaces the sensors. It feeds recorded samples to real channels, so they go stale as live ones do. */
export class Playback implements Readings {
  readonly events = new Topic<ReadingEvent>(silentLog)
  readonly #tracks = new Map<string, Track>()

  constructor(sources: readonly Source[], history: History, period: Period, clock: Clock) {
    for (const { channel: config, sensor } of sources) {
      const { maxAge } = sensor
      const channel = new Channel({
        // What was recorded is already checked, calibrated and filtered.
        config: { ...config, median: 1, range: undefined },
        alreadyCalibrated: true,
        partRange: undefined,
        maxAge,
        clock,
        onChange: ({ reading }) => this.events.publish({ channel: config.id, reading }),
      })
      const samples = samplesOf(history, config.id, period)
      const next = samples.next().value
      this.#tracks.set(config.id, { channel, maxAge, samples, next, usableMs: 0, usableUntil: -Infinity })
    }
  }

  get nextAt(): number {
    return Math.min(...[...this.#tracks.values()].map(({ next }) => next?.at ?? Infinity))
  }

  reading(channel: string): Reading {
    return this.#tracks.get(channel)?.channel.reading ?? { status: 'stale', reason: 'It is not replayed.' }
  }

  usable(channel: string): Measurement | undefined {
    return this.#tracks.get(channel)?.channel.usable
  }

  /** Gives each channel its next sample, if that was taken by `now`. */
  play(now: number): void {
    for (const track of this.#tracks.values()) {
      if (!track.next || track.next.at > now) continue
      const { at, value } = track.next
      track.channel.take(value ?? FAILED)
      track.next = track.samples.next().value
      if (value === null) continue
      track.usableMs += at + track.maxAge - Math.max(at, track.usableUntil)
      track.usableUntil = at + track.maxAge
    }
  }

  /** For how long the channel has had a usable value by `now`. */
  usableMs(channel: string, now: number): number {
    const track = this.#tracks.get(channel)
    return track ? track.usableMs - Math.max(0, track.usableUntil - now) : 0
  }
}
