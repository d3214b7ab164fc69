/** Wall time as the clocks of an IANA zone show it, and back. */
import { DATE_ZONE } from './time-zone.ts'

const MINUTE = 60_000
const DAY = 86_400_000
const DAYS_CACHED = 1024

export interface LocalTime {
  readonly year: number
  /** 1 is January. */
  readonly month: number
  readonly day: number
  /** 1 is Monday and 7 is Sunday. */
  readonly weekday: number
  /** Whole minutes after midnight. */
  readonly minutes: number
  /** How far the zone is ahead of UTC. */
  readonly offsetMs: number
}

/** How far the zone is ahead of UTC. */
export function offsetAt(ms: number, zone: string): number {
  return zoneNamed(zone).offsetAt(ms)
}

export function localTime(ms: number, zone: string): LocalTime {
  const offsetMs = offsetAt(ms, zone)
  const shown = new Date(ms + offsetMs)
  return {
    year: shown.getUTCFullYear(),
    month: shown.getUTCMonth() + 1,
    day: shown.getUTCDate(),
    weekday: shown.getUTCDay() || 7,
    minutes: shown.getUTCHours() * 60 + shown.getUTCMinutes(),
    offsetMs,
  }
}

/**
 * When the zone's clocks show this; `day` and `minutes` may overflow. A time that the clocks jump over gives
 * the moment of the jump, and one that they show twice gives the first.
 */
export function instantOf(
  { year, month, day, minutes }: Pick<LocalTime, 'year' | 'month' | 'day' | 'minutes'>,
  zone: string,
): number {
  const offsets = zoneNamed(zone)
  const shown = Date.UTC(year, month - 1, day) + minutes * MINUTE
  const [before, after] = [offsets.offsetAt(shown - DAY), offsets.offsetAt(shown + DAY)]
  if (offsets.offsetAt(shown - before) === before) return shown - before
  if (offsets.offsetAt(shown - after) === after) return shown - after
  return firstChange(shown - after, shown - before, ms => offsets.offsetAt(ms))
}

/** The window includes `from` and excludes `to`. With `from` later than `to`, it spans midnight. */
export function inWindow(
  { from, to }: { readonly from: number; readonly to: number },
  ms: number,
  zone: string,
): boolean {
  const { minutes } = localTime(ms, zone)
  return from < to ? minutes >= from && minutes < to : minutes >= from || minutes < to
}

/** The offsets of one UTC day. No zone changes twice in a day. */
interface Day {
  readonly before: number
  readonly changesAt: number
  readonly after: number
}

/** Caches a zone's offsets by day, since asking Intl for every sample would be too slow. */
class Zone {
  readonly #ask: (ms: number) => number
  readonly #days = new Map<number, Day>()

  constructor(timeZone: string) {
    this.#ask = timeZone === DATE_ZONE ? offsetByDate : offsetsByIntl(timeZone)
  }

  offsetAt(ms: number): number {
    const index = Math.floor(ms / DAY)
    const day = this.#days.get(index) ?? this.#learn(index)
    return ms < day.changesAt ? day.before : day.after
  }

  #learn(index: number): Day {
    const [start, end] = [index * DAY, (index + 1) * DAY]
    const [before, after] = [this.#ask(start), this.#ask(end)]
    const changesAt = before === after ? end : firstChange(start, end, this.#ask)
    const day = { before, changesAt, after }
    if (this.#days.size >= DAYS_CACHED) this.#days.clear()
    this.#days.set(index, day)
    return day
  }
}

function offsetByDate(ms: number): number {
  return 0 - Math.round(new Date(ms).getTimezoneOffset() * MINUTE)
}

function offsetsByIntl(timeZone: string): (ms: number) => number {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
  return ms => {
    const [, sign, h = 0, m = 0, s = 0] = /GMT(\D)(\d+):(\d+)(?::(\d+))?/.exec(format.format(ms)) ?? []
    const seconds = Number(h) * 3600 + Number(m) * 60 + Number(s)
    return seconds === 0 || sign === '+' ? seconds * 1000 : -seconds * 1000
  }
}

const zones = new Map<string, Zone>()

function zoneNamed(name: string): Zone {
  const zone = zones.get(name) ?? new Zone(name)
  zones.set(name, zone)
  return zone
}

/** The first millisecond after `low`, and no later than `high`, with another offset than `low` has. */
function firstChange(low: number, high: number, offset: (ms: number) => number): number {
  if (high - low <= 1) return high
  const middle = Math.floor((low + high) / 2)
  return offset(middle) === offset(low) ? firstChange(middle, high, offset) : firstChange(low, middle, offset)
}
