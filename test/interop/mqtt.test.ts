/** The real agent on Debian's Mosquitto, all on loopback. The agent's clock moves only when a test moves it. */
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { connectAsync } from 'mqtt'
import t from 'tap'
import { eventually, requireProgram } from '../support/namespaces.ts'
import { startRig } from '../support/rig.ts'
import { scratchFolder } from '../support/storage.ts'

t.setTimeout(180_000)

// Debian installs it in /usr/sbin.
process.env.PATH += ':/usr/sbin'
await requireProgram('mosquitto', 'which', 'mosquitto')
await requireProgram('openssl', 'openssl', 'version')

const CONFIG = 'homeassistant/device/hercules_pi/config'
const DEVICES = {
  fridge: { driver: 'ds18b20' },
  door: { driver: 'gpio-input', gpio: 27 },
  pump: { driver: 'relay', gpio: 17, maxOn: '1m', minOff: '10m' },
  heater: { driver: 'relay', gpio: 22 },
  lamp: { driver: 'pwm', gpio: 18 },
}

const profileOf = (mqtt, more = {}) =>
  JSON.stringify({ agent: { id: 'pi', name: 'Shed' }, devices: DEVICES, mqtt, ...more })

/** A Mosquitto on a Unix socket, which keeps nothing across a restart. */
async function startBroker(t, settings = ['allow_anonymous true']) {
  const folder = scratchFolder()
  const [file, path] = [join(folder, 'mosquitto.conf'), join(folder, 'socket')]
  writeFileSync(file, [`user ${userInfo().username}`, `listener 0 ${path}`, ...settings, ''].join('\n'))
  let stop = async () => {}
  const start = async () => {
    const child = spawn('mosquitto', ['-c', file], { timeout: 170_000, killSignal: 'SIGKILL' })
    const ended = once(child, 'exit')
    stop = () => (child.kill('SIGKILL'), ended)
    let log = ''
    child.stderr.on('data', text => (log += text))
    await eventually('mosquitto', () => / running/.test(log))
  }
  t.teardown(() => stop())
  await start()
  return { path, start, stop: () => stop(), ...(await startNetwork(t, path)) }
}

/** The network between the agent and the broker, which can be cut or stalled. */
async function startNetwork(t, path) {
  const links = new Set()
  const network = { up: true, attempts: 0, held: undefined }
  const server = createServer({ noDelay: true }, agent => {
    network.attempts++
    if (!network.up) return void agent.destroy()
    const broker = connect(path)
    links.add(agent)
    agent.pipe(broker)
    broker.on('data', data => (network.held ? network.held.push(data) : agent.write(data)))
    agent.on('error', () => {}).on('close', () => (links.delete(agent), broker.destroy()))
    broker.on('error', () => {}).on('close', () => agent.end())
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  network.cut = () => ((network.up = false), links.forEach(link => link.destroy()))
  network.release = () => {
    for (const link of links) link.write(Buffer.concat(network.held))
    network.held = undefined
  }
  t.teardown(() => (network.cut(), server.close()))
  return { network, url: `mqtt://127.0.0.1:${server.address().port}` }
}

/** Stands where Home Assistant would, and hears everything. */
async function startHome(t, { path }) {
  const client = await connectAsync({ protocol: 'mqtt', unixSocket: true, path, reconnectPeriod: 0 })
  const heard = []
  client.on('error', () => {}).on('message', (topic, payload) => heard.push([topic, payload.toString()]))
  t.teardown(() => client.end(true))
  await client.subscribeAsync('#')
  const full = topic =>
    /^(homeassistant|zigbee2mqtt|tele|barn)\//.test(topic) ? topic : `hercules/pi/${topic}`
  const all = topic => heard.filter(([each]) => each === full(topic)).map(([, payload]) => payload)
  const last = topic => all(topic).at(-1)
  const fits = (payload, wanted) =>
    wanted instanceof RegExp ? wanted.test(payload ?? '') : payload === wanted
  return {
    heard,
    all,
    last,
    shows: (topic, wanted) => eventually(`${topic} to be ${wanted}`, () => fits(last(topic), wanted)),
    send: (topic, payload, options) => client.publishAsync(full(topic), payload, { qos: 1, ...options }),
    retained: () => [...new Map(heard)].filter(([, payload]) => payload).map(([topic]) => topic),
  }
}

async function goOnline(rig) {
  await rig.runtime.modules.start()
}

async function startAll(t, mqtt = {}, more = {}, options = { values: { fridge: 4.26, door: 0 } }) {
  const broker = await startBroker(t)
  const home = await startHome(t, broker)
  const rig = await startRig(t, profileOf({ url: broker.url, ...mqtt }, more), options)
  await goOnline(rig)
  await home.shows('status', 'online')
  return { broker, home, rig }
}

/** Lets the agent's time pass until `check` holds. */
const inTime = (rig, what, check) => eventually(what, () => check() || rig.advance('1s'))
const connections = rig => rig.logged.filter(({ message }) => message.startsWith('Connected to the MQTT'))
const warnings = rig =>
  rig.logged.filter(({ level, message }) => level !== 'info' && /MQTT broker|listener/.test(message))

await t.test('Home Assistant sees the agent and switches what the profile allows', async t => {
  const rules = { dark: { when: 'door == on', hold: 'lamp' } }
  const { home, rig } = await startAll(t, { outputs: ['pump', 'lamp'] }, { rules })
  t.equal(JSON.parse(home.last(CONFIG)).device.name, 'Shed (simulated)')
  t.same(['fridge/state', 'door/state', 'pump/state', 'lamp/level'].map(home.last), [
    '4.3',
    'OFF',
    'OFF',
    '0',
  ])

  rig.unplug('fridge')
  await home.shows('fridge/attributes', /unplugged/)
  t.same(['fridge/availability', 'door/availability'].map(home.last), ['offline', 'online'])

  await home.send('lamp/level/set', '40')
  await home.shows('lamp/level', '40')
  await home.send('pump/set', 'ON')
  await home.shows('pump/state', 'ON')
  t.has(rig.actions.at(-1), { output: 'pump', by: 'mqtt', grantedMs: 60_000 })
  await home.send('pump/set', 'OFF')
  await home.shows('pump/state', 'OFF')

  const before = home.all('pump/state').length
  await home.send('pump/set', '{"on":true,"for":"5s"}')
  await home.shows('refusal', /^pump: .*10 min/)
  t.match(home.all('pump/state').slice(before).join(), /^OFF(,OFF)*$/, 'the switch is put back')
  t.match(JSON.parse(home.last('pump/attributes')).refusal, /10 min/)

  await home.send('heater/set', 'ON')
  await home.shows('refusal', /^heater: .*mqtt.outputs/)
  for (const [topic, payload, reason] of [
    ['lamp/level/set', '101', /0 to 100/],
    ['lamp/set', 'TOGGLE', /Send ON, OFF/],
    ['lamp/set', '{"on":true,"fro":"5s"}', /fro/],
    ['pump/level/set', '50', /only on or off/],
  ]) {
    await home.send(topic, payload)
    await home.shows('refusal', reason)
  }
  t.same([rig.history('pump'), rig.history('heater')], [['off', 'on', 'off'], ['off']])
  await rig.runtime.records.store.flush()
  const { entries } = await rig.get('/api/audit')
  t.equal(entries.filter(({ caller }) => caller === 'mqtt').length, 9, 'every command is audited')
  await rig.advance('1m')
  t.equal(rig.runtime.control.guard.state('lamp').level, 0.4, 'a rule does not undo the command')

  home.heard.length = 0
  await home.send('homeassistant/status', 'online')
  await home.shows('status', 'online')
  t.ok(home.last(CONFIG) && home.last('pump/state'), 'the birth message brings everything again')
  await rig.stop()
  await home.shows('status', 'offline')
  t.same(warnings(rig), [])
})

await t.test('an output says what holds it back, and what would clear that', async t => {
  const pump = {
    driver: 'relay',
    gpio: 17,
    requires: 'not door',
    expect: { that: 'fridge > 50', within: '5s' },
  }
  const rules = { heat: { when: 'fridge < 0', hold: 'heater' } }
  const { home, rig } = await startAll(t, { outputs: ['all'] }, { devices: { ...DEVICES, pump }, rules })
  rig.set('door', 1)
  await home.shows('pump/attributes', /it requires not door \(door = on\)\. It can run once that is true/)
  rig.set('door', 0)
  await home.send('pump/set', 'ON')
  await home.shows('pump/state', 'ON')
  await rig.advance('5s')
  await home.shows('pump/attributes', /"locked":true.*it ran for 5 s without fridge > 50.*unlock the pump/)
  await home.send('pump/set', 'ON')
  await home.shows('refusal', /^pump: I did not turn on the pump: it is locked.*unlock the pump/)
  await rig.api('DELETE', '/api/outputs/pump/lock')
  await eventually('the lock to go', () => !JSON.parse(home.last('pump/attributes')).locked)

  await home.send('heater/set', '{"on":false,"for":"1h"}')
  await home.shows('heater/attributes', /paused_until/)
  t.equal(Date.parse(JSON.parse(home.last('heater/attributes')).paused_until), rig.clock.now() + 3_600_000)
})

await t.test('nothing that the broker replays ever acts', async t => {
  const { broker, home, rig } = await startAll(t, { outputs: ['all'] })
  const { network } = broker
  await home.send('pump/set', 'ON', { retain: true })
  await home.shows('refusal', /retained command is never run/)

  network.held = []
  await home.send('pump/set', 'ON')
  await eventually('the command to be held', () => Buffer.concat(network.held).includes('pump/set'))
  await rig.advance('6s')
  network.release()
  await home.shows('refusal', /held up on its way/)

  network.cut()
  await home.shows('status', 'offline')
  await home.send('pump/set', 'ON', { qos: 2 })
  network.up = true
  await inTime(rig, 'a new connection', () => home.last('status') === 'online')
  await rig.restart()
  await home.shows('status', 'offline')
  await goOnline(rig)
  await home.shows('status', 'online')
  await home.send('heater/set', 'ON')
  await home.shows('heater/state', 'ON')
  t.same(rig.history('pump'), ['off'])

  network.held = []
  await rig.stop()
  t.notOk(rig.isOn('heater'), 'a stalled broker does not keep the agent from stopping')
})

await t.test('a door that opens while the broker is down is told afterwards', async t => {
  const { broker, rig } = await startAll(t)
  await broker.stop()
  broker.network.cut()
  await eventually('the loss', () => warnings(rig).length > 0)
  for (const value of [1, 0, 1]) rig.set('door', value)
  await inTime(rig, 'many attempts', () => broker.network.attempts > 8)
  await broker.start()
  const home = await startHome(t, broker)
  broker.network.up = true
  await inTime(rig, 'the changes', () => home.all('door/state').length >= 3)
  t.same(home.all('door/state').slice(0, 3), ['ON', 'OFF', 'ON'])
  const firstOf = leaf => home.heard.findIndex(([topic]) => topic === `hercules/pi/${leaf}`)
  t.ok(firstOf('status') < firstOf('door/state'), 'once the agent counts as online')
  t.match(home.last('door/attributes'), 'last_on')
  t.ok(warnings(rig).length <= 3, 'each kind of failure is logged once')
})

await t.test('what is removed leaves no ghost', async t => {
  const { broker, home, rig } = await startAll(t, { outputs: ['pump'] }, {}, {})
  const { url } = broker
  const bare = () =>
    home.all(CONFIG).flatMap(text => {
      const components = Object.entries(JSON.parse(text).components)
      return components.filter(([, options]) => Object.keys(options).length === 1).map(([key]) => key)
    })
  const { fridge: _fridge, ...fewer } = DEVICES
  await rig.reload(profileOf({ url }, { devices: fewer }))
  await home.shows(CONFIG, /^(?!.*switch-pump).*binary_sensor-pump/)
  t.same(bare().sort(), ['sensor-fridge', 'switch-pump'])
  await home.send('pump/set', 'ON')
  await home.shows('refusal', /mqtt.outputs/)

  const { lamp: _lamp, ...fewest } = fewer
  await rig.restart({ whileDown: async () => rig.write(profileOf({ url }, { devices: fewest })) })
  await goOnline(rig)
  await home.shows(CONFIG, /^(?!.*lamp).+/)
  t.same(bare().slice(2).sort(), ['binary_sensor-lamp', 'sensor-lampU0002flevel'])
  t.notMatch((await startHome(t, broker).then(settled)).retained().join(), /fridge|lamp/)

  await rig.reload(profileOf({ url, prefix: 'barn' }, { devices: fewest }))
  await home.shows('barn/pi/status', 'online')
  t.equal(home.last('status'), '')

  await rig.reload(profileOf(undefined, { devices: fewest }))
  await eventually('everything to be taken back', () => home.retained().length === 1)
  t.same(home.retained(), ['hercules/pi/pump/set'], 'only the test’s own command was not cleared')
})

/** Retained messages come before the echo of a later one. */
async function settled(home) {
  await home.send('barn/echo', '')
  await home.shows('barn/echo', '')
  return home
}

await t.test('other devices are read as channels', async t => {
  const broker = await startBroker(t)
  const home = await startHome(t, broker)
  const devices = {
    cellar: { driver: 'mqtt', topic: 'zigbee2mqtt/cellar', path: 'temperature', unit: '°C' },
    boiler: {
      driver: 'mqtt',
      topic: 'tele/boiler/SENSOR',
      path: 'ENERGY.Power',
      unit: 'W',
      availability: 'tele/boiler/LWT',
    },
  }
  await home.send('zigbee2mqtt/cellar', '{"temperature":1}', { retain: true })
  await home.send('tele/boiler/LWT', 'Offline', { retain: true })
  const rig = await startRig(t, profileOf({ url: broker.url }, { devices }), { wire() {} })
  await goOnline(rig)
  await home.shows('boiler/attributes', /went offline/)
  t.equal(rig.runtime.control.sensors.reading('cellar').status, 'stale', 'a retained value is not fresh')

  await home.send('zigbee2mqtt/cellar', '{"temperature":-127}')
  await home.shows('cellar/attributes', /missing probe/)
  await home.send('zigbee2mqtt/cellar', 'x'.repeat(1_000_000))
  await home.send('zigbee2mqtt/cellar', '{"temperature":8.5}', { retain: true })
  await home.shows('cellar/state', '8.5')
  await home.send('tele/boiler/LWT', 'Online', { retain: true })
  await home.send('tele/boiler/SENSOR', '{"ENERGY":{"Power":1200}}')
  await home.shows('boiler/state', '1200')

  const damp = { ...devices.cellar, topic: 'zigbee2mqtt/attic', path: 'humidity', unit: '%' }
  await rig.reload(profileOf({ url: broker.url }, { devices: { damp } }))
  await eventually('the new topic', async () => {
    await home.send('zigbee2mqtt/attic', '{"humidity":61}')
    return home.last('damp/state') === '61'
  })
  t.same([connections(rig).length, warnings(rig)], [1, []])
})

await t.test('what the broker refuses holds up nothing else', async t => {
  const acl = join(scratchFolder(), 'acl')
  writeFileSync(acl, 'topic readwrite hercules/#\n')
  const broker = await startBroker(t, ['allow_anonymous true', `acl_file ${acl}`])
  const home = await startHome(t, broker)
  const rig = await startRig(t, profileOf({ url: broker.url }))
  await goOnline(rig)
  await home.shows('status', 'online')
  t.match(warnings(rig), [{ message: /access list/, problem: /Not authorized/ }])
})

await t.test('TLS with a private authority, and a login that is refused at first', async t => {
  const folder = scratchFolder()
  const [cert, key, passwords] = ['ca.pem', 'key.pem', 'passwords'].map(name => join(folder, name))
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext'
  const files = ['-keyout', key, '-out', cert]
  execFileSync('openssl', [...request.split(' '), 'subjectAltName=IP:127.0.0.1', ...files], {
    stdio: 'ignore',
  })
  const allow = password => execFileSync('mosquitto_passwd', ['-b', '-c', passwords, 'pi', password])
  allow('another')
  const broker = await startBroker(t, [`certfile ${cert}`, `keyfile ${key}`, `password_file ${passwords}`])
  const mqtt = { url: broker.url.replace('mqtt:', 'mqtts:'), user: 'pi', password: 'мой пароль' }
  const rig = await startRig(t, profileOf(mqtt))
  const problem = pattern => warnings(rig).filter(({ problem }) => pattern.test(problem))
  await goOnline(rig)
  await eventually('the certificate to be doubted', () => problem(/certificate.*Check ca/).length > 0)

  await rig.reload(profileOf({ ...mqtt, ca: cert }))
  await inTime(rig, 'several refusals', () => broker.network.attempts > 5)
  t.equal(problem(/Check user and password/).length, 1)
  await broker.stop()
  allow(mqtt.password)
  await broker.start()
  await inTime(rig, 'the login', () => connections(rig).length > 0)
  t.notMatch(JSON.stringify(rig.logged), 'пароль')
})
