import type { KernelFiles } from '../board/board.ts'
import { gpio } from '../../base/profile/fields.ts'
import { sleep } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { defineDriver, type Values } from '../driver.ts'
import { AIR_READINGS, SIMULATED_AIR } from './support/air.ts'
import { IIO, kernelDevices, readKernelNumber } from './support/kernel-devices.ts'
import { dataWiring } from './support/wiring.ts'
import { texts } from './texts.ts'
import { badReading } from './support/values.ts'

/** The part needs two seconds between measurements. */
const REST_MS = 2 * SECOND
/** The kernel times the bits in software, so failed checksums are routine. */
const ATTEMPTS = 3
/** The overlay puts the pin in the device's name, in hexadecimal: `dht11@11` or `11.dht11` for GPIO17. */
const KERNEL_NAME = /^(?:([\da-f]+)\.)?dht11(?:@([\da-f]+))?$/

export const dht22 = defineDriver({
  name: 'dht22',
  type: 'sensor',
  options: { gpio: gpio() },
  minEvery: 3 * SECOND,
  claims: ({ gpio }) => [{ type: 'gpio', gpio, option: 'gpio' }],
  wiring: ({ gpio }) => dataWiring('VCC', gpio, 10_000),
  readings: () => AIR_READINGS,
  simulate: () => SIMULATED_AIR,
  async open({ gpio }, { board: { files }, clock, countRetry }) {
    let restedAt = -Infinity
    return {
      async read() {
        const folder = await findSensor(files, gpio)
        for (let attempt = 1; ; attempt++) {
          if (clock.monotonic() < restedAt) await sleep(clock, restedAt - clock.monotonic())
          try {
            return await measure(files, folder, gpio)
          } catch (error) {
            if (attempt === ATTEMPTS) throw error
            countRetry()
          } finally {
            restedAt = clock.monotonic() + REST_MS
          }
        }
      },
    }
  },
})

async function findSensor(files: KernelFiles, gpio: number): Promise<string> {
  const sensors = (await kernelDevices(files, IIO)).flatMap(({ folder, name }) => {
    const match = KERNEL_NAME.exec(name)
    return match ? [{ folder, pin: parseInt(match[1] ?? match[2] ?? '0', 16) }] : []
  })
  // Older overlays leave the pin out of the name, and allow only one sensor.
  const sensor = sensors.find(({ pin }) => pin === gpio || (pin === 0 && sensors.length === 1))
  if (sensor) return sensor.folder
  throw new HerculesError('SENSOR_MISSING', texts.noDht({ gpio }))
}

/** The kernel measures once for both files. */
async function measure(files: KernelFiles, folder: string, gpio: number): Promise<Values> {
  const advice = texts.checkDht({ gpio })
  const temperature = (await readKernelNumber(files, `${folder}/in_temp_input`, advice)) / 1000
  const humidity = (await readKernelNumber(files, `${folder}/in_humidityrelative_input`, advice)) / 1000
  // All zeros pass the checksum, and so do some frames that slipped by a bit.
  if ((temperature === 0 && humidity === 0) || humidity > 100)
    throw badReading(texts.dhtImpossible({ advice }))
  return { temperature, humidity }
}
