import { DAY, HOUR, MINUTE, SECOND, serverNow } from '../state/time.ts'

const UNITS = [
  ['day', DAY],
  ['hour', HOUR],
  ['minute', MINUTE],
  ['second', SECOND],
] as const

type Moment = number | string

/** Numbers, durations and times, for one locale and time zone. */
export class Format {
  readonly #locale: string
  readonly #timeZone: string
  /** Making one of Intl's formats costs far more than using it, and ages are formatted every second. */
  readonly #numbers = new Map<string, Intl.NumberFormat>()
  readonly #dates = new Map<string, Intl.DateTimeFormat>()
  readonly #relative: Intl.RelativeTimeFormat

  constructor(locale: string, timeZone: string) {
    this.#locale = locale
    this.#timeZone = timeZone
    this.#relative = new Intl.RelativeTimeFormat(locale, { style: 'short' })
  }

  number(value: number, decimals = 0): string {
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals }
    const rounded = Number(value.toFixed(decimals))
    return this.#number(rounded === 0 ? 0 : rounded, digits).replace('-', '−')
  }

  /** Reads a number with a decimal comma or point. In English "1,200" could mean two numbers, so it is refused. */
  parse(typed: string): number | undefined {
    const text = typed
      .trim()
      .replace('−', '-')
      .replaceAll(/\s(?=\d{3}\b)/g, '')
    if (!/^[-+]?\d{0,15}[.,]?\d{1,15}$/.test(text)) return undefined
    const digits = text.replace(/^[-+]/, '')
    const isGrouped = /\D/.test(digits) && this.number(Number(digits.replace(/\D/, ''))) === digits
    return isGrouped ? undefined : Number(text.replace(',', '.'))
  }

  percent(share: number): string {
    return this.#number(share, { style: 'percent' })
  }

  /** The largest unit, and the next one if it is not zero: 1m 30s. */
  duration(ms: number): string {
    const whole = Math.max(0, Math.round(ms / SECOND) * SECOND)
    const first = UNITS.findIndex(([, size]) => whole >= size || size === SECOND)
    return UNITS.slice(first, first + 2)
      .map(([unit, size], index) => ({
        unit,
        amount: Math.floor((index === 0 ? whole : whole % (UNITS[first]?.[1] ?? 1)) / size),
      }))
      .filter(({ amount }, index) => index === 0 || amount > 0)
      .map(({ unit, amount }) =>
        this.#number(amount, { style: 'unit', unit, unitDisplay: 'narrow' }).replace(' ', '\u00a0'),
      )
      .join(' ')
  }

  ago(ms: number): string {
    const [unit, size] = UNITS.find(([, least]) => ms >= least) ?? ['second', SECOND]
    return this.#relative.format(-Math.max(0, Math.floor(ms / size)), unit).replaceAll(' ', '\u00a0')
  }

  time(at: Moment): string {
    return this.#date(at, { timeStyle: 'short' })
  }

  exactTime(at: Moment): string {
    return this.#date(at, { timeStyle: 'medium' })
  }

  day(at: Moment): string {
    return this.#date(at, { day: 'numeric', month: 'short' })
  }

  dayAndTime(at: Moment): string {
    return `${this.day(at)}, ${this.time(at)}`
  }

  /** Formats a moment, leaving out the date if it is today and the year if it is this one. */
  moment(at: Moment): string {
    const isCurrent = (part: Intl.DateTimeFormatOptions): boolean =>
      this.#date(at, part) === this.#date(serverNow(), part)
    if (isCurrent({ dateStyle: 'short' })) return this.time(at)
    return isCurrent({ year: 'numeric' }) ? this.dayAndTime(at) : this.#date(at, { dateStyle: 'medium' })
  }

  list(items: readonly string[]): string {
    return new Intl.ListFormat(this.#locale).format(items)
  }

  #number(value: number, options: Intl.NumberFormatOptions): string {
    return kept(this.#numbers, options, () => new Intl.NumberFormat(this.#locale, options)).format(value)
  }

  #date(at: Moment, options: Intl.DateTimeFormatOptions): string {
    const make = (): Intl.DateTimeFormat =>
      new Intl.DateTimeFormat(this.#locale, { ...options, timeZone: this.#timeZone })
    return kept(this.#dates, options, make).format(new Date(at))
  }
}

export function kept<Made>(cache: Map<string, Made>, options: object, make: () => Made): Made {
  const key = JSON.stringify(options)
  const made = cache.get(key) ?? make()
  cache.set(key, made)
  return made
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

/** Shortens text for a picture, where it cannot wrap. */
export function clipped(text: string, most: number): string {
  const letters = Array.from(text)
  return letters.length <= most ? text : `${letters.slice(0, most - 1).join('')}…`
}
