import { IIO } from './support/kernel-devices.ts'
import { kernelInputDriver, type ReadAttribute } from './support/kernel-inputs.ts'

const DUST = { unit: 'µg/m³', decimals: 0, divisor: 1 }

export const iio = kernelInputDriver({
  name: 'iio',
  root: IIO,
  example: ['temp', 'voltage0'],
  valueFile: /^in_(.+)_(?:input|raw)$/,
  kinds: [
    { pattern: /^temp/, quantity: 'temperature', unit: '°C', divisor: 1000 },
    { pattern: /^humidityrelative/, quantity: 'humidity', unit: '%', decimals: 0, divisor: 1000 },
    // The kernel gives kPa.
    { pattern: /^pressure/, quantity: 'pressure', unit: 'hPa', divisor: 0.1 },
    { pattern: /^illuminance/, quantity: 'illuminance', unit: 'lx', decimals: 0, divisor: 1 },
    { pattern: /^voltage/, quantity: 'voltage', unit: 'V', decimals: 3, divisor: 1000 },
    { pattern: /^current/, quantity: 'current', unit: 'A', decimals: 3, divisor: 1000 },
    { pattern: /^power(?!factor)/, quantity: 'power', unit: 'W', divisor: 1000 },
    // The kernel gives per cent.
    { pattern: /^concentration\d*_co2/, quantity: 'co2', unit: 'ppm', decimals: 0, divisor: 1e-4 },
    { pattern: /^massconcentration\d*_pm1$/, quantity: 'pm1', ...DUST },
    { pattern: /^massconcentration\d*_pm2p5$/, quantity: 'pm25', ...DUST },
    { pattern: /^massconcentration\d*_pm10$/, quantity: 'pm10', ...DUST },
  ],
  async read(input, attribute) {
    const processed = await attribute(`in_${input}_input`)
    if (processed !== undefined) return processed
    const raw = await attribute(`in_${input}_raw`)
    if (raw === undefined) return undefined
    const offset = (await setting(input, 'offset', attribute)) ?? 0
    return (raw + offset) * ((await setting(input, 'scale', attribute)) ?? 1)
  },
})

/** An input's own scale or offset, or else the one for its whole type: `voltage0` falls back on `voltage`. */
async function setting(input: string, name: string, attribute: ReadAttribute): Promise<number | undefined> {
  const type = input.replace(/\d+|_.*/g, '')
  return (await attribute(`in_${input}_${name}`)) ?? attribute(`in_${type}_${name}`)
}
