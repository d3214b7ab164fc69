import type { ChannelInfo } from '../records.ts'

/** ΔH / R in kelvins: 83.144 kJ/mol over 8.3144 J/(mol·K). */
const ACTIVATION = 10_000

/** Kelvins are `(value + zero) * degree`. */
const SCALES: Readonly<Record<string, { zero: number; degree: number }>> = {
  C: { zero: 273.15, degree: 1 },
  // This is the Cyrillic letter that looks like a Latin C.
  '\u0421': { zero: 273.15, degree: 1 },
  F: { zero: 459.67, degree: 5 / 9 },
  K: { zero: 0, degree: 1 },
}

/** Mean kinetic temperature: the steady temperature that would age a medicine as much as the real ones did. */
export class KineticMean {
  readonly #scale: { zero: number; degree: number } | undefined
  #ageing = 0
  #ms = 0

  constructor({ quantity, unit }: Pick<ChannelInfo, 'quantity' | 'unit'>) {
    const letter = unit.normalize('NFKC').toUpperCase().slice(-1)
    this.#scale = quantity === 'temperature' ? SCALES[letter] : undefined
  }

  add(value: number, ms: number): void {
    if (!this.#scale) return
    this.#ageing += ms * Math.exp(-ACTIVATION / ((value + this.#scale.zero) * this.#scale.degree))
    this.#ms += ms
  }

  /** The mean in the channel's own unit, or undefined for anything but a temperature. */
  get value(): number | undefined {
    if (!this.#scale) return undefined
    const value = -ACTIVATION / Math.log(this.#ageing / this.#ms) / this.#scale.degree - this.#scale.zero
    return Number.isFinite(value) ? value : undefined
  }
}
