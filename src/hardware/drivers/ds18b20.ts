import type { KernelFiles } from '../board/board.ts'
import { gpio, optional, scalar } from '../../base/profile/fields.ts'
import { SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { defineDriver } from '../driver.ts'
import { dataWiring } from './support/wiring.ts'
import { texts } from './texts.ts'
import { badReading } from './support/values.ts'

const DEVICES = '/sys/bus/w1/devices'
const PROBE_ID = /^28-[\da-f]{12}$/
/** The first line of `w1_slave`. The second is never used: after a failed read it repeats an old value. */
const GOOD_SCRATCHPAD = /^((?:[\da-f]{2} ){9}): crc=[\da-f]{2} YES/
const POWER_ON_CELSIUS = 85
const [COLDEST, HOTTEST] = [-55, 125]

const probeId = scalar("a probe's id", text => {
  const id = text.toLowerCase()
  if (PROBE_ID.test(id)) return id
  throw new HerculesError('BAD_VALUE', texts.notProbeId({ text: text.slice(0, 60), folder: DEVICES }))
})

export const ds18b20 = defineDriver({
  name: 'ds18b20',
  type: 'sensor',
  options: { id: optional(probeId), gpio: optional(gpio(), 4) },
  minEvery: SECOND,
  claims: ({ id, gpio }) => [
    { type: 'gpio', gpio, option: 'gpio', shared: '1-Wire' },
    { type: 'exclusive', name: texts.probe({ id }), option: 'id' },
  ],
  wiring: ({ gpio }) => ({ ...dataWiring('VDD', gpio, 4700), notes: ['oneResistor'] }),
  readings: () => ({ temperature: { quantity: 'temperature', unit: '°C', range: [COLDEST, HOTTEST] } }),
  simulate: () => ({ temperature: { typical: 19, swing: 1.5, noise: 0.06 } }),
  open: async ({ id, gpio }, { board: { files } }) => ({
    async read() {
      const probe = await findProbe(files, id, gpio)
      // A probe that vanishes between the listing and the read is treated as a garbled answer.
      const text = await files.read(`${DEVICES}/${probe}/w1_slave`).catch(() => '')
      return { temperature: celsiusOf(text, probe) }
    },
  }),
})

async function findProbe(files: KernelFiles, id: string | undefined, gpio: number): Promise<string> {
  const entries = await files.list(DEVICES)
  if (entries.length === 0) throw new HerculesError('BUS_MISSING', texts.noOneWire({ gpio }))
  const probes = entries.filter(entry => PROBE_ID.test(entry))
  const [probe, another] = id ? probes.filter(found => found === id) : probes
  if (another) throw new HerculesError('SENSOR_AMBIGUOUS', texts.severalProbes({ probes: probes.join(', ') }))
  if (probe) return probe
  throw new HerculesError('SENSOR_MISSING', texts.noProbe({ id, others: probes.join(', '), gpio }))
}

function celsiusOf(text: string, probe: string): number {
  const hex = GOOD_SCRATCHPAD.exec(text)?.[1]
  if (!hex) throw badReading(texts.probeGarbled({ probe }))
  const scratchpad = Buffer.from(hex.replaceAll(' ', ''), 'hex')
  // All zeros pass the checksum, and would read as 0 °C.
  if (scratchpad.every(byte => byte === 0)) throw badReading(texts.probeZeros({ probe }))
  const celsius = scratchpad.readInt16LE(0) / 16
  // 85 °C is also the power-on value, but a real measurement of it leaves 0x10 in this byte.
  if (celsius === POWER_ON_CELSIUS && scratchpad[6] === 0x0c)
    throw badReading(texts.probeRestarted({ probe }))
  if (celsius < COLDEST || celsius > HOTTEST) throw badReading(texts.probeStarved({ probe }))
  return celsius
}
