import type { KernelFiles } from '../board/board.ts'
import { gpio, optional, scalar } from '../../base/profile/fields.ts'
import { SECOND } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { defineDriver } from '../driver.ts'
import { dataWiring } from './support/wiring.ts'

const DEVICES = '/sys/bus/w1/devices'
const PROBE_ID = /^28-[\da-f]{12}$/
/** The first line of `w1_slave`. The second is never used: after a failed read it repeats an old value. */
const GOOD_SCRATCHPAD = /^((?:[\da-f]{2} ){9}): crc=[\da-f]{2} YES/
const POWER_ON_CELSIUS = 85
const [COLDEST, HOTTEST] = [-55, 125]

const probeId = scalar("a probe's id", text => {
  const id = text.toLowerCase()
  if (PROBE_ID.test(id)) return id
  throw new HerculesError(
    'BAD_VALUE',
    `"${text.slice(0, 60)}" is not a probe's id. Write one like 28-0316a2797cff; "ls ${DEVICES}" lists them.`,
  )
})

export const ds18b20 = defineDriver({
  name: 'ds18b20',
  type: 'sensor',
  options: { id: optional(probeId), gpio: optional(gpio(), 4) },
  minEvery: SECOND,
  claims: ({ id, gpio }) => [
    { type: 'gpio', gpio, option: 'gpio', shared: '1-Wire' },
    { type: 'exclusive', name: id ? `probe ${id}` : 'the only DS18B20 probe', option: 'id' },
  ],
  wiring: ({ gpio }) => ({ ...dataWiring('VDD', gpio, 4700), notes: ['oneResistor'] }),
  readings: () => ({ temperature: { quantity: 'temperature', unit: '°C', range: [COLDEST, HOTTEST] } }),
  simulate: () => ({ temperature: { typical: 19, swing: 1.5, noise: 0.06 } }),
  open: async ({ id, gpio }, { board: { files } }) => ({
    async read() {
      const probe = await findProbe(files, id, gpio)
      // A probe that leaves between the listing and the read is one more garbled answer.
      const text = await files.read(`${DEVICES}/${probe}/w1_slave`).catch(() => '')
      return { temperature: celsiusOf(text, probe) }
    },
  }),
})

async function findProbe(files: KernelFiles, id: string | undefined, gpio: number): Promise<string> {
  const entries = await files.list(DEVICES)
  if (entries.length === 0) {
    throw new HerculesError(
      'BUS_MISSING',
      `There is no 1-Wire bus. Add dtoverlay=w1-gpio,gpiopin=${gpio} to config.txt and reboot.`,
    )
  }
  const probes = entries.filter(entry => PROBE_ID.test(entry))
  const [probe, another] = id ? probes.filter(found => found === id) : probes
  if (another) {
    const message = `There are several probes: ${probes.join(', ')}. Write the id of this one in the profile.`
    throw new HerculesError('SENSOR_AMBIGUOUS', message)
  }
  if (probe) return probe
  const others = probes.length > 0 ? ` Found: ${probes.join(', ')}.` : ''
  throw new HerculesError(
    'SENSOR_MISSING',
    `${id ? `Probe ${id} is not` : 'No DS18B20 probe is'} on the 1-Wire bus.${others} ` +
      `Check the data wire on GPIO${gpio} and its 4.7 kΩ resistor to 3.3 V.`,
  )
}

function celsiusOf(text: string, probe: string): number {
  const fault = (what: string): Error => new HerculesError('BAD_READING', `Probe ${probe} ${what}`)
  const hex = GOOD_SCRATCHPAD.exec(text)?.[1]
  if (!hex)
    throw fault('gave a garbled answer. Check its wires and the 4.7 kΩ resistor, or shorten the cable.')
  const scratchpad = Buffer.from(hex.replaceAll(' ', ''), 'hex')
  // All zeros pass the checksum, and would read as 0 °C.
  if (scratchpad.every(byte => byte === 0)) {
    throw fault('answered with zeros. Check for a broken or shorted data wire, and the 4.7 kΩ resistor.')
  }
  const celsius = scratchpad.readInt16LE(0) / 16
  // A measured 85 °C leaves 0x10 in this byte.
  if (celsius === POWER_ON_CELSIUS && scratchpad[6] === 0x0c) {
    throw fault('restarted and gave its power-on value, not a temperature. Check its 3.3 V wire.')
  }
  if (celsius < COLDEST || celsius > HOTTEST) {
    throw fault('could not finish measuring, which is a sign of too little power. Check its 3.3 V wire.')
  }
  return celsius
}
