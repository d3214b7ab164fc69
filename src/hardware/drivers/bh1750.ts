import type { I2cDevice } from '../board/board.ts'
import { type Clock, sleep } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { defineDriver } from '../driver.ts'
import { i2cClaims, i2cOptions, openI2cSensor } from './support/i2c.ts'
import { addressLead, i2cWiring } from './support/wiring.ts'
import { texts } from './texts.ts'
import { badReading } from './support/values.ts'

const [POWER_ON, MEASURE_ONCE, TIME_HIGH_BITS, TIME_LOW_BITS] = [0x01, 0x20, 0x40, 0x60]
const MEASURE_MS = 180
/** The chip's measuring time, in its own steps. The usual time saturates at half of full sunlight. */
const [USUAL_TIME, SHORTEST_TIME] = [69, 31]
const COUNTS_PER_LUX = 1.2
const SATURATED = 0xffff
const MOST_LUX = luxOf(SATURATED, SHORTEST_TIME)

export const bh1750 = defineDriver({
  name: 'bh1750',
  type: 'sensor',
  options: i2cOptions(0x23, 0x5c),
  minEvery: SECOND,
  claims: i2cClaims,
  wiring: ({ address }) => i2cWiring('VCC', addressLead('ADDR', address === 0x5c)),
  readings: () => ({
    illuminance: { quantity: 'illuminance', unit: 'lx', decimals: 0, range: [0, MOST_LUX] },
  }),
  simulate: () => ({ illuminance: { typical: 100, swing: 700, noise: 3 } }),
  open: (options, { board, clock }) =>
    openI2cSensor(board, options, async chip => async () => {
      for (const time of [USUAL_TIME, SHORTEST_TIME]) {
        const counts = await measure(chip, clock, time)
        if (counts < SATURATED) return { illuminance: luxOf(counts, time) }
      }
      throw badReading(texts.tooBright)
    }),
})

/** The time is set for each measurement, because the chip keeps it while the agent restarts. */
async function measure(chip: I2cDevice, clock: Clock, time: number): Promise<number> {
  for (const command of [POWER_ON, TIME_HIGH_BITS | (time >> 5), TIME_LOW_BITS | (time & 0x1f), MEASURE_ONCE])
    await chip.write(Buffer.of(command))
  await sleep(clock, MEASURE_MS)
  return (await chip.read(2)).readUInt16BE()
}

function luxOf(counts: number, time: number): number {
  return (counts / COUNTS_PER_LUX) * (USUAL_TIME / time)
}
