import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import t from 'tap'
import { dataKeeper } from '../../src/commands/update/data-keeper.ts'
import { systemClock } from '../../src/base/system-clock.ts'
import { runner } from '../../src/commands/update/machine.ts'
import { Updater } from '../../src/commands/update/updater.ts'
import { sha256Of } from '../../src/commands/update/verify.ts'
import { eventually, requireProgram } from '../support/namespaces.ts'
import { CLI, runCli, spawnCli } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'
import {
  buildPackage,
  DPKG_ENV,
  installedIn,
  NOBODY,
  rootWith,
  startMachine,
  UNIT,
  write,
} from './update/machine.ts'

await requireProgram('dpkg', 'dpkg', '--version')

const FIRST = ['1.0 installed', 'only in 1.0']
const SECOND = ['2.0 installed', 'only in 2.0']
const WORK = 'var/lib/hercules-edge-update'
const PINNED = 'usr/local/lib/systemd/system/multi-user.target.wants/hercules-edge-recover.service'
const second = buildPackage('2.0')

const samplesOf = machine => machine.useAgent(async rig => (await rig.get('/api/history/temp')).samples)
const keptIn = ({ folder }) => readdirSync(folder).filter(name => name.startsWith('before-restore-'))

t.test('a package that does not belong here is refused before anything is stopped', async t => {
  const node = buildPackage('20.19', { fields: { Package: 'nodejs', Provides: 'node-abi (= 115)' } })
  const machine = await startMachine(t, node)
  const withFields = fields => buildPackage('2.0', { fields })
  const [cut, mismatched] = [buildPackage('2.0'), buildPackage('2.0')]
  truncateSync(cut, statSync(cut).size - 40)
  writeFileSync(`${mismatched}.sha256`, `${'0'.repeat(64)}  tree.deb\n`)
  const Depends = 'nodejs:any (>= 20), absent | node-abi (= 115), nodejs (>= 22), libfoo'
  const cases = [
    [join(machine.root, 'none.deb'), /Cannot read .*ENOENT/],
    [machine.rig.profileFile, /not a Debian package/],
    [cut, /is damaged/],
    [mismatched, /does not match its checksum/],
    [node, /is the package nodejs/],
    [withFields({ Architecture: 's390x' }), /is for s390x/],
    [withFields({ Depends }), /needs nodejs \(>= 22\), libfoo\. /],
    [buildPackage('1.0'), /version 1.0, and 1.0 is installed/],
    [buildPackage('1.0~rc.1'), /Give a newer one/],
  ]
  for (const [file, message] of cases) await t.rejects(machine.updater.update(file), { message })
  await t.rejects(machine.updater.update(second, 'f'.repeat(64)), /does not match/)
  await t.rejects(new Updater(machine, { ...dataKeeper, bytesIn: () => 1e15 }).update(second), {
    code: 'NO_ROOM',
  })
  await t.rejects(machine.updater.rollback({ restoreData: false }), { code: 'NO_PREVIOUS_VERSION' })
  t.strictSame(
    [machine.steps, installedIn(machine.root), readdirSync(join(machine.root, WORK))],
    [[], FIRST, []],
  )
})

t.test('an update, and a rollback later that keeps every sample and the edited configuration', async t => {
  const machine = await startMachine(t)
  const edited = join(machine.root, 'etc/hercules-edge/edited')
  writeFileSync(edited, 'mine')
  machine.second.health = upMs => (upMs < 120_000 ? 'degraded' : 'ok')
  await machine.updater.update(second, (await sha256Of(second)).toUpperCase())
  t.strictSame(installedIn(machine.root), SECOND)
  t.notOk(existsSync(join(machine.root, PINNED)))
  await machine.useAgent(rig => rig.advance('1h'))
  const before = await samplesOf(machine)

  await machine.updater.rollback({ restoreData: true })
  t.strictSame([installedIn(machine.root), keptIn(machine)], [FIRST, []])
  t.strictSame((await samplesOf(machine)).slice(0, before.length), before)
  await t.rejects(machine.updater.rollback({ restoreData: false }), { code: 'NO_PREVIOUS_VERSION' })

  machine.running.clear()
  await machine.updater.update(buildPackage('3.0'))
  t.equal(machine.running.size, 0, 'a service that the owner stopped stays stopped')
  t.equal(readFileSync(edited, 'utf8'), 'mine')
})

t.test('migrated data goes back only when asked, and the pump gets no second allowance', async t => {
  const machine = await startMachine(t)
  const [{ epoch }] = await samplesOf(machine)
  await machine.updater.update(second)
  await machine.useAgent(async rig => {
    await rig.advance('2h')
    await rig.put('pump', { on: true })
    await rig.advance('1h')
  })
  machine.migrate()
  await t.rejects(machine.updater.rollback({ restoreData: false }), { message: /Add --restore-data/ })
  t.strictSame(installedIn(machine.root), SECOND)

  await machine.updater.rollback({ restoreData: true })
  t.strictSame(installedIn(machine.root), FIRST)
  t.ok(existsSync(join(machine.folder, keptIn(machine)[0], 'hercules.db')), 'the later samples are kept')
  t.equal(statSync(join(machine.folder, 'hercules.db')).uid, NOBODY)
  machine.rig.clock.reboot()
  await machine.useAgent(async rig => {
    await rig.advance('22h')
    t.match(await rig.put('pump', { on: true }), { body: { error: { code: 'DAILY_LIMIT' } } })
    await rig.advance('61m')
    t.equal((await rig.put('pump', { on: true })).status, 200)
    t.not((await rig.get('/api/history/temp?limit=10000')).samples.at(-1).epoch, epoch)
  })
})

t.test('a version that fails in any way is taken out again', async t => {
  const machine = await startMachine(t)
  const withScripts = (scripts: Record<string, string>) => {
    const files = Object.entries(scripts).map(([name, text]) => [`DEBIAN/${name}`, `#!/bin/sh\n${text}`])
    return buildPackage('2.0', { files: Object.fromEntries(files) })
  }
  const killsDpkg = 'kill -KILL $PPID'
  const cases = [
    [second, { onStart: () => Promise.reject(new Error('Job failed')) }, /did not start/],
    [second, { livesMs: 60_000 }, /did not stay up/],
    [second, { health: () => 'degraded' }, /cannot save/],
    [second, { health: upMs => (upMs > 60_000 ? 'degraded' : 'ok') }, /cannot save/],
    [buildPackage('2.0', { program: '#!/bin/sh\necho no module >&2; exit 1' }), {}, /no module/],
    [withScripts({ postinst: 'exit 1', prerm: 'exit 1', postrm: 'exit 1' }), {}, /post-installation/],
    [withScripts({ preinst: killsDpkg }), {}, /dpkg failed/],
    [withScripts({ postinst: killsDpkg }), {}, /dpkg failed/],
  ]
  for (const [file, behaviour, message] of cases) {
    machine.second = behaviour
    await t.rejects(machine.updater.update(file), { message })
    await t.rejects(machine.updater.update(file), { code: 'UPDATE_UNFINISHED' })
    await machine.updater.undo({ atBoot: false })
    t.strictSame([installedIn(machine.root), machine.said.at(-1)], [FIRST, '1.0 is running again.'])
  }
  t.strictSame(keptIn(machine), [], 'data that was not migrated is left alone')
})

t.test('an update that is cut off at any step is undone, and so is a way back that is cut off', async t => {
  const machine = await startMachine(t)
  const { updater, root } = machine
  const samples = await samplesOf(machine)
  const check = async step => {
    await updater.undo({ atBoot: true })
    const now = (await samplesOf(machine)).slice(0, samples.length)
    const state = [installedIn(root), machine.running.size, machine.migrate(0), now]
    t.strictSame(state, [FIRST, 1, 0, samples], `before ${step}`)
    // This also clears away a draft, so that every update has the same steps.
    await t.rejects(updater.rollback({ restoreData: false }), { code: 'NO_PREVIOUS_VERSION' })
  }
  machine.second.onStart = () => {
    machine.migrate()
    throw new Error('Job failed')
  }
  const update = () => updater.update(second).catch(error => void t.match(error.message, /did not start/))
  for (let after = 0, step; (step = await machine.cutOff(after, update)); after++) await check(step)
  t.equal(readFileSync(join(root, PINNED), 'utf8'), UNIT, 'the next boot has a unit that dpkg cannot touch')

  machine.steps = []
  await check('the end')
  const replyChannel = [...machine.steps]
  t.match(replyChannel.join(' '), /stop safe-state --install sync restore daemon-reload start/)
  for (const after of replyChannel.keys()) {
    await update()
    await check(`${await machine.cutOff(after, () => updater.undo({ atBoot: true }))}, going back`)
  }
})

t.test('the command outlives its terminal, runs alone, and is undone when it is killed', async t => {
  const [bin, gate] = [scratchFolder(), join(scratchFolder(), 'gate')]
  write(join(bin, 'systemd-run'), '#!/bin/sh\nshift 4; exec "$@"')
  write(join(bin, 'systemctl'), '#!/bin/sh\necho inactive')
  write(join(bin, 'sync'), '#!/bin/sh')
  const program = `#!${process.execPath}\nimport(${JSON.stringify(pathToFileURL(CLI.at(-1)))})`
  const root = rootWith(buildPackage('1.0', { program }))
  const NODE_OPTIONS = CLI.slice(1, -1).join(' ')
  const env = { ...DPKG_ENV, PATH: `${bin}:${DPKG_ENV.PATH}`, DPKG_ROOT: root, NODE_OPTIONS }
  // The script's parent is dpkg, whose parent is the update.
  const postinst = `#!/bin/sh
touch ${gate}; for _ in $(seq 1200); do [ -e ${gate} ] || break; sleep 0.1; done
kill -KILL $(cut -d' ' -f4 /proc/$PPID/stat) $PPID`
  const killer = buildPackage('2.0', { files: { 'DEBIAN/postinst': postinst } })

  const watcher = spawnCli(['update', killer], { env })
  await watcher.printed(/Installing 2.0/)
  await eventually('the install script', () => existsSync(gate), 120_000)
  await watcher.kill()
  t.match(await runCli(['rollback'], { env }), { status: 1, stderr: /Another update is under way/ })
  rmSync(gate)
  execFileSync('flock', ['--timeout=120', join(root, WORK, 'lock'), 'true'])
  t.strictSame(installedIn(root), FIRST)
  t.match(readFileSync(join(root, WORK, 'log'), 'utf8'), /Went back to 1.0/)

  const machine = { root, clock: systemClock(), run: runner(env), say() {} }
  const broken = buildPackage('2.0', { program: '#!/bin/false' })
  await t.rejects(new Updater(machine, dataKeeper).update(broken), /hercules-edge failed/)
  rmSync(join(root, 'usr/lib/hercules-edge/dist'), { recursive: true })
  const command = /^ExecStart=(.*)/m.exec(UNIT)[1].replaceAll(' /var', ` ${root}/var`).split(' ')
  t.match(await runCli([], { command, env }), { status: 0, stdout: /Went back to 1.0/ }, 'at boot')
  t.strictSame(installedIn(root), FIRST)
})
