import { chmodSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { SimulatedBoard } from '../../../src/hardware/board/simulated-board.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { lockFolder } from '../../../src/base/store/lock.ts'
import { scratchFolder } from '../../support/storage.ts'
import { doctor } from './examine.ts'
import { damage, SHED, snapshot, startShed } from '../support.ts'

const LUX_METER = { write() {}, read: () => Buffer.of(0x02, 0x58) }
const HEADER = {
  'dev/i2c-1': '',
  'sys/class/gpio/export': '',
  'sys/class/gpio/gpiochip512/label': 'pinctrl-bcm2711',
  'sys/class/gpio/gpiochip512/base': '512',
  'sys/class/gpio/gpiochip512/ngpio': '58',
}
const BENCH = `
devices:
  light: { driver: bh1750, offset: 5 }
  door: { driver: gpio-input, gpio: 27, pull: up }
  pump: { driver: relay, gpio: 17, activeLow: true }
`

function piWith({ undervoltage = 0 } = {}) {
  const board = new SimulatedBoard()
  board.attachChip(1, 0x23, LUX_METER)
  board.files.set('/sys/class/hwmon/hwmon1/name', 'rpi_volt\n')
  board.files.set('/sys/class/hwmon/hwmon1/in0_lcrit_alarm', `${undervoltage}\n`)
  return board
}

t.test('a healthy machine passes, its sensors are really read, and nothing is moved or made', async t => {
  const [board, folder] = [piWith(), join(scratchFolder(), 'new')]
  const found = await doctor(BENCH, { board, folder, files: HEADER })
  t.strictSame(
    Object.keys(found),
    'profile permissions disk clock power buses supervision sensors alerts model mdns peers hub'.split(' '),
  )
  t.notMatch(JSON.stringify(found), /failed:/)
  t.equal(found.sensors, 'ok: light: 505 lx\nok: door: on')
  t.match(found.buses, /ok: I²C bus 1.*\nok: GPIO 17, 27 on pinctrl-bcm2711/)
  t.match(found.power, /^ok/)
  t.strictSame(board.levels(17), [])
  t.notOk(existsSync(folder))
})

t.test('a missing, stuck or warming sensor is told apart, and hides no other', async t => {
  const board = piWith()
  board.attachSerial('/dev/serial0', {
    receive: (_, reply) => reply(Buffer.from('ff8601f40000000085', 'hex')),
  })
  board.attachChip(1, 0x5c, { write: () => new Promise(() => {}), read() {} })
  const devices = `
devices:
  probe: { driver: ds18b20 }
  stuck: { driver: bh1750, address: 0x5c, every: 1s }
  light: { driver: bh1750 }
  dark: { driver: bh1750, bus: 3 }
  air: { driver: mh-z19 }`
  const lines = (await doctor(devices, { board })).sensors.split('\n')
  t.match(lines, [
    /^failed: probe: .*w1-gpio/,
    /^failed: stuck: .*Check its wiring/,
    /^ok: light: 500 lx/,
    /^failed: dark: .*did not answer/,
    /^warning: air: .*warm/,
  ])
})

t.test("neither a sensor's driver nor a changed profile makes doctor move a pin", async t => {
  const rig = await startShed(t)
  await rig.stop()
  const board = piWith()
  const files = {
    'sonar.mjs': `export default { name: 'sonar', type: 'sensor', options: {},
      readings: () => ({ depth: { quantity: 'level', unit: 'm' } }), open: (_, { board }) => board.output(23, 1) }`,
  }
  const profile =
    'drivers: [./sonar.mjs]\ndevices: { tank: { driver: sonar }, door: { driver: gpio-input, gpio: 17 } }'
  const { sensors } = await doctor(profile, { board, files, folder: rig.folder })
  t.match(sensors, /^skipped: tank: .*never does.*\nskipped: door: .*never does/)
  t.strictSame(board.levels(23), [])
})

t.test('beside a running agent, doctor touches no sensor and shows what the agent read', async t => {
  const rig = await startShed(t)
  t.teardown(lockFolder(rig.folder))
  rig.unplug('light')
  await rig.advance('5m 30s')
  await rig.runtime.records.store.flush()
  const board = new SimulatedBoard()
  board.attachChip(1, 0x23, { write: () => t.fail('written'), read: () => t.fail('read') })
  board.input = () => t.fail('claimed')
  const profile = `${SHED}  door: { driver: gpio-input, gpio: 27 }`
  const at = ms => doctor(profile, { board, folder: rig.folder, clock: new SimulatedClock(ms) })
  t.match((await at(rig.clock.now())).sensors.split('\n'), [
    /^ok: fridge: 4.5 °C \(simulated\), read by the running agent 3\ds ago$/,
    /^failed: light: The sensor is unplugged/,
    /^warning: door: the running agent has no such channel/,
  ])
  t.match((await at(rig.clock.now() + 600_000)).sensors, /^warning: fridge: .*no fresh value/)
})

t.test('each bus that is missing says what to enable', async t => {
  const root = scratchFolder()
  const port = join(root, 'dev/ttyUSB0')
  const profile = `
devices:
  pump: { driver: relay, gpio: 17 }
  lamp: { driver: pwm, gpio: 18 }
  meter: { driver: pms5003, port: "${port}" }`
  t.match((await doctor(profile)).buses.split('\n'), [
    /^failed: .*dtoverlay=pwm,pin=18/,
    /^failed: There is no .*ttyUSB0. Plug in/,
    /^failed: No GPIO chip.*--simulate/,
  ])
  for (const folder of ['sys/class/pwm/pwmchip0', 'fe20c000.pwm'])
    mkdirSync(join(root, folder), { recursive: true })
  symlinkSync(join(root, 'fe20c000.pwm'), join(root, 'sys/class/pwm/pwmchip0/device'))
  const files = { ...HEADER, 'dev/ttyUSB0': '', 'sys/class/pwm/pwmchip0/export': '' }
  t.match((await doctor(profile, { root, files })).buses, /^ok: .*\nok: .*\nok: [^\n]*$/)
  t.match((await doctor(`${profile}\nboard: { chip: other }`, { root })).buses, /failed: .*Set board.chip/)
})

t.test('an invalid profile gives every problem, and the machine is still examined', async t => {
  const found = await doctor('devices: { a: { driver: rely }, b: { driver: relay } }', {
    board: piWith({ undervoltage: 1 }),
  })
  t.match(found.profile, /^failed: .*relay.*\nfailed: .*gpio/)
  t.match(found, { power: /^failed: .*official supply/, sensors: /^skipped/, mdns: /^skipped/ })
})

t.test('a Pi whose kernel cannot see under-voltage is told so, and another machine is not', async t => {
  const board = new SimulatedBoard()
  t.match((await doctor(SHED, { board })).power, /^skipped/)
  board.files.set('/sys/firmware/devicetree/base/model', 'Raspberry Pi 4 Model B Rev 1.4\0')
  t.match((await doctor(SHED, { board })).power, /^warning: .*Debian's is built without.*Raspberry Pi OS/)
})

t.test('a clock that is unset warns, and one behind the log fails', async t => {
  const clock = new SimulatedClock()
  clock.setWall(clock.now(), { synchronised: false })
  t.match((await doctor(SHED, { clock })).clock, /^warning: .*2027-01-04 12:00 \(Europe\/Moscow\).*set-ntp/)
  const { folder } = await startShed(t, { start: '2027-06-01T00:00:00Z' })
  t.match((await doctor(SHED, { folder })).clock, /^failed: .*records from 2027-06-01 03:00/)
})

t.test('the disk check finds little space, damage and leftovers, and mends nothing', async t => {
  const rig = await startShed(t)
  await rig.stop()
  const { folder } = rig
  t.match((await doctor(SHED, { folder })).disk, /^ok: 8.0 GB.*\nok: .*written.*\nok: .*integrity check.$/)
  t.match((await doctor(SHED, { folder, free: 3e8 })).disk, /^warning: Only 300 MB/)

  damage(folder)
  for (const name of ['hercules.db.damaged-1', 'identity.json', 'owner.key'])
    writeFileSync(join(folder, name), 'junk')
  mkdirSync(join(folder, 'restoring'))
  chmodSync(folder, 0o755)
  chmodSync(join(folder, 'owner.key'), 0o644)
  const before = snapshot(folder)
  const { disk, permissions } = await doctor(SHED, { folder, free: 1e6 })
  t.match(disk.split('\n'), [
    /^failed: Only 1 MB/,
    /^ok/,
    /^failed: .*hercules.db is damaged.*Restore a backup/,
    /^failed: .*identity.json is damaged/,
    /^failed: .*owner.key is damaged or easy to guess/,
    /^warning: A damaged database is kept/,
    /^warning: A restore was interrupted/,
  ])
  t.match(permissions, /^warning: .*chmod 600 .*owner.key/)
  t.strictSame(snapshot(folder), before)
})
