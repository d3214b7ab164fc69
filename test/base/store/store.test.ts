import {
  copyFileSync,
  existsSync,
  fstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import t from 'tap'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { BACKLOG_LIMIT } from '../../../src/base/store/backlog.ts'
import { lockFolder } from '../../../src/base/store/lock.ts'
import { openStorage, scratchFolder } from '../../support/storage.ts'
import { Card, failure, logEnd } from './card.ts'

const FIRST = 'CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT NOT NULL)'
const SECOND = "ALTER TABLE notes ADD COLUMN author TEXT DEFAULT 'nobody'"
const MORE_THAN_THE_LOG_HOLDS = 'x'.repeat(2_200_000)

async function open(t, card, { migrations = [FIRST], ...options } = {}) {
  const storage = await openStorage([{ service: 'notes', migrations }], { folder: card.folder, ...options })
  const { store } = storage
  t.teardown(() => store.abandon())
  const insert = text => () => store.run('INSERT INTO notes (text) VALUES (?)', text)
  return { ...storage, insert, notes: () => store.all('SELECT text FROM notes').map(({ text }) => text) }
}

/** A sync that notes which file it was for, and fails for those named in `failing`. */
function watchedSync(card) {
  const watch = { order: [], failing: new Set(), during: _name => {} }
  const sync = async fd => {
    const name = fstatSync(fd).ino === statSync(card.file).ino ? 'main' : 'log'
    watch.order.push(name)
    watch.during(name)
    if (watch.failing.has(name)) throw failure('EIO')
  }
  return Object.assign(watch, { sync })
}

function notesInMainFileAlone(card) {
  const copy = join(scratchFolder(), 'copy.db')
  copyFileSync(card.file, copy)
  const db = new Sqlite(copy)
  const notes = db.prepare('SELECT text FROM notes').pluck().all()
  db.close()
  return notes
}

t.test('numbered migrations run once, in order, and keep the data', async t => {
  const card = new Card()
  const old = await open(t, card)
  await old.store.commit(old.insert('kept'))
  await old.store.close()
  for (let start = 0; start < 2; start++) {
    const { store } = await open(t, card, { migrations: [FIRST, SECOND] })
    t.strictSame(store.all('SELECT text, author FROM notes'), [{ text: 'kept', author: 'nobody' }])
    await store.close()
  }
  const before = readFileSync(card.file)
  await t.rejects(open(t, card), {
    code: 'DATA_TOO_NEW',
    message: /newer Hercules Edge \(its notes tables\)/,
  })
  t.ok(readFileSync(card.file).equals(before), 'a newer database is left untouched')
})

t.test('a migration that fails leaves the old version whole', async t => {
  const card = new Card()
  await (await open(t, card)).store.close()
  await t.rejects(open(t, card, { migrations: [FIRST, SECOND, 'NONSENSE'] }))
  const { store } = await open(t, card)
  t.equal(store.all("SELECT * FROM pragma_table_info('notes')").length, 2)
})

t.test('a power cut takes nothing that was acknowledged, and no deferred write a minute old', async t => {
  const [card, clock] = [new Card(), new SimulatedClock()]
  const { store, insert } = await open(t, card, { clock, sync: () => card.options.sync(clock) })
  await store.commit(insert('committed'))
  store.defer(insert('a minute old'))
  await clock.advance('60s')
  card.delayMs = 1000
  void store.keep(insert('never acknowledged'))
  await clock.advance(500)
  const loseUnsynced = card.cutPower()
  card.recover()
  await store.abandon()
  loseUnsynced()
  t.strictSame((await open(t, card)).notes(), ['committed', 'a minute old'])
})

t.test('a change that can never pass fails alone', async t => {
  const { store, insert, notes, notices } = await open(t, new Card())
  void store.keep(insert(null))
  await Promise.all([t.rejects(store.commit(insert(null)), /NOT NULL/), store.commit(insert('good'))])
  await store.flush()
  t.strictSame(notes(), ['good'])
  t.has(notices.told, [{ key: 'storage:lost', message: '1 records could not be saved and are lost.' }])
})

t.test(
  'the log begins again only after the main file is synced, with one page, and keeps its room',
  async t => {
    const card = new Card()
    const watch = watchedSync(card)
    const logs = []
    watch.during = () => logs.push({ ...logEnd(card.log), size: statSync(card.log).size })
    const { store, insert } = await open(t, card, { sync: watch.sync })
    await store.commit(insert(MORE_THAN_THE_LOG_HOLDS))
    await store.flush()
    t.strictSame(watch.order, ['log', 'main', 'log', 'log'])
    const [long, copied, begun, next] = logs
    t.strictSame(copied, long)
    t.not(begun.salt, long.salt)
    t.equal(begun.bytes, 32 + 24 + 2048)
    t.has(next, { salt: begun.salt, size: long.size })
  },
)

t.test('a reader puts off the checkpoint without blocking a write or seeing one', async t => {
  const card = new Card()
  const { store, insert, notices } = await open(t, card)
  await store.commit(insert('first'))
  const reader = new Sqlite(card.file, { readonly: true }).exec('BEGIN')
  const count = reader.prepare('SELECT count(*) FROM notes').pluck()
  t.equal(count.get(), 1)
  await store.commit(insert(MORE_THAN_THE_LOG_HOLDS))
  await store.commit(insert('third'))
  t.equal(count.get(), 1)
  t.ok(logEnd(card.log).bytes > 2_000_000)
  reader.close()
  await store.flush()
  await store.flush()
  t.ok(logEnd(card.log).bytes < 100_000)
  t.equal(notesInMainFileAlone(card).length, 3)
  t.strictSame(notices.told, [])
})

t.test('after a failed sync, nothing is acknowledged on top of a log that may have a hole', async t => {
  const card = new Card()
  const watch = watchedSync(card)
  const { store, insert, notices } = await open(t, card, { sync: watch.sync })
  watch.failing.add('log')
  t.equal(await store.keep(insert('first')), false)
  t.equal(await store.keep(insert('held')), false)
  await t.rejects(store.commit(insert('refused')), { code: 'STORAGE' })
  watch.failing.clear()
  await store.commit(insert('acknowledged'))
  t.strictSame(notesInMainFileAlone(card), ['first', 'held', 'acknowledged'])
  await store.flush()
  t.equal(notices.active.size, 0)
})

t.test('a checkpoint that keeps failing is one alert, not one for every write', async t => {
  const card = new Card()
  const { store, insert, notices } = await open(t, card)
  // The main file may grow no further, as on a disk whose last room went to the log.
  const statements = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1'))
  const { get } = statements
  t.capture(statements, 'get', function (...parameters) {
    if (this.source.includes('wal_checkpoint')) throw failure('SQLITE_FULL')
    return get.apply(this, parameters)
  })
  await store.commit(insert(MORE_THAN_THE_LOG_HOLDS))
  for (let n = 0; n < 5; n++) await store.commit(insert('more'))
  t.strictSame(
    notices.told.map(({ key }) => key),
    ['storage:failing'],
  )
})

t.test('when memory runs out, samples go before actions, and the loss is counted', async t => {
  const card = new Card()
  const watch = watchedSync(card)
  const { store, insert, notes, notices } = await open(t, card, { sync: watch.sync })
  watch.failing.add('log')
  await store.flush()
  await store.keep(insert('action'))
  let lost = 0
  for (let n = 0; n < BACKLOG_LIMIT; n++)
    store.defer(
      () => {},
      () => lost++,
    )
  watch.failing.clear()
  await store.flush()
  await store.flush()
  t.strictSame(notes(), ['action'])
  t.equal(notices.told.at(-1).message, `${lost} records could not be saved and are lost.`)
})

t.test('a garbage file is kept, and a new one started', async t => {
  const card = new Card()
  writeFileSync(card.file, 'garbage'.repeat(1000))
  const { store, insert, notes, notices } = await open(t, card)
  await store.commit(insert('new'))
  t.strictSame(notes(), ['new'])
  t.notOk(store.wholeAtStart)
  const kept = readdirSync(card.folder).find(name => /damaged-\w+$/.test(name))
  t.equal(readFileSync(join(card.folder, kept), 'utf8'), 'garbage'.repeat(1000))
  t.match(notices.told, [{ key: 'storage:damaged', severity: 'critical', message: kept }])
})

t.test('a file that cannot be opened is tried again, and what waited is written', async t => {
  const card = new Card()
  mkdirSync(card.file)
  const { store, insert, notes, notices } = await open(t, card)
  t.equal(await store.keep(insert('waited')), false)
  t.strictSame([...notices.active.keys()], ['storage:failing'])
  rmSync(card.file, { recursive: true })
  t.equal(await store.flush(), true)
  t.strictSame(notes(), ['waited'])
})

t.test('losing the whole folder while running is a failure, not a crash', async t => {
  const card = new Card()
  const { store, insert, notices } = await open(t, card)
  rmSync(card.folder, { recursive: true })
  await t.rejects(store.commit(insert('nowhere')), { code: 'STORAGE' })
  t.strictSame(
    notices.told.map(({ key }) => key),
    ['storage:damaged', 'storage:failing'],
  )
  t.notOk(existsSync(card.folder))
})

t.test('a data folder takes one process at a time', async t => {
  const folder = scratchFolder()
  const unlock = lockFolder(folder)
  t.throws(() => lockFolder(folder), { code: 'DATA_IN_USE' })
  unlock()
  t.doesNotThrow(() => lockFolder(folder)())
})

t.test(
  'earlier records can be read at every moment while a disk that cannot be written is tried again',
  async t => {
    const card = new Card()
    const first = await open(t, card)
    await first.store.commit(first.insert('earlier'))
    await first.store.close()
    // As on a disk that filled up after a clean stop, the log's index cannot be made.
    symlinkSync(join(card.folder, 'nowhere', 'index'), `${card.file}-shm`)
    const { store, notes } = await open(t, card)
    const readDuringFlush = async () => {
      const [saved, seen] = [store.flush(), new Set()]
      for (let turn = 0; turn < 20; turn++) seen.add(await Promise.resolve(notes().join()))
      return { saved: await saved, seen: [...seen] }
    }
    t.strictSame(await readDuringFlush(), { saved: false, seen: ['earlier'] })
    rmSync(`${card.file}-shm`, { force: true })
    t.strictSame(await readDuringFlush(), { saved: true, seen: ['earlier'] })
  },
)
