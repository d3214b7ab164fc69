/** The Debian package, unpacked and never installed. It needs root, bubblewrap, dpkg, shellcheck, systemd-analyze and python3. */
import { execFileSync, spawnSync } from 'node:child_process'
import {
  chmodSync,
  chownSync,
  lstatSync,
  symlinkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { encode } from '../support/encodings.ts'
import { runCli, spawnCli } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'

const REPO = fileURLToPath(new URL('../..', import.meta.url))
const ARCH = process.arch === 'x64' ? 'amd64' : process.arch
const KEY = 'a-key-that-came-as-a-credential'
/** Stands in for systemd, which Node cannot: it prints each datagram as one line. */
const LISTENER = `
import socket, sys
listener = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
listener.bind(sys.argv[1].replace('@', '\\0'))
print('listening', flush=True)
while True: print(listener.recv(4096).decode().replace('\\n', ' '), flush=True)`

const run = (program, ...args) => execFileSync(program, args, { cwd: REPO, encoding: 'utf8' }).trim()
const deb = run('packaging/build-deb', '--arch', ARCH, '--out', scratchFolder(), '--version', '9.8.7-rc.1')
const root = scratchFolder()
run('dpkg-deb', '--raw-extract', deb, root)
const app = join(root, 'usr/lib/hercules-edge')
const command = [process.execPath, join(root, 'usr/bin/hercules-edge')]
const unitFile = name => join(root, 'usr/lib/systemd/system', name)

/** The last value of each key. */
function unit(name) {
  const settings = readFileSync(unitFile(name), 'utf8').matchAll(/^(\w+)=(.*)$/gm)
  return Object.fromEntries([...settings].map(([, key, value]) => [key, value]))
}

t.test('it holds the program, its units and nothing of the machine that built it', async t => {
  t.equal(basename(deb), `hercules-edge_9.8.7~rc.1_${ARCH}.deb`)
  t.equal(readFileSync(`${deb}.sha256`, 'utf8'), `${run('sha256sum', deb).slice(0, 64)}  ${basename(deb)}\n`)
  t.match(run('dpkg-deb', '--field', deb, 'Depends'), 'nodejs (>= 20.19), nodejs (<< 21)')
  t.equal((await runCli(['--version'], { command })).stdout, '9.8.7-rc.1\n')

  const listing = run('dpkg-deb', '--contents', deb).split('\n')
  const unusual = listing.filter(
    line => !/^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root\/root .* \.\/($|usr\/)/.test(line),
  )
  t.strictSame(unusual, [], "all is root's, and in /usr")
  const unwanted = /\.(ts|map|c|cc|h|key|db)$|node_modules\/(typescript|tap|tsx|esbuild)\/|-> \//
  t.strictSame(
    listing.filter(line => unwanted.test(line)),
    [],
  )
  t.strictSame(
    readdirSync(unitFile('')),
    readdirSync(join(REPO, 'systemd')).filter(name => name.endsWith('.service')),
  )
  for (const path of [
    'docs/reference/installation.md',
    'device-profiles/greenhouse.yaml',
    'proto',
    'pi-image/hercules-setup.txt',
  ])
    t.ok(statSync(join(app, path), { throwIfNoEntry: false }), path)
  t.match(readFileSync(realpathSync(command[1]), 'utf8'), /^#!\/usr\/bin\/node\n/)
})

t.test('every module loads, and every addon is for this machine', async t => {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(app, 'package.json'), 'utf8'))
  const addons = run('find', app, '-name', '*.node').split('\n')
  // The stemmers and the decoder have no main export; the agent below loads them.
  const script = `
    const require = (await import('node:module')).createRequire(import.meta.url)
    for (const name of ${JSON.stringify(Object.keys({ ...dependencies, ...optionalDependencies }).filter(name => name !== '@exodus/bytes'))})
      await import(name).catch(error => { if (error.code !== 'ERR_PACKAGE_PATH_NOT_EXPORTED') throw error })
    for (const addon of ${JSON.stringify(addons)}) require(addon)`
  const loaded = spawnSync(process.execPath, ['--input-type=module', '--eval', script], {
    cwd: app,
    encoding: 'utf8',
  })
  t.equal(loaded.status, 0, loaded.stderr)
  t.equal(spawnSync(join(app, 'dist/hercules-keeper')).status, 0, 'the keeper runs')
  t.equal(addons.length, 5, 'SQLite, epoll, I²C, koffi and the serial port')
})

t.test('the units are sound, confined, and never give up or wait', async t => {
  for (const name of ['hercules-edge.service', 'hercules-edge-hub.service']) {
    const settings = unit(name)
    t.has(settings, { Type: 'notify', User: 'hercules-edge', Restart: 'always', StartLimitIntervalSec: '0' })
    t.match(settings, { WatchdogSignal: 'SIGKILL', MemoryMax: /^\d+M$/, LoadCredential: /credentials$/ })
    t.notMatch(['After', 'Wants', 'Requires'].map(key => settings[key]).join(), /network|time/)
    const rating = spawnSync('systemd-analyze', [
      'security',
      '--offline=true',
      '--threshold=25',
      unitFile(name),
    ])
    t.equal(rating.status, 0, String(rating.stdout).trim().split('\n').at(-1))
  }
  const { WatchdogSec, KillMode, ExecStart, ExecStopPost } = unit('hercules-edge.service')
  t.ok(Number(WatchdogSec) + 5 < 20, 'with 5 s for safe-state, a hang ends within 20 s')
  t.equal(KillMode, 'process', 'the keeper outlives the agent')
  t.equal(ExecStopPost.split(' safe-state ')[1], ExecStart.split(' run ')[1])

  // What the package depends on, as far as systemd-analyze looks.
  const units = readdirSync(unitFile(''))
  const named = units.flatMap(name => [
    ...readFileSync(unitFile(name), 'utf8').matchAll(/^Exec\w+=[-+]*(\S+)/gm),
  ])
  for (const program of new Set(named.map(([, path]) => path).filter(path => !path.includes('hercules')))) {
    mkdirSync(join(root, program, '..'), { recursive: true })
    writeFileSync(join(root, program), '', { mode: 0o755 })
  }
  writeFileSync(unitFile('sysinit.target'), '[Unit]\n')
  const verified = spawnSync('systemd-analyze', ['verify', `--root=${root}`, '--man=no', ...units], {
    encoding: 'utf8',
  })
  t.has(verified, { status: 0, stderr: '' })
})

/** Runs the package's own postinst with `etc` as /etc/hercules-edge. Only what makes users and enables units is stubbed. */
function configure(etc, from, mount = '--bind') {
  const stubs = scratchFolder()
  for (const name of ['systemd-sysusers', 'deb-systemd-helper'])
    symlinkSync('/usr/bin/true', join(stubs, name))
  const system = [
    '/usr/bin',
    '/usr/lib64',
    '/bin',
    '/lib',
    '/lib64',
    '/usr/share',
    ...readdirSync('/usr/lib')
      .filter(name => name.endsWith('-linux-gnu'))
      .map(name => `/usr/lib/${name}`),
  ]
  const sandbox = [
    ...system.flatMap(path => ['--ro-bind-try', path, path]),
    ['--ro-bind', app, '/usr/lib/hercules-edge'],
    ['--ro-bind', join(root, 'DEBIAN'), '/scripts'],
    ['--ro-bind', stubs, '/stubs', '--clearenv', '--setenv', 'PATH', '/stubs:/usr/bin'],
    ['--dir', '/var/lib/hercules-edge', '--dir', '/var/lib/hercules-edge-hub'],
    [mount, etc, '/etc/hercules-edge', '--dev', '/dev', '--unshare-net', '--cap-add', 'ALL'],
  ]
  return spawnSync('bwrap', [...sandbox.flat(), '/scripts/postinst', 'configure', from], { encoding: 'utf8' })
}

t.test('the upgrade from 0.1.0 converts, once, the files whose encoding that version guessed', async t => {
  const etc = scratchFolder()
  const at = name => join(etc, name)
  const texts = {
    'site.yaml': 'extends: ./${PARENT}.yaml\r\nagent: { name: Северная теплица }\r\n',
    'base.yaml': 'extends: empty\nagent: { description: "Огурцы, ${NOTE}" }\n',
    // A long profile is parsed on a thread of its own.
    'hub.yaml': `${'# Главный узел\n'.repeat(600)}mqtt: { ca: /etc/hercules-edge/ca.pem }\n`,
    'ca.pem': 'Корневой сертификат\n',
    'credentials/NOTE': 'помидоры',
  }
  const encodingOf = name => (name === 'base.yaml' ? 'utf-16le' : 'windows-1251')
  const saved = name => (name === 'base.yaml' ? Buffer.from(texts[name], 'utf16le') : encode(texts[name]))
  mkdirSync(at('credentials'))
  writeFileSync(at('credentials/PARENT'), 'base')
  symlinkSync('site.yaml', at('profile.yaml'))
  for (const name of Object.keys(texts)) {
    writeFileSync(at(name), saved(name))
    chownSync(at(name), 1234, 4321)
    chmodSync(at(name), 0o640)
  }
  const check = () =>
    runCli(['check', at('profile.yaml'), '--json'], {
      command,
      env: { CREDENTIALS_DIRECTORY: at('credentials') },
    })

  for (const from of ['', '0.1.1']) t.has(configure(etc, from), { status: 0, stdout: '', stderr: '' })
  t.match(
    configure(etc, '0.1.0', '--ro-bind'),
    { status: 1, stderr: /Read-only/ },
    'nothing restarts unconverted',
  )
  t.not((await check()).status, 0)

  t.match(configure(etc, '0.1.0'), { status: 0, stdout: /Converted \S+site.yaml from windows-1251 to UTF-8/ })
  for (const [name, text] of Object.entries(texts)) {
    const original = at(`${name}.${encodingOf(name)}`)
    t.strictSame([readFileSync(at(name)), readFileSync(original)], [Buffer.from(text), saved(name)], name)
    for (const file of [at(name), original]) t.has(statSync(file), { uid: 1234, gid: 4321, mode: 0o100640 })
  }
  t.ok(lstatSync(at('profile.yaml')).isSymbolicLink())
  t.match(await check(), {
    status: 0,
    stdout: /Северная теплица[^]*Огурцы, помидоры|Огурцы, помидоры[^]*Северная теплица/,
  })
  t.has(configure(etc, '0.1.0'), { status: 0, stdout: '', stderr: '' })

  const western = Buffer.from('agent: { name: Gewächshaus }', 'latin1')
  writeFileSync(at('site.yaml'), western)
  t.match(configure(etc, '0.1.0'), { status: 0, stderr: /not valid UTF-8/ })
  t.strictSame(readFileSync(at('site.yaml')), western, 'what 0.1.0 refused is not garbled')
})

t.test('every shell script passes shellcheck', async t => {
  const scripts = run(
    'grep',
    '-rlE',
    '^#!.*\\b(ba)?sh\\b|^# shellcheck shell=',
    'packaging',
    'systemd',
    'pi-image',
    '.ci',
  ).split('\n')
  t.ok(scripts.includes('packaging/debian/postinst'))
  t.has(
    spawnSync('shellcheck', ['--external-sources', '--source-path=SCRIPTDIR', ...scripts], {
      cwd: REPO,
      encoding: 'utf8',
    }),
    { status: 0, stdout: '' },
  )
})

for (const [role, args, socket] of [
  ['agent', ['run', join(root, 'usr/share/hercules-edge/profile.yaml')], join(scratchFolder(), 'notify')],
  ['hub', ['hub', join(root, 'usr/share/hercules-edge/hub.yaml')], `@hercules-test-${process.pid}`],
] as const) {
  t.test(`the packaged ${role} takes its key as a credential, and reports to systemd`, async t => {
    const systemd = spawnCli([socket], { command: ['python3', '-c', LISTENER] })
    t.teardown(systemd.kill)
    await systemd.printed(/listening/)
    const [credentials, folder] = [scratchFolder(), scratchFolder()]
    writeFileSync(join(credentials, 'env_HERCULES_API_KEY'), KEY)
    const env = {
      NOTIFY_SOCKET: socket,
      WATCHDOG_USEC: '700000',
      CREDENTIALS_DIRECTORY: credentials,
      STATE_DIRECTORY: folder,
    }
    const service = spawnCli([...args, '--host', '127.0.0.1', '--port', '0'], { command, env })
    t.teardown(service.kill)

    const [, url] = await service.printed(/"url":"(http:[^"]+)".*"ownerKeyIn":"HERCULES_API_KEY"/)
    await systemd.printed(/WATCHDOG_USEC=700000 WATCHDOG=1\nREADY=1\n(WATCHDOG=1\n){3}/)
    const status = async key => (await fetch(`${url}/api/keys`, { headers: { 'x-api-key': key } })).status
    t.strictSame([await status(KEY), await status('another')], [200, 401])
    t.equal((await (await fetch(`${url}/agent.manifest.json`)).json()).version, '9.8.7-rc.1')
    t.equal((await service.stop()).status, 0)
    await systemd.printed(/STOPPING=1/)
  })
}
