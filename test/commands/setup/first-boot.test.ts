import { cpSync, mkdirSync, readlinkSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { builtInProfiles } from '../../../src/base/profile/built-in.ts'
import { encode } from '../../support/encodings.ts'
import { scratchFolder } from '../../support/storage.ts'
import { CONFIG, flash, KEYFILE, MESH_KEY, PROFILE, SETUP, sshKey, STATUS, TEMPLATE } from './support.ts'

const FILLED = `WIFI_SSID=Home net
WIFI_PASSWORD=pa#ss $word
WIFI_COUNTRY=RU
HOSTNAME=north
TIMEZONE=Europe/Moscow
PROFILE=greenhouse
SSH_KEY=${sshKey(1)}
HERCULES_MESH_KEY=${MESH_KEY}
`
const KEYS = '/home/hercules/.ssh/authorized_keys'
const blockOf = text => /# BEGIN.*\n([^]*)# END/.exec(text)?.[1].trim().split('\n')
const field = (pi, name) => new RegExp(`^${name}=(.*)`, 'm').exec(pi.read(KEYFILE))?.[1]

t.test('an untouched card gets an owner key, and keeps what Imager set', async t => {
  const imager = {
    '/etc/hostname': 'imager\n',
    '/boot/firmware/cmdline.txt': 'cfg80211.ieee80211_regdom=DE\n',
  }
  const pi = flash(imager)
  const before = pi.files()
  t.equal((await pi.boot()).result, 'done')
  const key = pi.variables().HERCULES_API_KEY
  t.match(key, /^[\da-f]{48}$/)
  t.match(pi.read(STATUS), `Owner key: ${key}\r\n`)
  t.hasStrict(pi.files(), before)
  t.strictSame([pi.ran, pi.read(KEYFILE)], [[], undefined])
  for (const name of builtInProfiles()) t.match(TEMPLATE, name, `the template offers ${name}`)

  await pi.boot()
  t.match(pi.read(STATUS), key, 'a second boot does not take the key away unread')
  rmSync(join(pi.root, STATUS))
  await pi.boot()
  t.notMatch(pi.read(STATUS), key, 'once deleted, it stays off the card')
  t.equal(pi.variables().HERCULES_API_KEY, key)
})

t.test('a key that the agent made for itself is kept', async t => {
  const pi = flash({ '/var/lib/hercules-edge/owner.key': 'already-in-use\n' })
  await pi.boot()
  t.match(pi.read(STATUS), 'Owner key: already-in-use')
})

t.test("LANGUAGE becomes the agent's language, and a later card changes it", async t => {
  const pi = flash({ [SETUP]: 'PROFILE=greenhouse\nLANGUAGE=RU\n' })
  await pi.boot()
  t.equal((await pi.profile()).agent.language, 'ru')
  pi.edit(SETUP, 'RU', 'en')
  await pi.boot()
  t.equal((await pi.profile()).agent.language, 'en')
})

t.test('a greenhouse, and later a new router', async t => {
  const pi = flash({
    [SETUP]: FILLED.replaceAll('\n', '\r\n'),
    '/etc/default/raspi-firmware': '',
    '/etc/hosts': '127.0.0.1 localhost\n127.0.1.1 old\n',
    '/boot/firmware/cmdline.txt': 'rootwait cfg80211.ieee80211_regdom=DE\n',
    '/var/lib/NetworkManager/NetworkManager.state': '[main]\nWirelessEnabled=false\n',
  })
  const { ino } = statSync(join(pi.root, SETUP))
  t.hasStrict(await pi.boot(), { result: 'done', problems: [] })
  const wifi = ['ssid', 'psk', 'autoconnect-retries', 'auth-retries', 'powersave']
  t.strictSame(
    wifi.map(name => field(pi, name)),
    ['Home net', 'pa#ss $word', '0', '0', '2'],
  )
  for (const path of [KEYFILE, '/etc/hercules-edge/credentials/HERCULES_MESH_KEY'])
    t.equal(statSync(join(pi.root, path)).mode & 0o777, 0o600)
  t.hasStrict(pi.files(), {
    'etc/hostname': 'north\n',
    'etc/hosts': '127.0.0.1 localhost\n127.0.1.1\tnorth\n',
    'boot/firmware/cmdline.txt': 'rootwait cfg80211.ieee80211_regdom=RU\n',
    'var/lib/NetworkManager/NetworkManager.state': '[main]\nWirelessEnabled=true\n',
  })
  t.equal(readlinkSync(join(pi.root, '/etc/localtime')), '/usr/share/zoneinfo/Europe/Moscow')
  t.hasStrict((await pi.profile()).agent, {
    name: 'north',
    names: ['Greenhouse', 'теплица'],
    timezone: 'Europe/Moscow',
  })
  t.ok(pi.ran.includes('systemctl enable ssh.service'))
  const block = ['[all]', 'gpio=17=op,dh', 'gpio=22=op,dl', 'gpio=23=op,dl', 'dtparam=i2c_arm=on']
  t.strictSame(blockOf(pi.read(CONFIG)), block, 'the active-low pump is held high')
  t.strictSame(blockOf(pi.read('/etc/default/raspi-firmware-custom')), block, 'also after a kernel upgrade')
  t.equal(
    pi.read(SETUP),
    FILLED.replace('pa#ss $word', '(saved)').replace(MESH_KEY, '(saved)').replaceAll('\n', '\r\n'),
  )
  t.equal(statSync(join(pi.root, SETUP)).ino, ino, 'the secrets were overwritten where they lay')
  t.notMatch(JSON.stringify(pi.files('/boot')), /pa#ss|mesh-0123/)

  pi.write(PROFILE, `${pi.read(PROFILE)}devices: { pump: { maxOn: 5s } }\n`)
  pi.write(KEYS, `${sshKey(2)}\n`)
  const before = pi.files('/etc')
  pi.edit(SETUP, '(saved)', 'another password')
  await pi.boot()
  const keyfile = pi.read(KEYFILE)
  t.equal(field(pi, 'psk'), 'another password')
  t.strictSame(pi.files('/etc'), { ...before, [KEYFILE.slice(5)]: keyfile }, 'keys and edits stay')
  t.equal(pi.read(KEYS), `${sshKey(2)}\n`, 'a revoked key does not come back')
  t.notMatch(pi.ran.join(), 'hercules-edge.service')

  pi.edit(SETUP, 'Home net', 'Renamed')
  pi.edit(SETUP, 'north', 'south')
  pi.edit(SETUP, sshKey(1), sshKey(3))
  await pi.boot()
  t.strictSame([field(pi, 'ssid'), field(pi, 'psk')], ['Renamed', 'another password'])
  t.hasStrict(await pi.profile(), { agent: { name: 'south' }, outputs: [{ id: 'pump', maxOn: 5000 }] })
  t.equal(pi.read(KEYS), `${sshKey(2)}\n${sshKey(3)}\n`)

  pi.edit(KEYFILE, 'Renamed', 'Changed with nmcli')
  await pi.boot()
  t.equal(field(pi, 'ssid'), 'Changed with nmcli')

  const copied = await flash({ [SETUP]: pi.read(SETUP) }).boot()
  t.match(
    copied.problems.join(),
    /HERCULES_MESH_KEY: \(saved\).*Type it again/,
    'a used file cannot set up another Pi',
  )

  pi.edit(SETUP, 'greenhouse', 'HUB')
  await pi.boot()
  t.strictSame(
    pi.ran.filter(command => command.startsWith('systemctl')),
    [
      'systemctl enable --no-reload hercules-edge-hub.service',
      'systemctl disable --no-reload hercules-edge.service',
      'systemctl --no-block stop hercules-edge.service',
      'systemctl --no-block restart hercules-edge-hub.service',
    ],
  )
  t.equal((await pi.profile('/etc/hercules-edge/hub.yaml')).agent.name, 'south')
  t.equal(pi.read(CONFIG), flash().read(CONFIG))
})

t.test('names and passwords stay inside their lines of the keyfile', async t => {
  const pi = flash()
  for (const [lines, ssid, psk] of [
    ['WIFI_SSID=1;2;\nWIFI_PASSWORD=" a\\nb;[x] "', '49;59;50;59;', '\\sa\\\\nb;[x]\\s'],
    ['WIFI_SSID=Дом\nWIFI_PASSWORD=пароль#', '208;148;208;190;208;188;', 'пароль#'],
    ['WIFI_SSID=Дом\nWIFI_PASSWORD=', '208;148;208;190;208;188;', 'пароль#'],
    ['WIFI_PASSWORD=only this one', '208;148;208;190;208;188;', 'only this one'],
    ['WIFI_SSID=Дом\nWIFI_PASSWORD=None', '208;148;208;190;208;188;', undefined],
    ['WIFI_SSID=Cafe', 'Cafe', undefined],
  ]) {
    pi.write(SETUP, lines)
    await pi.boot()
    t.strictSame([field(pi, 'ssid'), field(pi, 'psk')], [ssid, psk], lines)
  }
})

t.test('a profile of my own, with a parent, a driver and secrets', async t => {
  const pi = flash({
    [SETUP]: 'PROFILE=Mine\nHOSTNAME=shed\nNATS_TOKEN=nats-secret',
    '/boot/firmware/mine.yaml.txt': `extends: base.yaml
agent: { name: The shed }
mqtt: { url: "mqtt://127.0.0.1", user: me, password: mqtt$$secret } # mine
mesh: { nats: { servers: [nats://127.0.0.1], token: \${nats_token} } }
`,
    '/boot/firmware/base.yaml': `drivers: [lib/one.mjs]
x-key: &key model-secret
llm: [{ provider: openai, url: "https://127.0.0.1/v1", model: m, apiKey: *key }]
devices:
  one: { driver: one }
  fridge: { driver: relay, gpio: 5, safe: on }
  router: { driver: relay, gpio: 6, safe: on, activeLow: true }
  lamp: { driver: pwm, gpio: 13 }
  vent: { driver: pwm, gpio: 18, mode: servo }
  a: { driver: ds18b20, id: 28-0316a2797cff }
  b: { driver: ds18b20, id: 28-0316a2797cfe }
  air: { driver: dht22, gpio: 24 }
  co2: { driver: mh-z19 }
`,
    '/boot/firmware/lib/one.mjs': `export default { name: 'one', type: 'sensor', options: {}, open() {},
      readings: () => ({ value: { quantity: 'other', unit: '' } }) }`,
    '/boot/firmware/cmdline.txt': 'console=serial0,115200 console=tty1 rootwait\n',
    '/boot/firmware/overlays/w1-gpio.dtbo': '',
    '/boot/firmware/overlays/dht11.dtbo': '',
  })
  t.match(await pi.boot(), {
    result: 'done',
    notes: [/keeps the name/, /one reboot/, /no overlays\/pwm-2chan/],
  })
  t.notMatch(JSON.stringify([pi.files('/boot'), pi.files('/etc/hercules-edge/profiles')]), /[-$]secret/)
  t.match(pi.read('/boot/firmware/mine.yaml.txt'), /password: "\$\{SAVED_\w+}" } # mine/)
  t.equal(pi.read('/boot/firmware/cmdline.txt'), 'console=tty1 rootwait\n')
  t.equal(
    blockOf(pi.read(CONFIG)).join(' '),
    '[all] gpio=5=op,dh gpio=6=op,dl gpio=13=op,dl gpio=18=op,dl enable_uart=1 [pi5] dtparam=uart0=on [all] ' +
      'dtoverlay=pwm-2chan,pin=18,func=2,pin2=13,func2=4 dtoverlay= dtparam=audio=off ' +
      'dtoverlay=w1-gpio,gpiopin=4 dtoverlay=dht11,gpiopin=24',
  )
  const before = pi.files('/etc')
  await pi.boot()
  t.strictSame([pi.files('/etc'), pi.ran], [before, []], 'the card without its secrets says the same')

  pi.edit('/boot/firmware/base.yaml', 'gpio: 5', 'gpio: 7')
  await pi.boot()
  t.match(pi.read(CONFIG), 'gpio=7=op,dh')
  rmSync(join(pi.root, '/boot'), { recursive: true })
  t.hasStrict(await pi.profile(), {
    agent: { name: 'The shed' },
    mqtt: { password: 'mqtt$secret' },
    mesh: { nats: { token: 'nats-secret' } },
    llm: [{ apiKey: 'model-secret' }],
  })
})

t.test('a mistake changes nothing, and the status says what to fix', async t => {
  const text = FILLED.replace('greenhouse', 'grenhouse').replace('TIMEZONE', 'TIMEZOEN')
  const pi = flash({ [SETUP]: text })
  t.equal((await pi.boot()).result, 'invalid')
  t.match(pi.read(STATUS), /setup.txt:6: PROFILE: .*Did you mean greenhouse\?\r\n.*:5: TIMEZOEN .*TIMEZONE\?/)
  t.match(pi.read(STATUS), `Owner key: ${pi.variables().HERCULES_API_KEY}`)
  t.strictSame([pi.read(SETUP), pi.read(KEYFILE), pi.ran], [text, undefined, []])
})

t.test('a profile that was broken on the Pi does not stand in the way of new Wi-Fi', async t => {
  const pi = flash({ [SETUP]: FILLED })
  await pi.boot()
  const config = pi.read(CONFIG)
  pi.write(PROFILE, 'devices: [')
  pi.edit(SETUP, '(saved)', 'another password')
  t.match(await pi.boot(), { result: 'done', notes: [/profile.yaml on the Pi has a mistake/] })
  t.strictSame(
    [field(pi, 'psk'), pi.read(CONFIG), pi.read(PROFILE)],
    ['another password', config, 'devices: ['],
  )
  pi.edit(SETUP, 'greenhouse', 'empty')
  await pi.boot()
  t.equal(pi.read(`${PROFILE}.previous`), 'devices: [')
})

t.test('the file that was filled in wins over the template, whatever Windows called it', async t => {
  const pi = flash({
    '/boot/firmware/Hercules-Setup.txt.TXT': 'HOSTNAME=one',
    '/boot/firmware/._hercules-setup.txt': '\0\x05',
  })
  await pi.boot()
  t.equal(pi.read('/etc/hostname'), 'one\n')
  pi.edit(SETUP, 'HOSTNAME=', 'HOSTNAME=two')
  await pi.boot()
  await pi.boot()
  t.equal(pi.read('/etc/hostname'), 'two\n', 'and later, the one that was edited')
  pi.edit(SETUP, 'two', 'three')
  pi.write('/boot/firmware/hercules-setup (1).txt', 'HOSTNAME=four')
  t.match((await pi.boot()).problems, [/are each filled in/])
})

t.test('a step that fails stops no other, and the secrets wait for the next boot', async t => {
  const pi = flash({ [SETUP]: FILLED })
  pi.failing.push('useradd', 'rfkill', 'iw')
  mkdirSync(join(pi.root, STATUS))
  t.match(await pi.boot(), {
    result: 'failed',
    problems: [/SSH_KEY: useradd failed/, /write hercules-status/],
  })
  t.strictSame(
    [field(pi, 'ssid'), (await pi.profile()).agent.name, pi.read(SETUP)],
    ['Home net', 'north', FILLED],
  )
  pi.failing.shift()
  rmSync(join(pi.root, STATUS), { recursive: true })
  t.equal((await pi.boot()).result, 'done')
  t.match(pi.read(STATUS), pi.variables().HERCULES_API_KEY)
})

t.test('a card with no room for config.txt still loses its secrets', async t => {
  const pi = flash({ [SETUP]: FILLED })
  mkdirSync(join(pi.root, `${CONFIG}.new`))
  t.match(await pi.boot(), { result: 'failed', problems: [/write the boot configuration/] })
  t.equal(pi.read(CONFIG), flash().read(CONFIG))
  t.notMatch(pi.read(SETUP), 'pa#ss')
  await pi.boot()
  t.match(pi.read(CONFIG), 'gpio=17=op,dh')
})

t.test('after a power cut at any step, the next boot ends the same', async t => {
  const pi = flash({
    [SETUP]: FILLED.replace('greenhouse', 'mine'),
    '/boot/firmware/mine.yaml':
      'extends: greenhouse\nmqtt: { url: "mqtt://127.0.0.1", user: me, password: mqtt-secret }\n',
  })
  const cuts = new Map()
  const write = pi.machine.write.bind(pi.machine)
  pi.machine.write = (...args) => {
    write(...args)
    const state = JSON.stringify(pi.files())
    if (cuts.has(state)) return
    cuts.set(state, scratchFolder())
    cpSync(pi.root, cuts.get(state), { recursive: true, verbatimSymlinks: true })
  }
  await pi.boot()
  const outcome = async pi => ({
    files: [KEYFILE, CONFIG, SETUP, KEYS, '/etc/hosts', '/etc/hostname'].map(pi.read),
    profile: await pi.profile(),
    variables: Object.keys(pi.variables()).length,
    toldKey: pi.read(STATUS).includes(pi.variables().HERCULES_API_KEY),
    leftSecret: JSON.stringify(pi.files('/boot')).includes('mqtt-secret'),
  })
  const expected = await outcome(pi)
  t.hasStrict(expected, { toldKey: true, leftSecret: false })
  t.ok(cuts.size > 15)
  for (const root of cuts.values()) {
    const cut = flash({}, root)
    await cut.boot()
    t.strictSame(await outcome(cut), expected)
  }
})

t.test("on Debian alone, a serial sensor gets a Pi 4's clock at the speed that its UART needs", async t => {
  const blockFor = async (profile, files) => {
    const pi = flash({ ...files, [SETUP]: `PROFILE=${profile}\n` })
    await pi.boot()
    return blockOf(pi.read(CONFIG)).join(' ')
  }
  const debian = { '/etc/default/raspi-firmware': '' }
  t.match(await blockFor('energy-monitor', debian), /\[pi4] core_freq=360 \[all]$/)
  t.match(await blockFor('energy-monitor', {}), /enable_uart=1(?!.*core_freq)/)
  t.match(await blockFor('greenhouse', debian), /i2c_arm=on$/)
})

t.test('a file in a legacy encoding stays as it is, and the card says how to save it', async t => {
  const text = 'WIFI_SSID=Дача\r\nWIFI_PASSWORD=длинный пароль\r\nWIFI_COUNTRY=RU\r\n'
  const profile = encode('agent: { name: Теплица }')
  for (const [path, bytes, cause, setup] of [
    [SETUP, encode(text), /setup.txt is not valid UTF-8 on line 1: .*Windows-1251/],
    [`${SETUP}.txt`, encode(text), /txt.txt is not valid UTF-8/],
    [SETUP, Buffer.from(text, 'utf16le'), /UTF-16 with no byte-order mark/],
    ['/boot/firmware/my.yaml', profile, /my.yaml is not valid UTF-8/, `${text}PROFILE=my.yaml`],
  ]) {
    const pi = flash({ [SETUP]: setup ?? TEMPLATE, [path]: bytes })
    t.equal((await pi.boot()).result, 'invalid')
    for (const said of [/NOT APPLIED/, cause, /Save it as plain text in UTF-8/])
      t.match(pi.read(STATUS), said)
    t.strictSame(readFileSync(join(pi.root, path)), bytes)
    t.equal(pi.read(KEYFILE), undefined)

    pi.write(path, setup ? 'agent: { name: Теплица }' : text)
    t.equal((await pi.boot()).result, 'done')
  }
})

t.test('a profile that was saved on the Pi in UTF-16 is named, and is kept whole when replaced', async t => {
  const bytes = Buffer.from('\ufeffagent:\n  description: Теплица\n', 'utf16le')
  const named = flash({ [PROFILE]: bytes, [SETUP]: 'HOSTNAME=north' })
  await named.boot()
  t.has((await named.profile()).agent, { name: 'north', description: 'Теплица' })
  const replaced = flash({ [PROFILE]: bytes, [SETUP]: 'PROFILE=greenhouse' })
  await replaced.boot()
  t.strictSame(readFileSync(join(replaced.root, `${PROFILE}.previous`)), bytes)
})
