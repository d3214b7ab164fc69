import { sleep } from '../../runtime/clock.ts'
import { SECOND } from '../../runtime/duration.ts'
import { defineDriver } from '../driver.ts'
import { i2cClaims, i2cOptions, openI2cSensor } from './support/i2c.ts'

const [POWER_ON, MEASURE_ONCE] = [0x01, 0x20]
const MEASURE_MS = 180
const COUNTS_PER_LUX = 1.2

export const bh1750 = defineDriver({
  name: 'bh1750',
  type: 'sensor',
  options: i2cOptions(0x23, 0x5c),
  minEvery: SECOND,
  claims: i2cClaims,
  readings: () => ({
    illuminance: { quantity: 'illuminance', unit: 'lx', decimals: 0, range: [0, 0xffff / COUNTS_PER_LUX] },
  }),
  simulate: () => ({ illuminance: { typical: 100, swing: 700, noise: 3 } }),
  open: (options, { board, clock }) =>
    openI2cSensor(board, options, async chip => async () => {
      await chip.write(Buffer.of(POWER_ON))
      await chip.write(Buffer.of(MEASURE_ONCE))
      await sleep(clock, MEASURE_MS)
      return { illuminance: (await chip.read(2)).readUInt16BE() / COUNTS_PER_LUX }
    }),
})
