/** Bosch's floating-point formulas, which turn raw counts into units with a chip's own factory constants. */

export interface Compensated {
  readonly celsius: number
  readonly pascals: number
  readonly humidity: number
}

/** `main` is the 26 registers from 0x88, `extra` the 7 from 0xE1, and `sample` the 8 from 0xF7. */
export function compensate(main: Buffer, extra: Buffer, sample: Buffer): Compensated {
  const fine = fineTemperature(main, sample.readUIntBE(3, 3) >> 4)
  return {
    celsius: fine / 5120,
    pascals: pressure(main, fine, sample.readUIntBE(0, 3) >> 4),
    humidity: humidity(main, extra, fine, sample.readUInt16BE(6)),
  }
}

function fineTemperature(main: Buffer, raw: number): number {
  const d = raw / 16384 - main.readUInt16LE(0) / 1024
  return d * main.readInt16LE(2) + (d / 8) ** 2 * main.readInt16LE(4)
}

function pressure(main: Buffer, fine: number, raw: number): number {
  const p = (n: number): number => main.readInt16LE(4 + 2 * n)
  const v = fine / 2 - 64000
  const offset = (v * v * p(6)) / 2 ** 17 + (v * p(5)) / 2 + p(4) * 2 ** 16
  const sensitivity = main.readUInt16LE(6) * (1 + ((p(3) * v * v) / 2 ** 19 + p(2) * v) / 2 ** 34)
  const q = ((2 ** 20 - raw - offset / 4096) * 6250) / sensitivity
  return q + ((p(9) * q * q) / 2 ** 31 + (p(8) * q) / 2 ** 15 + p(7)) / 16
}

function humidity(main: Buffer, extra: Buffer, fine: number, raw: number): number {
  const [h1, h2, h3, h6] = [main.readUInt8(25), extra.readInt16LE(0), extra.readUInt8(2), extra.readInt8(6)]
  // H4 and H5 are 12 bits each, and share the byte between them.
  const h4 = extra.readInt8(3) * 16 + (extra.readUInt8(4) & 0x0f)
  const h5 = extra.readInt8(5) * 16 + (extra.readUInt8(4) >> 4)
  const u = fine - 76800
  const gain = (h2 / 2 ** 16) * (1 + ((h6 * u) / 2 ** 26) * (1 + (h3 * u) / 2 ** 26))
  const h = (raw - 64 * h4 - (h5 * u) / 2 ** 14) * gain
  return Math.min(100, Math.max(0, h * (1 - (h1 * h) / 2 ** 19)))
}
