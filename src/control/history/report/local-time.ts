import { MINUTE } from '../../../base/duration.ts'
import { HerculesError } from '../../../base/errors.ts'
import { offsetAt } from '../../../base/local-time.ts'
import { knownZone } from '../../../base/time-zone.ts'
import { word } from '../../../base/messages.ts'
import { texts } from './texts.ts'

/** Writes times in one zone, always with the offset, so that the hour that comes twice in autumn is unambiguous. */
export class LocalTime {
  readonly zone: string
  readonly #language: string

  constructor(zone: string, language: string) {
    this.zone = zone
    this.#language = language
    if (knownZone(zone)) return
    const message = `"${zone.slice(0, 60)}" is not a time zone. Write one such as Europe/London.`
    throw new HerculesError('BAD_TIMEZONE', message)
  }

  offsetMs(at: number): number {
    return offsetAt(at, this.zone)
  }

  /** `2026-10-25T01:30:00+01:00` */
  iso(at: number): string {
    const minutes = Math.trunc(this.offsetMs(at) / MINUTE)
    const digits = [Math.trunc(minutes / 60), minutes % 60].map(part =>
      String(Math.abs(part)).padStart(2, '0'),
    )
    const face = new Date(at + minutes * MINUTE).toISOString().slice(0, -5)
    return `${face}${minutes < 0 ? '-' : '+'}${digits.join(':')}`
  }

  /** `2026-10-25 01:30:00 +01:00`, with the date as the reader writes it. */
  readable(at: number): string {
    return this.iso(at).replace(
      /^(.*)T(.{8})/,
      (_, iso: string, clock: string) => `${word(texts.date({ iso }), this.#language)} ${clock} `,
    )
  }
}
