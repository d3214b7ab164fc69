import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import fs, {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import t from 'tap'
import { backUp } from '../../../src/commands/backup/backup.ts'
import { restore } from '../../../src/commands/backup/restore.ts'
import { finishRestore } from '../../../src/commands/backup/swap.ts'
import { lockFolder } from '../../../src/base/store/lock.ts'
import { OWNER_KEY, startRig } from '../../support/rig.ts'
import { openStorage, scratchFolder } from '../../support/storage.ts'
import { damage, SHED, snapshot, startShed } from '../support.ts'

function put(folder, path, text = path) {
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  writeFileSync(join(folder, path), text)
}

async function backupOf({ folder, clock }) {
  const file = join(scratchFolder(), 'shed.backup')
  return { file, ...(await backUp({ folder, file, clock })) }
}

/** A changed backup with a checksum that matches. */
function altered(file, sql) {
  const copy = join(scratchFolder(), 'altered.backup')
  writeFileSync(copy, readFileSync(file).subarray(0, -32))
  new Sqlite(copy).exec(sql).close()
  appendFileSync(copy, createHash('sha256').update(readFileSync(copy)).digest())
  return copy
}

t.test(
  'a running agent comes back on a new card with its facts, history, actions, identity and key',
  async t => {
    const old = await startShed(t)
    await old.say('remember that the spare key is under the pot')
    await old.put('pump', { on: true, for: '20s' })
    await old.advance('30m')
    put(old.folder, 'skills/полив/water.md')
    const state = async rig => ({
      samples: (await rig.get('/api/history/fridge?to=2027-01-04T09:30:00Z')).samples,
      actions: await rig.get('/api/actions'),
      fingerprint: (await rig.get('/agent.manifest.json')).fingerprint,
      files: ['owner.key', 'skills/полив/water.md'].map(path => readFileSync(join(rig.folder, path), 'utf8')),
    })
    const before = await state(old)
    t.equal(before.samples.length, 30)
    t.match(JSON.stringify(before.actions), /TIME_UP/)
    const { file } = await backupOf(old)

    const folder = join(scratchFolder(), 'new', 'card')
    t.match(await restore({ folder, file, clock: old.clock }), { role: 'agent', kept: undefined })
    const rig = await startRig(t, SHED, { folder, start: '2027-01-04T09:31:00Z' })
    t.strictSame(await state(rig), before)
    t.match(await rig.say('what do you remember?'), /under the pot/)
    t.equal(statSync(join(folder, 'owner.key')).mode & 0o777, 0o600)
    t.notOk(readFileSync(join(folder, 'hercules.db')).includes('PRIVATE KEY'), 'no key stays in the database')
  },
)

t.test('going back to a backup keeps what was there, shows the lost time, and rests the pump', async t => {
  const rig = await startShed(t)
  await rig.advance('20m')
  await rig.runtime.records.store.flush()
  const { file } = await backupOf(rig)
  await rig.advance('40m')
  await rig.put('pump', { on: true })
  await rig.advance('1m')
  put(rig.folder, 'skills/later.md')
  await rig.stop()
  const { 'working-profile.bin': profileCopy, ...before } = snapshot(rig.folder)

  const { kept } = await restore({ folder: rig.folder, file, clock: rig.clock })
  t.strictSame(snapshot(kept), before)
  t.equal(snapshot(rig.folder)['working-profile.bin'], profileCopy, 'it belongs to this machine')
  t.notOk(existsSync(join(rig.folder, 'skills')))
  await rig.advance('2m')
  await rig.start()
  t.match(await rig.put('pump', { on: true }), { status: 409, body: { error: { code: 'MIN_OFF' } } })
  t.match(JSON.stringify(rig.told), /may be incomplete/)
  await rig.advance('9m')
  await rig.restart()
  t.equal((await rig.put('pump', { on: true })).status, 409, 'a restart does not end the rest')
  await rig.advance('1m')
  t.equal((await rig.put('pump', { on: true })).status, 200)

  const { samples, gaps } = await rig.get('/api/history/fridge')
  const epochs = samples.map(({ epoch }) => epoch === samples[0].epoch)
  t.strictSame(
    epochs,
    samples.map(({ at }) => at < '2027-01-04T10'),
  )
  t.ok(epochs.includes(false))
  t.match(gaps.slice(0, 2), [
    { cause: 'storage-failed', from: /09:20:00/, to: /10:01:00/, detail: /restored from a backup/ },
    { cause: 'agent-stopped', from: /10:01:00/, to: /10:03:00/ },
  ])
})

t.test('a restore lets no revoked key or peer back in, and keeps the keys that replaced others', async t => {
  const rig = await startShed(t)
  const { folder, clock } = rig
  const trust = () => rig.runtime.access.trust
  const addKey = async name => (await rig.api('POST', '/api/keys', { name })).body.key
  const statusOf = async key => (await rig.api('GET', '/api/devices', undefined, { 'x-api-key': key })).status
  const keyFiles = () => ['owner.key', 'mesh.key'].map(name => readFileSync(join(folder, name), 'utf8'))
  const [lost, kept] = [await addKey('phone'), await addKey('panel')]
  const signIn = async () => (await rig.api('POST', '/api/sessions', { key: OWNER_KEY })).body.token
  const [ended, open] = [await signIn(), await signIn()]
  await trust().approve({ id: 'stolen', role: 'agent', fingerprint: 'ab'.repeat(32) })
  await rig.api('PUT', '/api/mesh/key', {})
  const saved = keyFiles()
  const { file } = await backupOf(rig)
  const goBack = async () => {
    await rig.stop()
    await restore({ folder, file, clock })
    await rig.start()
  }

  await rig.api('DELETE', '/api/keys/phone')
  await rig.api('DELETE', '/api/sessions/current', undefined, { authorization: `Bearer ${ended}` })
  await rig.api('POST', '/api/peers/stolen/revoke')
  await rig.api('PUT', '/api/mesh/key', {})
  put(folder, 'owner.key', createHash('sha256').update('another').digest('hex'))
  const replaced = keyFiles()
  for (const time of ['first', 'second']) {
    await goBack()
    t.strictSame(await Promise.all([lost, kept, ended, open].map(statusOf)), [401, 200, 401, 200], time)
    t.equal(trust().holderOf('stolen').state, 'revoked')
    t.strictSame(keyFiles(), replaced)
  }

  for (const name of ['owner.key', 'mesh.key']) put(folder, name, '')
  await goBack()
  t.strictSame(keyFiles(), saved, 'damaged keys come from the backup')
})

t.test('a backup holds state and nothing else, and only its owner can read it', async t => {
  const rig = await startShed(t)
  const junk = [
    'board/gpio17',
    'hercules.db.damaged-1',
    'owner.key.new',
    'before-restore-1/owner.key',
    'lock',
  ]
  for (const path of [...junk, 'skills/board/lock', 'later.pem']) put(rig.folder, path, '')
  symlinkSync(scratchFolder(), join(rig.folder, 'elsewhere'))
  const { file, files, leftOut } = await backupOf(rig)
  t.strictSame(files, ['identity.json', 'last-profile.json', 'later.pem', 'owner.key', 'skills/board/lock'])
  t.strictSame(leftOut, ['elsewhere'])
  t.equal(statSync(file).mode & 0o777, 0o600)
  t.strictSame(readdirSync(dirname(file)), ['shed.backup'])
})

t.test('a backup that fails or is refused leaves the last one as it was', async t => {
  const rig = await startShed(t)
  const { folder, clock } = rig
  const { file } = await backupOf(rig)
  await t.resolves(backUp({ folder, file, clock, force: true }))
  const good = snapshot(dirname(file))
  await t.rejects(backUp({ folder, file, clock }), { code: 'FILE_EXISTS', message: /--force/ })
  const forced = options => backUp({ folder, file, clock, force: true, ...options })
  await t.rejects(forced({ file: join(folder, 'hercules.db') }), { message: /inside the data folder/ })
  await t.rejects(forced({ file: dirname(file) }), { message: /is a folder/ })
  await t.rejects(forced({ file: join(dirname(file), 'no', 'such') }), { message: /folder does not exist/ })
  await t.rejects(forced({ folder: scratchFolder() }), { code: 'NO_DATA', message: /--data/ })
  put(folder, 'video')
  fs.truncateSync(join(folder, 'video'), 65e6)
  await t.rejects(forced(), { code: 'FILE_TOO_LARGE', message: /video/ })
  await rig.stop()
  damage(folder)
  await t.rejects(forced(), { code: 'DATA_DAMAGED' })
  t.strictSame(snapshot(dirname(file)), good)
})

t.test('restore changes nothing unless the whole backup is good and the folder is free', async t => {
  const rig = await startShed(t)
  const { file } = await backupOf(rig)
  await rig.stop()
  const { folder, clock } = rig
  const before = snapshot(folder)
  const bytes = readFileSync(file)
  const holding = data => {
    const other = join(scratchFolder(), 'other')
    writeFileSync(other, data)
    return other
  }
  const flipped = at => holding(bytes.map((byte, index) => (index === at ? byte ^ 1 : byte)))
  const escapes = [
    '../out',
    '/tmp/out',
    'a/../../out',
    '',
    'hercules.db-wal',
    'storage.whole',
    'LOCK',
    'board/gpio17',
  ]
  for (const [bad, code] of [
    [join(folder, 'absent'), 'RESTORE_FAILED'],
    [scratchFolder(), 'RESTORE_FAILED'],
    [holding(''), 'NOT_A_BACKUP'],
    [holding(SHED), 'NOT_A_BACKUP'],
    [join(folder, 'hercules.db'), 'NOT_A_BACKUP'],
    ...[100, 4096, -33, -32, -1].map(end => [holding(bytes.subarray(0, end)), 'BAD_BACKUP']),
    [flipped(bytes.indexOf('PRIVATE KEY')), 'BAD_BACKUP'],
    [altered(file, 'DROP TABLE backup_files'), 'BAD_BACKUP'],
    [altered(file, 'PRAGMA user_version = 2'), 'BACKUP_TOO_NEW'],
    [altered(file, "UPDATE backup_about SET version = '100.0.0'"), 'BACKUP_TOO_NEW'],
    [altered(file, 'UPDATE migrations SET version = 99'), 'BACKUP_TOO_NEW'],
    ...escapes.map(path => [
      altered(file, `INSERT INTO backup_files VALUES ('${path}', x'00')`),
      'BAD_BACKUP',
    ]),
  ]) {
    await t.rejects(restore({ folder, file: bad, clock }), { code })
  }
  const unlock = lockFolder(folder)
  await t.rejects(restore({ folder, file, clock }), { code: 'DATA_IN_USE' })
  unlock()
  t.strictSame(snapshot(folder), before)
  t.notOk(existsSync(join(folder, 'restoring')))
})

t.test('interrupted at any rename, a restore ends as all old or all new, and loses nothing', async t => {
  const rig = await startShed(t)
  put(rig.folder, 'skills/saved.md')
  const { file } = await backupOf(rig)
  const { clock } = rig
  const saved = snapshot(rig.folder)
  const { renameSync } = fs
  const outcomes = []
  for (let step = 0, finished = false; !finished; step++) {
    const folder = scratchFolder()
    for (const path of ['hercules.db', 'owner.key', 'storage.whole', 'skills/old.md']) put(folder, path)
    const before = snapshot(folder)
    let left = step
    fs.renameSync = (from, to) => {
      if (left-- <= 0) throw new Error('power cut')
      renameSync(from, to)
    }
    syncBuiltinESMExports()
    finished = await restore({ folder, file, clock }).then(Boolean, () => false)
    fs.renameSync = renameSync
    syncBuiltinESMExports()

    finishRestore(folder, clock.now())
    const kept = readdirSync(folder).find(name => name.startsWith('before-restore-'))
    outcomes.push(kept ? 'new' : 'old')
    t.strictSame(snapshot(join(folder, kept ?? '')), before)
    if (!kept) continue
    const {
      'hercules.db': _,
      'storage.round': __,
      'working-profile.bin': ___,
      'storage.whole': mark,
      ...files
    } = saved
    t.has(snapshot(folder), {
      ...files,
      'storage.incomplete': mark,
      'storage.whole': undefined,
      'skills/old.md': undefined,
    })
  }
  t.match(outcomes.join(), /^old(,new){8,}$/)
})

t.test("a hub's folder makes the same round trip, and gains no agent's tables", async t => {
  const schema = { service: 'registry', migrations: ['CREATE TABLE agents (id TEXT)'] }
  const hub = await openStorage([schema])
  await hub.store.commit(() => hub.store.run("INSERT INTO agents VALUES ('north')"))
  put(hub.folder, 'owner.key')
  const { file } = await backupOf(hub)
  await hub.store.close()
  const folder = scratchFolder()
  t.match(await restore({ folder, file, clock: hub.clock }), { role: 'hub' })
  const { store } = await openStorage([schema], { folder })
  t.teardown(() => store.close())
  t.strictSame(store.all('SELECT id FROM agents'), [{ id: 'north' }])
  const tables = store.all("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
  t.strictSame(
    tables.map(({ name }) => name),
    ['agents', 'heartbeat', 'migrations', 'reserve'],
  )
  t.equal(readFileSync(join(folder, 'owner.key'), 'utf8'), 'owner.key')
})

t.test('a forgotten fact is nowhere in a backup, and the others are still found', async t => {
  const rig = await startShed(t)
  await rig.say('remember that the gate code is zebra4711')
  await rig.say('remember that the spare key is under the pot')
  const { id } = (await rig.get('/api/facts')).facts.find(({ text }) => text.includes('zebra'))
  t.match(await rig.say('what do you remember about the gate?'), 'zebra4711')
  await rig.api('PUT', `/api/facts/${id}`, { shared: true })
  t.match(await rig.say('what do you remember about the gate?'), 'zebra4711')
  await rig.say('forget the gate code is zebra4711')
  await rig.say('yes')
  t.equal((await rig.get('/api/facts')).facts.length, 1)
  await rig.advance('1m')

  const { file } = await backupOf(rig)
  t.notMatch(readFileSync(file, 'latin1'), /zebra/i)
  await rig.restart({ whileDown: () => restore({ folder: rig.folder, file, clock: rig.clock }) })
  t.match(await rig.say('what do you remember about the spare key?'), 'under the pot')
})

t.test("the next backup removes a killed one's draft, and spares one that is being written", async t => {
  const [rig, place] = [await startShed(t), scratchFolder()]
  const killed = `import { writeWholeFile } from './src/base/whole-file.ts'
    await writeWholeFile(process.argv[1], 0o600, async () => process.kill(process.pid, 'SIGKILL'))`
  spawnSync(process.execPath, [
    '--import=tsx',
    '--input-type=module',
    '-e',
    killed,
    join(place, 'monday.backup'),
  ])
  writeFileSync(join(place, 'film.part'), '')
  t.match(readdirSync(place).toSorted(), ['film.part', /^monday\.backup\..*\.part$/])
  const names = ['tuesday.backup', 'wednesday.backup']
  await Promise.all(
    names.map(name => backUp({ folder: rig.folder, file: join(place, name), clock: rig.clock })),
  )
  t.strictSame(readdirSync(place).toSorted(), ['film.part', ...names])
})
