import { closeSync, copyFileSync, rmSync, openSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import t from 'tap'
import { renewEpoch } from '../../../src/control/history/schema.ts'
import { MINUTE } from '../../../src/base/duration.ts'
import { BACKLOG_LIMIT } from '../../../src/base/store/backlog.ts'
import { DATABASE_NAME } from '../../../src/base/store/database-file.ts'
import { countTo, minute, sensor, startLog } from './rig.ts'
import { inEnglish } from '../../../src/base/messages.ts'

/** Makes every round of writes fail at its end and roll back, as on a full disk. */
function disk(store) {
  const state = { full: false }
  store.withEveryWrite(() => {
    if (state.full) throw Object.assign(new Error('database or disk is full'), { code: 'SQLITE_FULL' })
  })
  return state
}

/** Overwrites one of the pages that hold a table's rows. */
function damage(folder, table, pick) {
  const file = join(folder, DATABASE_NAME)
  const db = new Sqlite(file)
  const pages = db
    .prepare("SELECT * FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path")
    .all(table)
  db.close()
  const page = pick(pages)
  const fd = openSync(file, 'r+')
  writeSync(fd, Buffer.alloc(page.pgsize, 0xff), 0, page.pgsize, page.pgoffset)
  closeSync(fd)
}

/** Minutes since the start that have neither a sample nor a gap. */
function unaccounted(rig, minutes) {
  const { samples, gaps } = rig.all()
  const times = new Set(samples.map(sample => sample.at))
  const known = at => times.has(at) || gaps.some(gap => gap.from <= at && at < gap.to)
  return countTo(minutes).filter(n => !known(minute(n - 1)))
}

t.test('samples wait out a full disk, and are each written once', async t => {
  const rig = await startLog(t)
  const card = disk(rig.store)
  await rig.run('50m')
  card.full = true
  await rig.run('20m', n => (n >= 5 && n < 15 ? null : 5))
  card.full = false
  await rig.run('10m')
  t.strictSame(
    rig.all().samples.map(sample => [sample.seq, sample.at]),
    countTo(80).map(n => [n, minute(n - 1)]),
  )
  t.strictSame(rig.gaps(), [['probe-failed', 55, 65]])
  t.has(rig.history.summary('fridge', minute(0), minute(80)), { count: 70, faults: 10 })
})

t.test('samples dropped from memory are one counted gap', async t => {
  const rig = await startLog(t)
  const card = disk(rig.store)
  await rig.run('5m')
  card.full = true
  await rig.run('30m')
  for (let n = 0; n < BACKLOG_LIMIT; n++) rig.store.defer(() => {})
  card.full = false
  await rig.run('5m')
  t.strictSame(rig.gaps(), [['storage-failed', 5, 35]])
  t.equal(rig.all().gaps[0].lost, 30)
  t.strictSame(
    rig.all().samples.map(sample => sample.seq),
    countTo(10),
  )
})

t.test('what was still in memory at a restart is put down to storage', async t => {
  const rig = await startLog(t)
  await rig.run('5m')
  disk(rig.store).full = true
  await rig.run('30m')
  await rig.stop()
  await rig.start()
  t.strictSame(rig.gaps(), [['storage-failed', 5, 35]])
})

t.test('samples on a damaged page are counted in gaps, and new ones have a new epoch', async t => {
  const rig = await startLog(t)
  await rig.run('10h')
  await rig.stop()
  damage(rig.folder, 'sample_packs', pages => pages[2])
  await rig.start()
  await rig.run('5m')
  const { samples, gaps } = rig.all({ limit: 100 })
  const lost = 605 - samples.length
  t.ok(lost > 50)
  t.equal(
    gaps.reduce((sum, gap) => sum + (gap.lost ?? 0), 0),
    lost,
  )
  t.strictSame(unaccounted(rig, 605), [])
  t.strictSame(
    samples.filter(sample => sample.epoch !== samples[0].epoch).map(sample => sample.seq),
    countTo(605).slice(600),
  )
})

for (const table of [
  'sample_packs',
  'rollups',
  'sample_blocks',
  'history_channels',
  'history_state',
  'gaps',
]) {
  t.test(`every minute is still accounted for after damage to the last page of ${table}`, async t => {
    const rig = await startLog(t, { sensors: [sensor('fridge'), sensor('room')] })
    await rig.run('20h')
    await rig.kill()
    damage(rig.folder, table, pages => pages.at(-1))
    rig.clock.reboot(table === 'history_channels' ? 0 : 10 * MINUTE)
    await rig.start()
    await rig.run('5m', 7)
    t.strictSame(unaccounted(rig, (rig.clock.now() - minute(0)) / MINUTE), [])
    t.strictSame(
      rig
        .all()
        .samples.slice(-5)
        .map(sample => sample.value),
      Array(5).fill(7),
    )
    t.equal(rig.history.channels().length, 2)
  })
}

for (const table of ['sample_packs', 'rollups']) {
  t.test(`every minute is still accounted for after damage to the first page of ${table}`, async t => {
    const rig = await startLog(t, { sensors: [sensor('fridge'), sensor('room')] })
    await rig.run('40h')
    await rig.kill()
    damage(rig.folder, table, pages => pages[0])
    await rig.start()
    await rig.run('5m')
    t.strictSame(unaccounted(rig, (rig.clock.now() - minute(0)) / MINUTE), [])
  })
}

t.test('a restore gives new samples a new epoch, and shows the time that the backup lacks', async t => {
  const rig = await startLog(t)
  const [file, backup] = [DATABASE_NAME, 'backup'].map(name => join(rig.folder, name))
  await rig.run('5m')
  await rig.kill()
  copyFileSync(file, backup)
  await rig.start()
  await rig.run('20m')
  await rig.stop()
  copyFileSync(backup, file)
  rmSync(join(rig.folder, 'storage.round'))
  const db = new Sqlite(file)
  renewEpoch(db)
  db.close()
  await rig.start()
  await rig.run('5m')
  const { samples, gaps } = rig.all()
  t.strictSame(
    samples.map(sample => sample.epoch === samples[0].epoch),
    countTo(10).map(seq => seq <= 5),
  )
  t.strictSame(rig.gaps(), [['storage-failed', 5, 25]])
  t.match(inEnglish(gaps[0].detail), /restored from a backup/)
})
