import type { I2cDevice } from '../board/board.ts'
import { flag, optional } from '../../base/profile/fields.ts'
import { type Clock, sleep } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { defineDriver, type Values } from '../driver.ts'
import { AIR_READINGS, CO2_READING, SIMULATED_AIR, SIMULATED_CO2 } from './support/air.ts'
import { i2cClaims, i2cOptions, openI2cSensor, placeOf } from './support/i2c.ts'
import { celsius, readWords, share, withChecksum } from './support/sensirion.ts'
import { i2cWiring } from './support/wiring.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './texts.ts'
import { badReading } from './support/values.ts'

const COMMAND = { start: 0x21b1, stop: 0x3f86, selfCalibration: 0x2416, ready: 0xe4b8, read: 0xec05 }
const READY_BITS = 0x07ff
const [COMMAND_MS, STOP_MS, POLL_MS] = [2, 500, 250]
const PERIOD_MS = 5 * SECOND
const LONGEST_WAIT_MS = PERIOD_MS + SECOND

export const scd4x = defineDriver({
  name: 'scd4x',
  type: 'sensor',
  options: { ...i2cOptions(0x62), selfCalibration: optional(flag()) },
  minEvery: PERIOD_MS,
  claims: i2cClaims,
  wiring: () => i2cWiring('VDD'),
  readings: () => ({ co2: CO2_READING, ...AIR_READINGS }),
  simulate: () => ({ co2: SIMULATED_CO2, ...SIMULATED_AIR }),
  open: (options, { board, clock }) =>
    openI2cSensor(board, options, async chip => {
      // The chip may still be measuring for an earlier run, and takes no settings until it stops.
      await send(chip, clock, COMMAND.stop)
      await sleep(clock, STOP_MS)
      if (options.selfCalibration !== undefined) {
        await send(chip, clock, COMMAND.selfCalibration, withChecksum(options.selfCalibration ? 1 : 0))
      }
      await send(chip, clock, COMMAND.start)
      return () => nextMeasurement(chip, clock, placeOf(options))
    }),
})

async function nextMeasurement(chip: I2cDevice, clock: Clock, place: Text): Promise<Values> {
  const ask = async (command: number, words: number): Promise<number[]> => {
    await send(chip, clock, command)
    return readWords(chip, words, place)
  }
  for (let waited = 0; waited <= LONGEST_WAIT_MS; waited += POLL_MS) {
    const [status = 0] = await ask(COMMAND.ready, 1)
    if (status & READY_BITS) {
      const [co2 = NaN, heat = NaN, damp = NaN] = await ask(COMMAND.read, 3)
      return { co2, temperature: celsius(heat), humidity: 100 * share(damp) }
    }
    await sleep(clock, POLL_MS)
  }
  throw badReading(texts.scdStopped({ place }))
}

async function send(chip: I2cDevice, clock: Clock, command: number, argument: number[] = []): Promise<void> {
  await chip.write(Buffer.of(command >> 8, command & 0xff, ...argument))
  await sleep(clock, COMMAND_MS)
}
