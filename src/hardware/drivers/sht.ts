import { sleep } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { defineDriver, type SensorDriver } from '../driver.ts'
import { AIR_READINGS, SIMULATED_AIR } from './support/air.ts'
import { i2cClaims, i2cOptions, openI2cSensor, placeOf } from './support/i2c.ts'
import { celsius, readWords, share } from './support/sensirion.ts'
import { addressLead, i2cWiring } from './support/wiring.ts'

interface Family {
  readonly name: string
  readonly addresses: [number, ...number[]]
  /** A chip with no address pin has its address set at the factory. */
  readonly hasAddressPin: boolean
  /** This command measures once at the best precision, without clock stretching, which a Pi handles badly. */
  readonly measure: readonly number[]
  readonly humidity: (word: number) => number
}

const MEASURE_MS = 20

export const sht3x = shtDriver({
  name: 'sht3x',
  addresses: [0x44, 0x45],
  hasAddressPin: true,
  measure: [0x24, 0x00],
  humidity: word => 100 * share(word),
})

export const sht4x = shtDriver({
  name: 'sht4x',
  addresses: [0x44, 0x45, 0x46],
  hasAddressPin: false,
  measure: [0xfd],
  humidity: word => Math.min(100, Math.max(0, -6 + 125 * share(word))),
})

function shtDriver(family: Family): SensorDriver<ReturnType<typeof i2cOptions>> {
  const { name, addresses, hasAddressPin, measure, humidity } = family
  return defineDriver({
    name,
    type: 'sensor',
    options: i2cOptions(...addresses),
    minEvery: SECOND,
    claims: i2cClaims,
    wiring: ({ address }) =>
      hasAddressPin
        ? { ...i2cWiring('VIN', addressLead('ADDR', address === 0x45)), notes: ['addressPin'] }
        : i2cWiring('VIN'),
    readings: () => AIR_READINGS,
    simulate: () => SIMULATED_AIR,
    open: (options, { board, clock }) =>
      openI2cSensor(board, options, async chip => async () => {
        await chip.write(Buffer.from(measure))
        await sleep(clock, MEASURE_MS)
        const [heat = NaN, damp = NaN] = await readWords(chip, 2, placeOf(options))
        return { temperature: celsius(heat), humidity: humidity(damp) }
      }),
  })
}
