import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { encode } from '../../support/encodings.ts'
import { eventually } from '../../support/mesh.ts'
import { startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'

const SHED = `agent: { name: Shed }
devices:
  air:
    driver: ds18b20
  heater:
    driver: relay
    gpio: 17
    maxOn: 2h
  lamp: { driver: relay, gpio: 22, maxOn: 2h }
rules:
  frost: { when: air < 3, hold: heater }
  warm-light: { when: air < 3, hold: lamp }
`
const COLD = { values: { air: 1 } }

const health = async rig => (await rig.get('/api/health')).status
const refusal = rig => rig.alerts().find(({ key }) => key === 'profile:invalid')
const beside = (rig, name) => join(dirname(rig.profileFile), name)
const running = rig => ['heater', 'lamp'].filter(id => rig.isOn(id))

async function restartWith(rig, change) {
  const whileDown = typeof change === 'string' ? () => writeFileSync(rig.profileFile, change) : change
  await rig.restart({ down: '5m', whileDown })
  await rig.advance('2m')
}

t.test('after a restart with a typo, the last profile that worked runs until the typo is mended', async t => {
  const rig = await startRig(t, SHED, COLD)
  for (const restart of [1, 2]) {
    await restartWith(rig, SHED.replace('hold: heater', 'hold: haeter'))
    t.strictSame(running(rig), ['heater', 'lamp'], `restart ${restart}`)
    t.match(refusal(rig), { severity: 'warning', message: /still in force.*profile\.yaml:11:.*haeter/ })
    t.equal(await health(rig), 'degraded')
  }
  t.equal((await rig.reload(SHED)).status, 200)
  t.equal(await health(rig), 'ok')
  t.strictSame(
    rig.told.filter(({ key }) => key === 'profile:invalid').map(({ event }) => event),
    ['raised', 'resolved'],
  )
})

t.test('an output that the refused file may have rewired is left alone, and the rest run', async t => {
  const [typo, badYaml] = ['history: { kep: 3d }\n', 'agent: { name: "Shed }']
  const hidden = text => text.replace('agent: { name: Shed }', badYaml)
  const cases = [
    ['another pin', SHED.replace('17', '27') + typo, ['heater']],
    ['another polarity', SHED.replace('gpio: 22', 'gpio: 22, active_low: yes') + typo, ['lamp']],
    ['a typo in the pin', SHED.replace('17', '1y'), ['heater']],
    [
      'its pin is given away',
      SHED.replace('rules:', '  door: { driver: input, gpio: 22 }\nrules:'),
      ['lamp'],
    ],
    ['it is removed', SHED.replace(/ {2}lamp:.*\n/, ''), ['lamp']],
    ['another pin, above broken YAML', `${SHED.replace('17', '27')}  x: [\n`, ['heater']],
    ['another pin, hidden by broken YAML', hidden(SHED.replace('17', '27')), ['heater', 'lamp']],
    ['another pin, in Windows-1251', encode(`# Сарай\n${SHED.replace('17', '27')}`), ['heater']],
    ['another pin, in UTF-16 with no mark', Buffer.from(SHED.replace('17', '27'), 'utf16le'), ['heater']],
    ['only Windows-1251', encode(SHED.replace('Shed', 'Сарай')), []],
    ['a file whose end is zero bytes', SHED.slice(0, SHED.indexOf('  lamp')) + '\0'.repeat(99), []],
    ['only broken YAML', hidden(SHED), []],
    ['only a limit', SHED.replace('2h', '2 huors'), []],
    ['only a new device', SHED.replace('rules:', '  fan: { driver: rely, gpio: 5 }\nrules:'), []],
    ['only a misspelt section', SHED.replace('devices', 'devcies'), []],
    ['an empty file', '', []],
    ['a file that is cut off inside a pin', SHED.slice(0, SHED.indexOf('17') + 1), []],
    ['a file of zero bytes', '\0'.repeat(200), []],
  ]
  for (const [name, text, held] of cases) {
    const rig = await startRig(t, SHED, COLD)
    let before
    await restartWith(rig, () => {
      writeFileSync(rig.profileFile, text)
      before = { heater: [...rig.board.levels(17)], lamp: [...rig.board.levels(22)] }
    })
    const now = { heater: rig.board.levels(17), lamp: rig.board.levels(22) }
    t.strictSame(
      running(rig),
      ['heater', 'lamp'].filter(id => !held.includes(id)),
      name,
    )
    for (const id of held) t.strictSame(now[id], before[id], `the pin of ${id} is not even claimed`)
    t.equal(refusal(rig).severity, held.length > 0 ? 'critical' : 'warning', name)
    if (held.length > 0) t.match(refusal(rig).message, `may have changed: ${held.join(', ')}.`)
    await rig.reload(SHED)
    await rig.advance('10m')
    t.strictSame(
      [running(rig), await health(rig)],
      [['heater', 'lamp'], 'ok'],
      'and all run once it is mended',
    )
    await rig.stop()
  }
})

t.test('an empty or cut-off profile is refused, and the alerts stand', async t => {
  const profile = 'extends: cold-chain\nhistory: { keep: 90d }\nagent:\n  name: Vaccine fridge\n'
  const rig = await startRig(t, profile, { values: { fridge: -3 } })
  await rig.advance('1h')
  const raised = rig.alerts().map(({ key }) => key)
  t.match(
    rig
      .alerts()
      .map(({ message }) => message)
      .join(),
    /freezing/,
  )
  for (const [text, cause] of [
    ['', /is empty/],
    ['\n# Vaccines\n', /is empty/],
    [profile.slice(0, -8), /middle of a line/],
    ['extends: cold-chain\n', /lost its last sections/],
  ]) {
    writeFileSync(rig.profileFile, text)
    t.match((await rig.api('POST', '/api/reload')).body.error.message, cause)
    t.strictSame(
      rig.alerts().map(({ key }) => key),
      [...raised, 'profile:invalid'],
    )
    t.equal(await health(rig), 'degraded')
  }
  t.equal(
    (await rig.reload(`${profile.slice(0, -8)}\n# end`)).status,
    200,
    'a last line says that it is meant',
  )
  await rig.reload('extends: empty\n')
  const ends = rig.told.filter(
    ({ key, event }) => raised.includes(key) && !['raised', 'repeated'].includes(event),
  )
  t.strictSame(
    ends.map(({ event }) => event),
    raised.map(() => 'withdrawn'),
    'a removed rule resolves nothing',
  )
})

t.test('with no earlier profile, an empty file is refused too, as by check and doctor', async t => {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, '\n')
  await t.rejects(loadAgentProfile(file, {}), /profile\.yaml:1:1: The file is empty.*\[CUT_OFF\]/)
})

t.test('a parent or the profile itself may be broken or gone', async t => {
  const rig = await startRig(t, SHED, COLD)
  writeFileSync(beside(rig, 'base.yaml'), SHED)
  await rig.reload('extends: ./base.yaml\n')
  for (const change of [
    () => writeFileSync(beside(rig, 'base.yaml'), `${SHED}rulez: {}`),
    () => rmSync(beside(rig, 'base.yaml')),
    () => rmSync(rig.profileFile),
  ]) {
    await restartWith(rig, change)
    t.strictSame([running(rig), refusal(rig).severity], [['heater', 'lamp'], 'warning'])
  }
})

t.test('mending a parent that only the refused edit names reloads the profile', async t => {
  const rig = await startRig(t, SHED, COLD)
  rig.reloader.watch()
  t.teardown(() => rig.reloader.stop())
  writeFileSync(beside(rig, 'base.yaml'), SHED.replace('relay', 'rely'))
  t.equal((await rig.reload('extends: ./base.yaml\n')).status, 400)
  writeFileSync(beside(rig, 'base.yaml'), SHED.replace('Shed', 'Barn'))
  await eventually('the reload', () => rig.advance('2s').then(() => !refusal(rig)))
  t.equal(rig.runtime.profile.agent.name, 'Barn')
})

t.test("the owner's driver runs as it last worked, with its own imports", async t => {
  const driver = `import { value } from './value.mjs'
    export default ({ defineDriver }) => defineDriver({
      name: 'probe', type: 'sensor', options: {},
      readings: () => ({ temperature: { quantity: 'temperature', unit: '°C' } }),
      open: async () => ({ read: async () => ({ temperature: value }) }),
    })`
  const rig = await startRig(t, 'empty', { wire() {} })
  writeFileSync(beside(rig, 'value.mjs'), 'export const value = 1')
  writeFileSync(beside(rig, 'probe.mjs'), driver)
  await rig.until(rig.reload(`drivers: [./probe.mjs]\n${SHED.replace('ds18b20', 'probe')}`))
  for (const change of [
    () => rmSync(beside(rig, 'probe.mjs')),
    () => writeFileSync(beside(rig, 'probe.mjs'), `${driver} }`),
  ]) {
    await restartWith(rig, change)
    t.strictSame(running(rig), ['heater', 'lamp'])
    t.match(refusal(rig).message, /probe\.mjs cannot be loaded/)
  }
  writeFileSync(beside(rig, 'probe.mjs'), `${driver}\n`)
  t.equal((await rig.until(rig.api('POST', '/api/reload'))).status, 200, 'mending it needs no restart')
})

t.test('with its variables gone, control goes on, and no secret was written down', async t => {
  const env = {
    PIN: '17',
    BOT_TOKEN: '123456:token-of-the-bot-0123456789abcdefghi',
    TOPIC: 'http://127.0.0.1:9/secret-topic',
  }
  const written = 'written-in-the-profile'
  const rig = await startRig(
    t,
    `${SHED.replace('17', '${PIN}')}telegram: { token: "\${BOT_TOKEN}" }
alerts: { ntfy: { url: "\${TOPIC}" } }
mqtt: { url: "mqtt://127.0.0.1:9", user: shed, password: ${written} }
`,
    { ...COLD, env },
  )
  await restartWith(rig, () => (rig.options.env = {}))
  t.strictSame(running(rig), ['heater', 'lamp'])
  t.match(refusal(rig).message, /could not be kept: telegram, alerts.ntfy\..*no value for PIN/)
  t.equal(rig.runtime.profile.mqtt.password, written)
  const files = readdirSync(rig.folder, { withFileTypes: true }).filter(entry => entry.isFile())
  const stored = files.map(({ name }) => readFileSync(join(rig.folder, name), 'latin1')).join()
  for (const secret of [env.BOT_TOKEN, 'secret-topic', written]) t.notOk(stored.includes(secret), secret)
})

t.test('an output does not run without a rule that was left out', async t => {
  const profile = `${SHED}  cut-out: { when: "air > \${SECRET_LIMIT}", then: [{ turnOff: heater }] }\n`
  const rig = await startRig(t, profile, { ...COLD, env: { SECRET_LIMIT: '30' } })
  await restartWith(rig, () => (rig.options.env = {}))
  t.strictSame([running(rig), refusal(rig).severity], [['lamp'], 'critical'])
})

t.test('a copy that is damaged, or is of another profile, is never run', async t => {
  const rig = await startRig(t, SHED, COLD)
  await t.rejects(startRig(t, 'devcies: {}', { folder: rig.folder }), { code: 'INVALID_PROFILE' })
  const copy = join(rig.folder, 'working-profile.bin')
  const bytes = readFileSync(copy)
  bytes[100] ^= 1
  writeFileSync(copy, bytes)
  await t.rejects(restartWith(rig, 'devcies: {}'), { code: 'INVALID_PROFILE' })
})

t.test("a removed sensor's alert is withdrawn", async t => {
  const rig = await startRig(t, SHED, { values: { air: 'unplugged' } })
  await rig.advance('10m')
  await rig.reload('empty')
  t.strictSame(
    rig.told.filter(({ key }) => key === 'channel:air').map(({ event }) => event),
    ['raised', 'withdrawn'],
  )
})

t.test('a copy that cannot be brought up to date is dropped, and made again when it can be', async t => {
  const rig = await startRig(t, SHED, COLD)
  const copy = join(rig.folder, 'working-profile.bin')
  // A folder in the place of the draft fails the write, as a full disk would.
  mkdirSync(`${copy}.new`)
  t.equal((await rig.reload(SHED.replace('17', '27'))).status, 200)
  t.strictSame([existsSync(copy), await health(rig)], [false, 'degraded'])
  rmSync(`${copy}.new`, { recursive: true })
  await rig.advance('1m')
  await restartWith(rig, '')
  t.equal(rig.runtime.profile.outputs[0].options.gpio, 27)
})

t.test('health is ok as soon as the last of several bad edits is mended', async t => {
  const rig = await startRig(t, SHED, COLD)
  for (let edit = 0; edit < 4; edit++) {
    await rig.reload(`${SHED}rulez: {}`)
    t.equal(await health(rig), 'degraded')
    await rig.reload(SHED)
    t.equal(await health(rig), 'ok')
  }
})
