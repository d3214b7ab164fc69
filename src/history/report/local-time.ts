import { MINUTE } from '../../runtime/duration.ts'
import { HerculesError } from '../../runtime/errors.ts'

/** Clocks change only on a quarter of an hour, so one slow look-up serves all the times in it. */
const QUARTER = 15 * MINUTE

/** Writes times in one zone, always with the offset, so that the hour that comes twice in autumn is unambiguous. */
export class LocalTime {
  readonly zone: string
  readonly #format: Intl.DateTimeFormat
  #known = { quarter: NaN, ms: 0, text: '' }

  constructor(zone: string) {
    this.zone = zone
    try {
      this.#format = new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' })
    } catch {
      const message = `"${zone.slice(0, 60)}" is not a time zone. Write one such as Europe/London.`
      throw new HerculesError('BAD_TIMEZONE', message)
    }
  }

  offsetMs(at: number): number {
    return this.#offset(at).ms
  }

  /** `2026-10-25T01:30:00+01:00` */
  iso(at: number): string {
    const { ms, text } = this.#offset(at)
    return new Date(at + ms).toISOString().slice(0, -5) + text
  }

  /** `2026-10-25 01:30:00 +01:00` */
  readable(at: number): string {
    return this.iso(at).replace(/T(.{8})/, ' $1 ')
  }

  #offset(at: number): { ms: number; text: string } {
    const quarter = Math.floor(at / QUARTER)
    if (quarter !== this.#known.quarter) {
      const [, sign = '+', hours = '00', minutes = '00'] =
        /GMT([-+])(\d\d):(\d\d)/.exec(this.#format.format(at)) ?? []
      const ms = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * MINUTE
      this.#known = { quarter, ms, text: `${sign}${hours}:${minutes}` }
    }
    return this.#known
  }
}
