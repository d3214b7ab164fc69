/**
 * Builds the image, and lives through one card's life on an emulated Pi 3. See docs/reference/installation.md.
 * Arguments go to pi-image/build. The card and the console's log stay in .cache/image-test.
 */
import { execFileSync } from 'node:child_process'
import { randomBytes, randomUUID } from 'node:crypto'
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { scratchFolder } from '../support/storage.ts'
import { asNotepadSaves, customiseAsImager, openCard, run } from './card.ts'
import { powerOn, until } from './pi.ts'

const PUMP = 17
const CARD_BYTES = 4 * 2 ** 30
const UPDATE_PENDING = '/var/lib/hercules-edge-update/pending'

const inRepo = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url))
const text = (...path: string[]) => readFileSync(join(...path), 'utf8')
const stopwatch =
  (start = performance.now()) =>
  () =>
    Math.round((performance.now() - start) / 10) / 100

const out = inRepo('.cache/image-test')
const access = { log: join(out, 'console.log'), sshKey: join(scratchFolder(), 'key'), apiKey: randomUUID() }
const wifi = { name: 'Теплица #2', password: 'пароль $HOME #1' }
const imagerWifi = { name: "Ann's; net", key: randomBytes(32).toString('hex') }
const results: string[] = []
let card, pi, version

t.setTimeout(0)
t.teardown(async () => {
  await pi?.cutPower()
  console.log(['', 'Results', ...results].map(line => `# ${line}`).join('\n'))
})

/** Each step goes on from where the last one left the Pi, and returns its finding. */
let stranded = false
function step(name: string, body: (t) => Promise<string>) {
  t.test(name, { timeout: 0 }, async t => {
    if (stranded) return t.fail('An earlier step left no Pi to go on with.')
    const elapsed = stopwatch()
    const finding = await body(t).catch(async error => {
      t.error(error)
      stranded = !(await pi?.shell('echo up').catch(() => false))
      return error.message
    })
    results.push(`${t.passing() ? 'ok    ' : 'FAILED'} ${name} (${Math.round(elapsed())} s): ${finding}`)
  })
}

/** Resolves to the seconds from power-on to the manifest. */
async function boot() {
  const elapsed = stopwatch()
  pi = await powerOn(card, access)
  await pi.manifest()
  const seconds = Math.round(elapsed())
  await until('SSH', () => pi.shell('echo up'))
  return seconds
}

function say(message: string) {
  const envelope = { requestId: randomUUID(), sender: 'test', intent: 'ask', payload: { message } }
  return pi.api('POST', '/api/mesh/intent', envelope)
}

/** Signals the agent while the pump runs, and times the pin from before the signal is sent. */
async function signalWhilePumping(t, signal: string) {
  await until('the pump to start', async () => (await say('turn on the pump')).status === 'ok')
  t.same(await pi.pin(PUMP), { output: true, high: false })
  const pid = await pi.shell('systemctl show --value --property=MainPID hercules-edge')
  const elapsed = stopwatch()
  const sent = pi.shell(`kill -s ${signal} ${pid}`)
  const when = (what: string, holds) =>
    until(what, async () => holds(await pi.pin(PUMP)) && { at: elapsed() }, { everyMs: 10 })
  const driven = await when('the safe level', pin => pin.high)
  await sent
  const journal = await until('safe-state in the journal', () =>
    pi.shell(
      `journalctl --unit=hercules-edge --output=cat | sed -n '/status=9.KILL/h; /status=9.KILL/!H; \${x;p}' | sed '/Scheduled restart/q' | grep -i safe`,
    ),
  )
  t.match(journal, /pump/, 'safe-state ran before the agent was started again')
  await pi.manifest()
  t.same(await pi.pin(PUMP), { output: true, high: true }, 'the restarted agent holds the pump off')
  return driven.at
}

/** Puts the image's package on the card under another version, with a line added to the top of its program. */
function copyUpdate(newVersion: string, firstLine = '') {
  const [tree, deb] = [scratchFolder(), join(scratchFolder(), 'update.deb')]
  run('dpkg-deb', [
    '--raw-extract',
    join(
      out,
      readdirSync(out).find(name => name.endsWith('.deb')),
    ),
    tree,
  ])
  const edit = (path: string, from, to) => writeFileSync(join(tree, path), text(tree, path).replace(from, to))
  edit('DEBIAN/control', /^Version: .*/m, `Version: ${newVersion}`)
  edit('usr/lib/hercules-edge/package.json', /"version": ".*"/, `"version": "${newVersion}"`)
  edit('usr/lib/hercules-edge/dist/cli/main.js', '\n', `\n${firstLine}\n`)
  run('sh', ['-c', 'cd "$0" && chmod 755 . && find usr -type f -exec md5sum {} + >DEBIAN/md5sums', tree])
  run('dpkg-deb', ['--root-owner-group', '-Zzstd', '--build', tree, deb])
  card.write(`${newVersion}.deb`, readFileSync(deb))
}

const factTexts = async () => (await pi.api('GET', '/api/facts?limit=10000')).facts.map(fact => fact.text)
const installedVersion = () =>
  pi.shell("dpkg-query --show --showformat='${Version} ${db:Status-Status}' hercules-edge")

step('the build', async t => {
  const qemu = Number(/version (\d+)/.exec(run('sh', ['-c', 'qemu-system-aarch64 --version || true']))?.[1])
  if (!(qemu >= 10)) throw new Error('This needs QEMU 10 or later: sudo apt-get install qemu-system-arm')
  rmSync(out, { recursive: true, force: true })
  mkdirSync(out, { recursive: true })
  const args = ['--quick', '--out', out, ...process.argv.slice(2)]
  const printed = execFileSync(inRepo('pi-image/build'), args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 2],
  })
  const [manifest, checksum] = printed.trim().split('\n')
  t.match(run('sh', ['-c', 'cd "$0" && sha256sum --check "$1"', out, checksum]), ': OK')

  const [entry] = JSON.parse(text(manifest)).os_list
  const [download, path] = [fileURLToPath(entry.url), join(out, 'card.img')]
  run('sh', ['-c', 'xz --decompress --threads=0 --stdout "$0" >"$1"', download, path])
  t.has(entry, {
    init_format: 'systemd',
    extract_size: statSync(path).size,
    extract_sha256: run('sha256sum', [path]).slice(0, 64),
    image_download_size: statSync(download).size,
  })
  truncateSync(path, CARD_BYTES)
  card = openCard(path)
  version = JSON.parse(text(inRepo('package.json'))).version
  return `${Math.round(entry.extract_size / 1e6)} MB, ${Math.round(entry.image_download_size / 1e6)} MB lightly compressed`
})

step('nothing private in the image', async t => {
  const root = card.copyRoot(['/etc', '/root', '/home', '/var'])
  const found = (...tests: string[]) => run('find', [root, '-type', 'f', ...tests, '-printf', '%P\n'])
  const holding = (pattern: string) => found('-exec', 'grep', '-qE', pattern, '{}', ';')
  t.notMatch(text(root, 'etc/shadow'), /^[^:]*:([^*!]|!+\$)/m, 'every account is locked, with no password')
  t.equal(found('-regex', '.*/\\(ssh_host_.*\\|authorized_keys\\|.*\\.key\\|secret_key\\|random-seed\\)'), '')
  t.equal(holding('BEGIN .*PRIVATE KEY|^(Acquire::https?::Proxy|https?_proxy=|nameserver )'), '')
  t.equal(found('-name', 'machine-id', '-size', '+0'), '')
  t.equal(text(root, 'etc/hostname'), 'hercules\n')
  t.same(
    new Set(text(root, 'etc/hosts').match(/(?<=\s)[a-z]\S*/g)),
    new Set(['localhost', 'ip6-localhost', 'ip6-loopback', 'hercules']),
  )
  t.equal(readlinkSync(join(root, 'etc/resolv.conf')), '../run/NetworkManager/resolv.conf')
  t.equal(found('-path', '*/var/log/*'), '')
  t.same(
    readdirSync(join(root, 'etc/systemd/system/multi-user.target.wants')).filter(name =>
      /ssh|hub/.test(name),
    ),
    [],
  )
  t.notMatch(card.read('cmdline.txt'), /console=(serial|ttyS|ttyAMA)/, 'the UART is left to sensors')
  return 'no password, key, machine id, host name, proxy, resolver or log; SSH is off'
})

step("Imager's script, then the set-up file", async t => {
  run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', 'test', '-f', access.sshKey])
  const sshKey = text(`${access.sshKey}.pub`).trim()
  const values = {
    WIFI_SSID: wifi.name,
    WIFI_PASSWORD: wifi.password,
    WIFI_COUNTRY: 'DE',
    HOSTNAME: 'north-greenhouse',
    PROFILE: 'profile.yaml',
    SSH_KEY: sshKey,
    HERCULES_API_KEY: access.apiKey,
  }
  const filled = card
    .read('hercules-setup.txt')
    .replace(/^(\w+)=\r?$/gm, (_, key) => `${key}=${values[key] ?? ''}`)
  card.write('hercules-setup.txt', asNotepadSaves(filled.replaceAll('\r', '')))
  for (const name of ['profile.yaml', 'tmp105.mjs']) card.write(name, text(inRepo('test/image'), name))
  customiseAsImager(card, { user: 'ann', passwordHash: '$5$salt$hash', sshKey, wifi: imagerWifi })
  copyUpdate('98.0.0', "if (process.argv[2] === 'run') throw new Error('This version cannot start.')")
  copyUpdate('99.0.0')

  pi = await powerOn(card, access, { cable: false })
  await pi.rebooted()
  t.notOk(card.list().includes('firstrun.sh'))
  t.notMatch(card.read('cmdline.txt'), 'systemd.')

  pi = await powerOn(card, access, { cable: false })
  await pi.rebooted()
  t.match(card.read('hercules-status.txt'), 'Result: OK')
  t.match(card.read('config.txt'), /^gpio=17=op,dh/m)
  for (const secret of [wifi.password, access.apiKey, imagerWifi.key]) {
    for (const encoding of ['utf8', 'utf16le'])
      t.notOk(card.bootHolds(Buffer.from(secret, encoding)), 'a secret is gone')
  }
  return 'each rebooted once; status OK; gpio=17=op,dh in config.txt; no secret in any sector of the boot partition'
})

step('the manifest', async t => {
  const seconds = await boot()
  t.has(await pi.manifest(), { displayName: 'north-greenhouse', version })
  t.has(await pi.api('GET', '/api/health'), { status: 'ok', simulated: false })
  return `served ${seconds} s after power-on`
})

step('the system', async t => {
  t.equal(await pi.shell('systemctl is-system-running --wait || systemctl --failed --plain'), 'running')
  t.ok(
    Number(await pi.shell('df --output=size -B1 / | tail -1')) > 0.8 * CARD_BYTES,
    'the root partition has grown',
  )
  t.equal(await pi.shell('readlink /dev/serial0'), 'ttyS1')
  t.equal(await pi.shell('find /var/log -name "*.journal"'), '', 'the log is not on the card')
  t.notMatch(await pi.shell('systemctl list-dependencies --all --plain multi-user.target'), 'network-online')

  t.equal(await pi.shell('echo "$SUDO_USER"; getent shadow ann | cut -d: -f2', 'ann'), 'ann\n$5$salt$hash')
  t.match(await pi.shell('readlink /etc/localtime'), 'Europe/Berlin')
  const connections = await pi.shell(`export LC_ALL=C.UTF-8
    for id in $(nmcli --get-values UUID connection); do
      nmcli --show-secrets --get-values 802-11-wireless.ssid,802-11-wireless-security.psk connection show "$id"
    done`)
  for (const [name, key] of [Object.values(wifi), Object.values(imagerWifi)])
    t.match(connections, `${name}\n${key}`)
  const defaults = await pi.shell('NetworkManager --print-config')
  for (const line of ['autoconnect-retries-default=0', 'auth-retries=0', 'wifi.powersave=2'])
    t.match(defaults, line)

  t.match(await pi.shell('cat /sys/class/watchdog/watchdog0/identity; modprobe softdog'), 'BCM2835')
  await until('systemd to arm the watchdog', () =>
    pi.shell('grep -x active /sys/class/watchdog/watchdog1/state'),
  )
  t.equal(await pi.shell('cat /sys/class/watchdog/watchdog1/timeout'), '15')
  await pi.shell(
    'busctl set-property org.freedesktop.systemd1 /org/freedesktop/systemd1 org.freedesktop.systemd1.Manager RuntimeWatchdogUSec t 0',
  )
  return "no failed unit; root grown; Imager's user, key and zone work; NetworkManager reads both Wi-Fi networks; watchdog armed"
})

step('the hardened unit', async t => {
  const report = await pi.shell('systemd-analyze security hercules-edge.service hercules-edge-hub.service')
  const [agent, hub] = [...report.matchAll(/Overall exposure.*: ([\d.]+)/g)].map(match => Number(match[1]))
  t.ok(agent <= 2.5 && hub <= 2.5, `exposure of ${agent} and ${hub}`)
  await pi.setTemperature(21.5)
  const channel = async (id: string) => (await pi.api('GET', '/api/devices')).channels[id]
  await until('21.5 °C over I²C', async () => (await channel('cellar')).value === 21.5)
  await until('an answer to ping', async () => (await channel('itself.reachable')).value)
  return `exposure ${agent} (the hub's: ${hub}); it reads a TMP105 over I²C, and ping works`
})

step('a sentence', async t => {
  t.same(await pi.pin(PUMP), { output: true, high: true })
  t.has(await say('turn on the pump'), { status: 'ok' })
  t.same(await pi.pin(PUMP), { output: true, high: false })
  t.match(await pi.shell('gpioinfo --chip gpiochip0 17'), /output.*consumer=/)
  t.has(await say('выключи насос'), { status: 'ok' })
  t.same(await pi.pin(PUMP), { output: true, high: true })
  return 'GPIO17 went low, then high again'
})

for (const [signal, limit] of Object.entries({ KILL: 5, STOP: 20 })) {
  step(`SIG${signal}`, async t => {
    const driven = await signalWhilePumping(t, signal)
    t.ok(driven <= limit, `the pump's line is driven safe after ${driven} s`)
    return `the keeper drove the line high after ${driven} s`
  })
}

step('a power cut while writing', async t => {
  const acknowledged: string[] = []
  const write = async (writer: number) => {
    for (let count = 0; count < 1000; count++) {
      const fact = `Bed ${writer} got ${count} litres`
      await pi.api('POST', '/api/facts', { text: fact })
      acknowledged.push(fact)
    }
  }
  const writers = Promise.allSettled([1, 2, 3, 4].map(write))
  await until('100 writes', () => acknowledged.length >= 100, { everyMs: 10 })
  await pi.cutPower()
  await writers
  await boot()
  const kept = await factTexts()
  t.same(
    acknowledged.filter(fact => !kept.includes(fact)),
    [],
  )
  const check = `const Database = require('/usr/lib/hercules-edge/node_modules/better-sqlite3')
    console.log(new Database(process.argv[1], { readonly: true }).pragma('integrity_check', { simple: true }))`
  t.equal(await pi.shell(`runuser -u hercules-edge -- node -e "${check}" /var/lib/hercules-edge/*.db`), 'ok')
  return `all ${acknowledged.length} acknowledged writes are there; SQLite's integrity check passes`
})

step('a broken update', async t => {
  const facts = await factTexts()
  const printed = await pi.shell('hercules-edge update /boot/firmware/98.0.0.deb 2>&1 || echo "Status $?"')
  t.match(printed, /Installing 98.*is running again.*Status 1$/s)
  t.equal(await installedVersion(), `${version} installed`)
  t.has(await pi.manifest(), { version })
  t.same(await factTexts(), facts)
  return `went back to ${version} by itself, with its data`
})

step('a power cut during an update', async t => {
  const facts = await factTexts()
  await pi.shell(`hercules-edge update /boot/firmware/99.0.0.deb >/run/update.log 2>&1 &
    until [ -e /usr/lib/hercules-edge/dist/cli/main.js.dpkg-new ]; do kill -0 $!; sleep 0.2; done
    sync`)
  await pi.cutPower()
  await boot()
  t.equal(await installedVersion(), `${version} installed`)
  t.equal(await pi.shell(`test ! -e ${UPDATE_PENDING}; dpkg --verify hercules-edge`), '')
  t.has(await pi.manifest(), { version })
  t.same(await factTexts(), facts)
  return `cut while dpkg unpacked; the next boot went back to ${version}, with its data`
})

step('a good update', async t => {
  const facts = await factTexts()
  t.match(await pi.shell('hercules-edge update /boot/firmware/99.0.0.deb 2>&1'), 'Updated to 99.0.0')
  t.has(await pi.manifest(), { version: '99.0.0' })
  t.same(await factTexts(), facts)
  return 'kept, with the data'
})
