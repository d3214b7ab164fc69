import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import t from 'tap'
import { History } from '../../../src/control/history/queries.ts'
import { buildReport, reportCsv, reportHtml } from '../../../src/control/history/report/index.ts'
import { profileWith, story } from '../../control/outputs/story.ts'
import { failure } from './card.ts'

const PROFILE = profileWith(
  { temp: '{ driver: ds18b20, every: 1m }' },
  'rules: { cool: { when: temp > 30, hold: fan, then: [{ alert: Hot }] } }',
)

t.test(
  'with a damaged page rules still run, the file is kept, the rest is copied and the loss is reported',
  async t => {
    const rig = await story(t, PROFILE, { values: { temp: 20 } })
    await rig.say('remember that the spare key is under the pot')
    await rig.attempt('heater', true, '1s')
    await rig.restart({ whileDown: () => rig.card.damage('actions') })
    rig.set('temp', 35)
    await rig.advance('59s')
    t.notOk(rig.isOn('fan'), 'its limit may have stopped it just before the damage')
    await rig.advance('1s')
    t.ok(rig.isOn('fan'))
    t.match(await rig.say('what do you remember about the spare key?'), 'under the pot')
    const kept = readdirSync(rig.folder).find(name => /^hercules\.db\.damaged-\w+$/.test(name))
    t.match((await rig.get('/api/alerts')).past.at(-1), {
      key: 'storage:damaged',
      message: `${kept}. Some or all of these may be lost: past switchings. All that could be read was copied. If you have a backup`,
    })
  },
)

const MISHAPS = {
  'damage met by a write': rig => {
    let met = false
    rig.runtime.records.store.withEveryWrite(() => {
      if (met) return
      met = true
      throw failure('SQLITE_CORRUPT')
    })
  },
  'a deleted database': rig => rig.card.deleteDatabase(),
}
for (const [name, happen] of Object.entries(MISHAPS)) {
  t.test(`${name} while running is reported, and limits and alerts outlive it`, async t => {
    const rig = await story(t, PROFILE, { values: { temp: 35 } })
    for (let run = 0; run < 3; run++) {
      await rig.attempt('pump', true)
      await rig.advance('11m')
    }
    happen(rig)
    await rig.until(rig.runtime.records.store.flush())
    await rig.advance('2m')
    await rig.restart({ how: 'kill' })
    t.equal(await rig.attempt('pump', true), 'DAILY_LIMIT')
    t.strictSame(
      rig.events().filter(event => /storage|guard|rule:cool$/.test(event)),
      ['raised rule:cool', 'raised storage:damaged'],
    )
    const { samples } = await rig.get('/api/history/temp')
    t.equal(Date.parse(samples.at(-1).at), rig.clock.now(), 'logging goes on')
  })
}

const zeroHeader = rig => writeFileSync(rig.card.file, Buffer.alloc(4096), { flag: 'r+' })
const DESTRUCTIONS = {
  'a zeroed header': rig => rig.restart({ whileDown: () => zeroHeader(rig) }),
  'a deleted file': rig => rig.restart({ whileDown: () => rig.card.deleteDatabase() }),
  'a zeroed header with no round mark': rig =>
    rig.restart({
      whileDown() {
        zeroHeader(rig)
        rmSync(join(rig.folder, 'storage.round'))
      },
    }),
  'a file deleted while running': async rig => {
    await rig.until(rig.runtime.records.store.flush())
    rig.card.deleteDatabase()
    await rig.advance('1m')
  },
}
for (const [name, destroy] of Object.entries(DESTRUCTIONS)) {
  t.test(`after ${name}, the lost log is a gap in the API, the CSV and the report`, async t => {
    const rig = await story(t, PROFILE, { values: { temp: 20 } })
    const from = new Date(rig.clock.now()).toISOString()
    await rig.advance('30m')
    await destroy(rig)
    await rig.advance('5m')
    await rig.restart()
    const period = `from=${from}&to=${new Date(rig.clock.now()).toISOString()}`
    const { samples, gaps } = await rig.get(`/api/history/temp?${period}`)
    const lost = gaps.filter(({ cause }) => cause === 'storage-failed')
    t.match(lost, [{ from, to: samples[0].at, detail: 'When it began is not known' }])
    t.equal(lost.length, 1)

    const history = new History(rig.runtime.records.store)
    const now = rig.clock.now()
    const report = buildReport(history, {
      from: Date.parse(from),
      to: now,
      now,
      timezone: 'UTC',
      title: 'Log',
    })
    t.match((await text(reportCsv(report))).split('\n')[1], /,gap,.*,storage-failed,/)
    t.match(await text(reportHtml(report)), /<path class="gap"[^]*<td>Storage failed</)
    t.has(history.chart('temp', report.from, now, 50).gaps[0], { cause: 'storage-failed', from: report.from })
    t.notMatch(JSON.stringify(history.gaps('temp', Date.parse(samples[0].at), now)), 'storage-failed')
    t.match(
      rig.told.find(({ key }) => key === 'storage:damaged').message,
      /all its records are lost: the log of readings, .* run "hercules-edge restore FILE"/i,
    )
  })
}
