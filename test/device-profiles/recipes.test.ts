import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { loadAgentProfile } from '../../src/commands/load-profile.ts'
import { startRig } from '../support/rig.ts'
import { scratchFolder } from '../support/storage.ts'

const inRepo = path => new URL(`../../${path}`, import.meta.url)
const names = readdirSync(inRepo('device-profiles')).map(file => file.replace('.yaml', ''))
const loaded = await Promise.all(names.map(async name => ({ name, ...(await loadAgentProfile(name, {})) })))
const WIRED = loaded.filter(({ profile }) => profile.sensors.length + profile.outputs.length > 0)

/** The 40-pin header, from position 1. */
const HEADER =
  '3.3V 5V 2 5V 3 G 4 14 G 15 17 18 27 G 22 23 3.3V 24 10 G 9 25 11 8 G 7 0 1 5 G 6 12 13 G 19 16 26 20 G 21'
    .split(' ')
    .map(pin => ({ G: 'Ground', '5V': '5 V', '3.3V': '3.3 V' })[pin] ?? `GPIO${pin}`)

function pinsOf({ options }) {
  if (options.bus === 1) return [2, 3]
  return options.port === '/dev/serial0' ? [14, 15] : [options.gpio]
}

function wiringIn(recipe) {
  const [, section] = /^## Wiring\n([^]*?)^## /m.exec(recipe)
  const rows = section.match(/^\|.*/gm).slice(2)
  return rows.map(row => {
    const [, part, lead, pin, position, device] = row.split('|').map(cell => cell.trim().replaceAll('`', ''))
    return { part, lead, pin, position, device }
  })
}

/** A supply's row names no device, only its part: "Relays" feeds the "Pump relay". */
function suppliesOf(id, wires) {
  const own = wires.find(({ device }) => device === id).part.toLowerCase()
  const feeds = part => own.includes(part.toLowerCase().split(/[ ,]/)[0].replace(/s$/, ''))
  return wires.filter(({ part, device }) => !device && feeds(part)).map(({ lead, pin }) => `${lead} ${pin}`)
}

/** These choose an I²C address or mode, and the tables leave them out. */
const STRAPS = ['ADDR', 'ADR', 'SDO', 'CSB']

for (const { name, profile } of WIRED) {
  const recipe = readFileSync(inRepo(`docs/recipes/${name}.md`), 'utf8')

  t.test(`the wiring table of ${name} has its pins, at their places on the header`, async t => {
    const wires = wiringIn(recipe)
    const needed = [...profile.sensors, ...profile.outputs].flatMap(device =>
      pinsOf(device).map(gpio => `${device.id} GPIO${gpio}`),
    )
    const drawn = wires
      .filter(({ pin }) => pin.startsWith('GPIO'))
      .map(({ device, pin }) => `${device} ${pin}`)
    t.strictSame(drawn.sort(), needed.sort())
    t.strictSame(
      wires.map(({ pin }) => pin),
      wires.map(({ position }) => HEADER[position - 1]),
    )
  })

  t.test(`the wiring screen of ${name} has the recipe's supplies, resistors and crossed wires`, async t => {
    const rig = await startRig(t, name)
    const { devices } = await rig.get('/api/wiring')
    for (const { id, leads } of devices) {
      const supplies = leads
        .filter(({ name, to }) => ['3v3', '5v', 'ground'].includes(to) && !STRAPS.includes(name))
        .map(({ name, pin }) => `${name} ${HEADER[pin - 1]}`)
      t.strictSame(supplies, suppliesOf(id, wiringIn(recipe)), `the supplies of ${id}`)
      const output = profile.outputs.find(it => it.id === id)
      const hasContacts = leads.some(({ to }) => to === 'load')
      t.equal(hasContacts, output?.driver === 'relay' && output.kind !== 'alarm', `the contacts of ${id}`)
    }
    for (const { lead, position, device } of wiringIn(recipe).filter(({ pin }) => pin.startsWith('GPIO'))) {
      const shown = devices.find(({ id }) => id === device).leads.find(({ pin }) => pin === Number(position))
      const [, size, rail] = /([\d.]+) kΩ to (.*)/.exec(lead) ?? []
      const resistor = size && { ohms: Number(size) * 1000, to: { '3.3 V': '3v3', ground: 'ground' }[rail] }
      t.strictSame(
        [shown.name, shown.resistor, shown.levelShifter === true],
        [lead.split(',')[0], resistor, lead.includes('shifter')],
        `${device} at pin ${position}`,
      )
    }
  })

  t.test(`the boot lines of ${name} hold each output at its safe level`, async t => {
    const lines = profile.outputs.map(
      ({ safe, options }) => `gpio=${Number(options.gpio)}=op,${safe === options.activeLow ? 'dl' : 'dh'}`,
    )
    t.strictSame(recipe.match(/^gpio=.*/gm) ?? [], lines)
  })

  t.test(`the example that extends ${name} is valid`, async t => {
    const file = join(scratchFolder(), 'mine.yaml')
    writeFileSync(file, /```yaml\n([^]*?)```/.exec(recipe)[1])
    await t.resolves(loadAgentProfile(file, { NTFY_URL: 'http://127.0.0.1/topic' }))
  })
}
