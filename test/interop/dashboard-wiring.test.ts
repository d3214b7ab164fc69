/** The wiring screen is enough to wire from. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { startAgent } from '../support/mesh.ts'
import { scratchFolder } from '../support/storage.ts'
import { flawsOf, sharedBrowser, shows, visit } from './dashboard/browser.ts'

function ownDriver(name: string, keys = '') {
  const file = join(scratchFolder(), `${name}.mjs`)
  const source = `export default ({ option }) => ({
    name: '${name}', type: 'sensor', options: { echo: option.gpio() },
    claims: ({ echo }) => [{ type: 'gpio', gpio: echo, option: 'echo' }],
    readings: () => ({ depth: { quantity: 'other', unit: 'cm' } }),
    open() {}, ${keys}
  })`
  writeFileSync(file, source)
  return file
}

const DECLARED = `wiring: ({ echo }) => ({
  leads: [{ name: 'ECHO', to: echo, resistor: { ohms: 470, to: 'ground' } }], notes: ['Keep it <b>dry</b>.'] })`

const WORKSHOP = `
drivers: [${ownDriver('bare')}, ${ownDriver('declared', DECLARED)}]
devices:
  meter: { driver: pzem-004t }
  co2: { driver: mh-z19, port: /dev/ttyUSB0 }
  fridge: { driver: ds18b20, names: [vaccines, вакцины] }
  soil: { driver: ads1115, address: 0x4a, input: 2 }
  door: { driver: gpio-input, gpio: 27, pull: up }
  pump: { driver: relay, gpio: 17, activeLow: true, maxOn: 1m }
  router: { driver: relay, gpio: 25, activeLow: true, safe: on }
  tank: { driver: bare, echo: 5 }
  well: { driver: declared, echo: 6 }
`

const open = await sharedBrowser(t)
const agent = await startAgent(t, 'workshop', WORKSHOP)

const partOn = (page, id: string) => page.locator('main li', { has: page.getByText(new RegExp(`^${id} ·`)) })

async function wiresOf(page, id: string) {
  const rows = await partOn(page, id).locator('tbody tr').allInnerTexts()
  return rows.map(row =>
    row
      .trim()
      .replaceAll('\u00a0', ' ')
      .replace(/\t+/, ' → ')
      .replace(/\s*\n\s*/g, '; '),
  )
}

t.test('each part shows its own pins, supply, ground and resistors', async t => {
  const { page } = await open(t, agent)
  await visit(page, 'wiring', 'On the part')
  const expected = {
    meter: [
      '5V → Pin 4 (5 V)',
      'GND → Pin 9 (Ground)',
      'RX → Pin 8 (GPIO 14, the Pi’s TX); Through a level shifter',
      'TX → Pin 10 (GPIO 15, the Pi’s RX); Through a level shifter',
    ],
    co2: ['Vin → 5 V', 'GND → Ground', 'RX → TX of the adapter or port', 'TX → RX of the adapter or port'],
    fridge: [
      'VDD → Pin 1 (3.3 V)',
      'GND → Pin 6 (Ground)',
      'Data → Pin 7 (GPIO 4); And a 4.7 kΩ resistor to 3.3 V',
    ],
    soil: [
      'VDD → Pin 1 (3.3 V)',
      'GND → Pin 6 (Ground)',
      'SDA → Pin 3 (GPIO 2, SDA)',
      'SCL → Pin 5 (GPIO 3, SCL)',
      'ADDR → Pin 3 (GPIO 2, SDA)',
      'A2 → The probe’s output',
    ],
    door: ['One end → Pin 13 (GPIO 27)', 'Other end → Pin 14 (Ground)'],
    pump: [
      'VCC → Pin 4 (5 V)',
      'GND → Pin 9 (Ground)',
      'IN → Pin 11 (GPIO 17); And a 10 kΩ resistor to 3.3 V',
      'COM, NO → In series with the load',
    ],
    router: [
      'VCC → Pin 4 (5 V)',
      'GND → Pin 20 (Ground)',
      'IN → Pin 22 (GPIO 25); And a 10 kΩ resistor to ground',
      'COM, NC → In series with the load',
    ],
    tank: ['echo → Pin 29 (GPIO 5)'],
    well: ['ECHO → Pin 31 (GPIO 6); And a 470 Ω resistor to ground'],
  }
  for (const [id, wires] of Object.entries(expected)) t.strictSame(await wiresOf(page, id), wires, id)

  await shows(t, partOn(page, 'meter'), /wires cross.*would damage the Pi.*mains voltage/)
  await shows(t, partOn(page, 'pump'), 'pulls in when IN is low')
  await shows(t, partOn(page, 'router'), 'pulls in when IN is high')
  await shows(t, partOn(page, 'tank'), 'see the part’s data sheet')
  await shows(t, partOn(page, 'well'), 'Keep it <b>dry</b>.')
  t.same(await flawsOf(page), [])
})

t.test('and in Russian', async t => {
  const { page } = await open(t, agent, { locale: 'ru-RU' })
  await visit(page, 'wiring', 'крест-накрест')
  await shows(t, partOn(page, 'fridge').getByRole('heading'), 'Вакцины')
  t.equal((await wiresOf(page, 'fridge'))[2], 'Data → Контакт 7 (GPIO 4); И резистор 4,7 кОм на 3,3 В')
  t.same(await flawsOf(page), [])
})
