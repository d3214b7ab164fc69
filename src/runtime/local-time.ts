/** Wall time as the clocks of an IANA zone show it, and back. */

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

export function localTime(ms: number, zone: string): LocalTime {
  const offsetMs = zoneNamed(zone).offsetAt(ms)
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

/** `from` is inside and `to` is not. With `from` later than `to`, the window spans midnight. */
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

/** Asking Intl costs microseconds, too much for every sample, so it is asked once for each day. */
class Zone {
  readonly #format: Intl.DateTimeFormat
  readonly #days = new Map<number, Day>()

  constructor(timeZone: string) {
    this.#format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
  }

  offsetAt(ms: number): number {
    const index = Math.floor(ms / DAY)
    const day = this.#days.get(index) ?? this.#learn(index)
    return ms < day.changesAt ? day.before : day.after
  }

  #learn(index: number): Day {
    const [start, end] = [index * DAY, (index + 1) * DAY]
    const [before, after] = [this.#ask(start), this.#ask(end)]
    const changesAt = before === after ? end : firstChange(start, end, ms => this.#ask(ms))
    const day = { before, changesAt, after }
    if (this.#days.size >= DAYS_CACHED) this.#days.clear()
    this.#days.set(index, day)
    return day
  }

  #ask(ms: number): number {
    const [, sign, h = 0, m = 0, s = 0] = /GMT(\D)(\d+):(\d+)(?::(\d+))?/.exec(this.#format.format(ms)) ?? []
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
function firstChange(low: number, high: number, offsetAt: (ms: number) => number): number {
  if (high - low <= 1) return high
  const middle = Math.floor((low + high) / 2)
  return offsetAt(middle) === offsetAt(low)
    ? firstChange(middle, high, offsetAt)
    : firstChange(low, middle, offsetAt)
}
