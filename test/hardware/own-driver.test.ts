import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import t from 'tap'
import { importDriver } from '../../src/hardware/own-driver.ts'
import { loadAgentProfile } from '../../src/commands/load-profile.ts'
import { packagePath } from '../../src/base/package.ts'
import { Rig } from '../support/rig.ts'
import { scratchFolder } from '../support/storage.ts'

const guide = readFileSync(packagePath('docs/guides/write-a-driver.md'), 'utf8')
const [PROFILE, SENSOR, OUTPUT] = [...guide.matchAll(/```\w+\n(.*?)```/gs)].map(([, text]) => text)

const IMPORT = "import { defineDriver, option } from 'hercules-edge'"
const HANDED = '({ defineDriver, option }) =>'
const importing = file => `${IMPORT}\n${file.replace(HANDED, '')}`
const FORMS = {
  'as on the page': [SENSOR, OUTPUT],
  'importing the package': [SENSOR, OUTPUT].map(importing),
}

function install(folder, [sensor, output]) {
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(packagePath(''), join(folder, 'node_modules/hercules-edge'))
  writeFileSync(join(folder, 'tmp102.mjs'), sensor)
  writeFileSync(join(folder, 'two-pole.mjs'), output)
}

async function start(t, files, options?) {
  const rig = new Rig(PROFILE, options)
  install(dirname(rig.profileFile), files)
  await rig.start()
  t.teardown(() => rig.stop())
  return rig
}

const poles = ({ board }) => [board.levels(5).at(-1), board.levels(6).at(-1)]

for (const [form, files] of Object.entries(FORMS)) {
  t.test(`the examples, ${form}, run simulated`, async t => {
    const rig = await start(t, files)
    const { cellar } = (await rig.get('/api/devices')).channels
    t.ok(cellar.value >= 6.5 && cellar.value <= 9.5, `${cellar.value} is near the driver's typical value`)
    t.strictSame(poles(rig), [0, 0])
    await rig.say('turn on the heater')
    t.strictSame(poles(rig), [1, 1])
  })

  t.test(`the examples, ${form}, run wired and under the guard`, async t => {
    const chip = { write() {}, read: () => Buffer.of(0xff, 0xc0) }
    const rig = await start(t, files, { wire: board => board.attachChip(1, 0x49, chip) })
    t.match((await rig.get('/api/devices')).channels.cellar, { status: 'ok', value: -0.25, unit: '°C' })
    t.strictSame(poles(rig), [1, 1])
    await rig.advance('10m 1s')
    t.strictSame(poles(rig), [0, 0])
    rig.board.detachChip(1, 0x49)
    await rig.advance('2m')
    t.match((await rig.get('/api/devices')).channels.cellar, { status: 'failed', reason: /did not answer/ })
  })
}

t.test("a profile's mistakes with its own drivers are reported in their places", async t => {
  for (const [profile, sensor, message] of [
    [PROFILE.replace('0x49', '0x20'), SENSOR, /:3:\d+: devices.cellar.address: "0x20" does not fit/],
    [PROFILE.replace('neutral: 6', 'neutral: 2'), SENSOR, /devices.heater.neutral: GPIO2 belongs to I²C/],
    [
      PROFILE.replace('./tmp102', './absent'),
      SENSOR,
      /^[^\n]*:1:11: drivers: .\/absent.mjs cannot be loaded[^\n]*$/,
    ],
    [PROFILE, 'export default {', /tmp102.mjs cannot be loaded/],
    [PROFILE, 'export const tmp102 = {}', /default export is not a driver/],
    [PROFILE, SENSOR.replace("name: 'tmp102'", "name: 'relay'"), /already a driver "relay"/],
  ]) {
    const folder = scratchFolder()
    install(folder, [sensor, OUTPUT])
    writeFileSync(join(folder, 'profile.yaml'), profile)
    await t.rejects(loadAgentProfile(join(folder, 'profile.yaml'), {}), { code: 'INVALID_PROFILE', message })
  }
})

t.test("a driver's own mistakes are named", async t => {
  const load = text => {
    const file = join(scratchFolder(), 'my.mjs')
    writeFileSync(file, text)
    return importDriver(file)
  }
  const driver = keys =>
    load(`export default { name: 'my', type: 'sensor', options: {}, open: async () => ({}),
      readings: () => ({ depth: { quantity: 'level', unit: 'm' } }), ${keys} }`)
  const use = async keys => {
    const made = await driver(keys)
    made.readings({})
    made.claims?.({})
    made.simulate?.({})
    await (await made.open({}, { board: { simulated: false } })).read()
  }
  await t.rejects(load(importing(OUTPUT)), {
    message: /cannot find hercules-edge.*export default \(\{ defineDriver/,
  })
  for (const [keys, message] of Object.entries({
    "type: 'input'": /check type\./,
    "options: { pin: 17 }, every: '5s'": /check options.pin, every\./,
    "readings: () => ({ depth: { quantity: 'depth' } })": /readings\(\).*check depth.quantity, depth.unit\./,
    "readings() { throw new Error('oops') }": /In the driver "my", readings\(\) failed \(oops\)/,
    'claims: () => [17]': /claims\(\) gave a wrong answer/,
    'simulate: () => ({ depth: 3 })': /simulate\(\).*check depth\./,
    'open() {}': /open\(\) must return \{ read \}/,
    'open: () => ({ read() {} })': /read\(\) must return values by name, such as \{ depth: 1 \}/,
    'open: () => ({ read: () => 3 })': /read\(\) must return values by name/,
    "type: 'output'": /open\(\) must return \{ write, close \}/,
    "type: 'output', open: () => ({ async write() {}, close() {} })": /write\(\) must not be async/,
  })) {
    await t.rejects(use(keys), { message }, keys)
  }
})

const PLUG_PROFILE = 'drivers: [./plug.mjs]\ndevices: { heater: { driver: plug } }'

/** An agent with an output driver that has these keys. It can leave notes in `calls`. */
async function withPlug(keys) {
  const rig = new Rig(PLUG_PROFILE)
  const file = join(dirname(rig.profileFile), 'plug.mjs')
  // The agent imports a driver under an address of its own, so the record of calls is in a module that both share.
  const record = join(dirname(file), 'calls.mjs')
  writeFileSync(record, 'export const calls = []')
  writeFileSync(
    file,
    `import { calls } from './calls.mjs'\nexport default { name: 'plug', type: 'output', options: {}, ${keys} }`,
  )
  await rig.start()
  return { rig, calls: (await import(pathToFileURL(record).href)).calls }
}

t.test('a simulation never opens an output driver that may reach beyond the board', async t => {
  const { rig, calls } = await withPlug(
    `claims: () => [{ type: 'gpio', gpio: 5, option: 'driver' }],
    open() { calls.push('open'); return { write() {}, close() {} } }`,
  )
  t.teardown(() => rig.stop())
  await rig.say('turn on the heater')
  t.match((await rig.get('/api/devices')).outputs.heater, { on: true })
  t.strictSame([calls, rig.board.levels(5)], [[], [0, 1]])
})

for (const ending of ['reject', 'resolve']) {
  t.test(`a write that returns a promise which will ${ending} is a failure, and is undone`, async t => {
    const { rig, calls } = await withPlug(
      `boardOnly: true, open: () => ({
        write(level) { calls.push(level); if (level) return Promise.${ending}(new Error('no route')) },
        close: () => Promise.reject(new Error('no route')),
      })`,
    )
    await rig.say('turn on the heater')
    t.match(rig.actions.at(-1), { outcome: 'refused', code: 'HARDWARE' })
    t.match((await rig.get('/api/devices')).outputs.heater, { on: false })
    t.match(JSON.stringify(await rig.get('/api/alerts')), /must not be async or return a promise/)
    t.strictSame([calls[0], calls.at(-1)], [1, 0])
    await t.resolves(rig.stop())
  })
}
