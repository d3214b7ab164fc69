import type { Board, I2cDevice } from '../board/board.ts'
import { integer, optional, readNumber, scalar } from '../../base/profile/fields.ts'
import { type Clock, sleep, within } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import { defineDriver } from '../driver.ts'
import { i2cOptions, openI2cSensor, placeOf } from './support/i2c.ts'
import { i2cWiring } from './support/wiring.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './texts.ts'
import { badReading } from './support/values.ts'

const REGISTER = { result: 0, config: 1 }
/** In volts, in the order of the chip's gain codes. */
const FULL_SCALES = [6.144, 4.096, 2.048, 1.024, 0.512, 0.256]
/** Writing this bit starts a conversion. When read, it says that the conversion is done. */
const START_OR_DONE = 0x8000
const AGAINST_GROUND = 0x4000
/** Single shot, 128 samples a second, comparator off. */
const ONE_CONVERSION = 0x0183
/** Where ADDR goes for each address, from 0x48. */
const ADDRESS_PIN = ['ground', '3v3', 'sda', 'scl'] as const
const CONVERSION_MS = 10
const POLLS = 3
const LONGEST_TURN_MS = SECOND
const [LOWEST_COUNT, HIGHEST_COUNT] = [-0x8000, 0x7fff]

const fullScale = scalar('a voltage', text => {
  const volts = readNumber(text.replace(',', '.').replace(/^±|\s*v$/gi, ''))
  if (FULL_SCALES.includes(volts)) return volts
  const message = texts.badScale({ text: text.slice(0, 60), choices: FULL_SCALES.join(', ') })
  throw new HerculesError('BAD_CHOICE', message)
})

export const ads1115 = defineDriver({
  name: 'ads1115',
  type: 'sensor',
  options: {
    ...i2cOptions(0x48, 0x49, 0x4a, 0x4b),
    input: optional(integer({ min: 0, max: 3 }), 0),
    fullScale: optional(fullScale, 4.096),
  },
  claims: ({ bus, address, input }) => [{ type: 'i2c', bus, address, part: texts.input({ input }) }],
  wiring: ({ address, input }) => ({
    ...i2cWiring(
      'VDD',
      { name: 'ADDR', to: ADDRESS_PIN[address - 0x48] ?? 'ground' },
      { name: `A${input}`, to: 'signal' },
    ),
    notes: ['analogue'],
  }),
  readings: ({ fullScale }) => ({
    voltage: { quantity: 'voltage', unit: 'V', decimals: 3, range: [-fullScale, fullScale] },
  }),
  simulate: ({ fullScale }) => ({ voltage: { typical: fullScale * 0.4, noise: fullScale / 2000 } }),
  open: (options, { board, clock }) =>
    openI2cSensor(board, options, async chip => async () => {
      const { input, fullScale } = options
      const place = placeOf(options)
      const gain = FULL_SCALES.indexOf(fullScale)
      const config = START_OR_DONE | AGAINST_GROUND | (input << 12) | (gain << 9) | ONE_CONVERSION
      // The wait is bounded, so that one stuck transfer does not hold up the chip's other inputs for ever.
      const stuck = texts.adsStuck({ place })
      const count = await queueOf(board, `${options.bus}/${options.address}`).run(() =>
        within(clock, LONGEST_TURN_MS, convert(chip, clock, config, place), stuck),
      )
      if (count === LOWEST_COUNT || count === HIGHEST_COUNT)
        throw badReading(texts.beyondScale({ input, place, volts: fullScale }))
      return { voltage: (count * fullScale) / 0x8000 }
    }),
})

async function convert(chip: I2cDevice, clock: Clock, config: number, place: Text): Promise<number> {
  await chip.writeRegisters(REGISTER.config, Buffer.of(config >> 8, config & 0xff))
  for (let poll = 0; poll < POLLS; poll++) {
    await sleep(clock, CONVERSION_MS)
    // The whole word must match: after a reset, or another program's write, the result is not this input's.
    if ((await chip.readRegisters(REGISTER.config, 2)).readUInt16BE() === config) {
      return (await chip.readRegisters(REGISTER.result, 2)).readInt16BE()
    }
  }
  throw badReading(texts.notConverted({ place }))
}

const queues = new WeakMap<Board, Map<string, SerialQueue>>()

/** A chip's four inputs share one converter, so the devices on it take turns. */
function queueOf(board: Board, chip: string): SerialQueue {
  const chips = queues.get(board) ?? new Map<string, SerialQueue>()
  const queue = chips.get(chip) ?? new SerialQueue()
  queues.set(board, chips.set(chip, queue))
  return queue
}
