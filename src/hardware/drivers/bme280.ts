import type { I2cDevice } from '../board/board.ts'
import { choice, optional } from '../../base/profile/fields.ts'
import { type Clock, sleep } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { defineDriver } from '../driver.ts'
import { compensate } from './bme280-compensation.ts'
import { AIR_READINGS, SIMULATED_AIR } from './support/air.ts'
import { hex, i2cClaims, i2cOptions, openI2cSensor, placeOf } from './support/i2c.ts'
import { addressLead, i2cWiring } from './support/wiring.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './texts.ts'
import { badReading } from './support/values.ts'

const REGISTER = {
  calibration: 0x88,
  id: 0xd0,
  humidityCalibration: 0xe1,
  humidityControl: 0xf2,
  status: 0xf3,
  control: 0xf4,
  sample: 0xf7,
}
const [BME280, BMP280] = [0x60, 0x58]
const HUMIDITY_ONCE = 0b001
/** One sample each of temperature and pressure, then back to sleep: the chip does not warm itself. */
const MEASURE_ONCE = 0b001_001_01
const MEASURING = 0b1000
const MEASURE_MS = 15
/** What the sample registers hold after a reset. */
const SKIPPED = 0x800000

export const bme280 = defineDriver({
  name: 'bme280',
  type: 'sensor',
  options: { ...i2cOptions(0x76, 0x77), chip: optional(choice(['bme280', 'bmp280']), 'bme280') },
  minEvery: SECOND,
  claims: i2cClaims,
  wiring: ({ address }) => ({
    ...i2cWiring('VIN', addressLead('SDO', address === 0x77)),
    notes: ['addressPin'],
  }),
  readings({ chip }) {
    const { temperature, humidity } = AIR_READINGS
    const pressure = { quantity: 'pressure', unit: 'hPa', range: [300, 1100] } as const
    return { temperature, ...(chip === 'bme280' && { humidity }), pressure }
  },
  simulate: () => ({ ...SIMULATED_AIR, pressure: { typical: 1013, swing: -0.8, noise: 0.1 } }),
  open: (options, { board, clock }) =>
    openI2cSensor(board, options, async chip => {
      const place = placeOf(options)
      // Everything is read each time, so a chip that was swapped never gets the old one's constants.
      return async () => {
        const hasHumidity = (await identify(chip, place)) === BME280
        const sample = await measure(chip, clock, hasHumidity, place)
        const main = await chip.readRegisters(REGISTER.calibration, 26)
        const extra = hasHumidity
          ? await chip.readRegisters(REGISTER.humidityCalibration, 7)
          : Buffer.alloc(7)
        const { celsius, pascals, humidity } = compensate(main, extra, sample)
        if (!Number.isFinite(pascals) || main.every(byte => byte === 0xff))
          throw badReading(texts.bmeFault({ place, blank: true }))
        const values = { temperature: celsius, pressure: pascals / 100 }
        if (options.chip === 'bmp280') return values
        if (hasHumidity) return { ...values, humidity }
        return { ...values, humidity: new HerculesError('WRONG_CHIP', texts.onlyBmp({ place })) }
      }
    }),
})

async function identify(chip: I2cDevice, place: Text): Promise<number> {
  const id = (await chip.readRegisters(REGISTER.id, 1)).readUInt8()
  if (id === BME280 || id === BMP280) return id
  throw new HerculesError('WRONG_CHIP', texts.notBme({ place, id: hex(id) }))
}

async function measure(chip: I2cDevice, clock: Clock, hasHumidity: boolean, place: Text): Promise<Buffer> {
  // The humidity setting takes effect only when the main one is written after it.
  if (hasHumidity) await chip.writeRegisters(REGISTER.humidityControl, Buffer.of(HUMIDITY_ONCE))
  await chip.writeRegisters(REGISTER.control, Buffer.of(MEASURE_ONCE))
  await sleep(clock, MEASURE_MS)
  const busy = (await chip.readRegisters(REGISTER.status, 1)).readUInt8() & MEASURING
  const sample = await chip.readRegisters(REGISTER.sample, 8)
  if (busy || (sample.readUIntBE(0, 3) === SKIPPED && sample.readUIntBE(3, 3) === SKIPPED))
    throw badReading(texts.bmeFault({ place, blank: false }))
  return sample
}
