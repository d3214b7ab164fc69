import { readdirSync } from 'node:fs'
import t from 'tap'
import { profileWith, story } from '../guard/story.ts'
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
    await rig.advance(0)
    t.ok(rig.isOn('fan'))
    t.match(await rig.say('what do you remember about the spare key?'), 'under the pot')
    const kept = readdirSync(rig.folder).find(name => /^hercules\.db\.damaged-\w+$/.test(name))
    t.match((await rig.get('/api/alerts')).past.at(-1), {
      key: 'storage:damaged',
      message: `${kept}. Records may be missing from: actions.`,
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
