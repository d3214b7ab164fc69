import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { writeReport } from '../../../src/commands/report/report.ts'
import { typedPeriod } from '../../../src/commands/report/typed-period.ts'
import { writeWholeFile } from '../../../src/base/whole-file.ts'
import { lockFolder } from '../../../src/base/store/lock.ts'
import { runCli } from '../../support/process.ts'
import { openStorage, scratchFolder } from '../../support/storage.ts'
import { damage, snapshot, startShed } from '../support.ts'

const NOW = Date.parse('2026-10-27T12:00:00Z')
const iso = ms => new Date(ms).toISOString()

async function report({ folder, clock }, options = {}) {
  const out = join(scratchFolder(), 'report')
  const written = await writeReport({ folder, clock, out, format: 'csv', ...options })
  return { ...written, text: readFileSync(out, 'utf8') }
}

t.test('times are read as people type them, in the zone', async t => {
  for (const [typed, expected] of Object.entries({
    '2026-10-01': '2026-09-30T23:00:00',
    ' 2026/10/1 ': '2026-09-30T23:00:00',
    '01.10.2026': '2026-09-30T23:00:00',
    '2026-10-01 09:30': '2026-10-01T08:30:00',
    '2026-10-01T09:30:15': '2026-10-01T08:30:15',
    '1.10.2026, 9:30 PM': '2026-10-01T20:30:00',
    '2026-10-25 01:30': '2026-10-25T00:30:00',
    '2026-03-29 01:30': '2026-03-29T01:00:00',
    '2026-10-01T09:30:00Z': '2026-10-01T09:30:00',
    '2026-10-01 09:30:00 +03:00': '2026-10-01T06:30:00',
    '7d': '2026-10-20T12:00:00',
    '2 weeks ago': '2026-10-13T12:00:00',
    Yesterday: '2026-10-26T00:00:00',
  })) {
    t.equal(iso(typedPeriod({ from: typed }, NOW, 'Europe/London').from), `${expected}.000Z`, typed)
  }
})

t.test('a day given as the end is included, even one of 25 hours', async t => {
  const { from, to } = typedPeriod({ from: '2026-10-25', to: '2026-10-25' }, NOW, 'Europe/London')
  t.strictSame([iso(from), iso(to)], ['2026-10-24T23:00:00.000Z', '2026-10-26T00:00:00.000Z'])
  t.equal(iso(typedPeriod({ to: '2026-10-25 00:00' }, NOW, 'UTC').to), '2026-10-25T00:00:00.000Z')
  t.equal(iso(typedPeriod({ to: '2026-10-25' }, NOW, 'UTC').from), '2026-10-19T00:00:00.000Z')
})

t.test('a time that is doubtful or impossible is refused with examples', async t => {
  for (const from of ['01/02/2026', '2026-02-30', '2026-13-01', '2026-10-01 25:00', '0026-10-01', '7', '']) {
    t.throws(() => typedPeriod({ from }, NOW, 'UTC'), {
      code: 'USAGE',
      message: /^--from .* Write 2027-01-04/,
    })
  }
  t.throws(() => typedPeriod({ from: '1d', to: '2d' }, NOW, 'UTC'), { message: /period is empty/ })
  t.throws(() => typedPeriod({ from: '2099-01-01' }, NOW, 'UTC'), {
    message: /2099-01-01.* is in the future/,
  })
})

t.test("the report is the running agent's own, and reading it changes nothing", async t => {
  const rig = await startShed(t, { start: '2027-01-04T20:30:00Z' })
  await rig.advance('1h')
  const served = await rig.get('/api/report?format=csv&channels=fridge&to=2027-01-04T21:00:00Z')
  const request = { to: '2027-01-04', channels: ['Fridge'] }
  const unlock = lockFolder(rig.folder)
  const running = await report(rig, request)
  unlock()
  t.equal(running.text, served)
  t.match(running.text.trim().split('\r\n').at(-1), /^2027-01-04T23:59:00\+03:00,fridge,4.5,/)
  t.match(running.notes, [/last minute/])

  await rig.stop()
  const before = snapshot(rig.folder)
  t.hasStrict(await report(rig, request), { text: served })
  t.strictSame((await report(rig)).notes, [])
  t.match((await report(rig, { separator: ';' })).text, /;fridge;4,5;/)
  t.match((await report(rig, { format: 'html' })).text, /Garden shed[^]*<\/html>/)
  t.strictSame(snapshot(rig.folder), before)
  rmSync(join(rig.folder, 'last-profile.json'))
  t.match((await report(rig)).notes, [/time zone/])
})

t.test("--language chooses the report's language in place of the agent's", async t => {
  const rig = await startShed(t)
  await rig.stop()
  const run = (...flags) => runCli(['report', '--data', rig.folder, ...flags])
  const [usual, russian, wrong] = await Promise.all([run(), run('--language', 'RU'), run('--language', 'de')])
  t.match(usual.stdout, '<html lang="en">')
  t.match(russian.stdout, /<html lang="ru">[^]*Пропуски в записи/)
  t.match(wrong, { status: 2, stderr: /^--language is en or ru, not de\./ })
})

t.test('a report that cannot be made says why, and leaves the file that was there', async t => {
  const rig = await startShed(t)
  await rig.stop()
  const hub = await openStorage([])
  await hub.store.close()
  const out = join(scratchFolder(), 'january.csv')
  writeFileSync(out, 'the last report')
  const failing = options => report(rig, { out, ...options })
  await t.rejects(failing({ channels: ['frige'] }), { message: /Did you mean fridge/ })
  await t.rejects(failing({ folder: join(rig.folder, 'absent') }), { code: 'NO_DATA', message: /--simulate/ })
  await t.rejects(failing({ folder: hub.folder }), { message: /not a hub's/ })
  damage(rig.folder)
  await t.rejects(failing(), { code: 'DATA_DAMAGED' })
  const fillDisk = async draft => {
    for (const path of [draft, `${draft}-journal`]) writeFileSync(path, 'half')
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' })
  }
  await t.rejects(writeWholeFile(out, 0o666, fillDisk), { message: /january.csv .*Free some space/ })
  t.strictSame(readdirSync(dirname(out)), ['january.csv'])
  t.equal(readFileSync(out, 'utf8'), 'the last report')
})
