import t from 'tap'
import { Names } from '../../../src/control/expressions/names.ts'
import { parseCondition } from '../../../src/control/expressions/parser.ts'
import { Trends } from '../../../src/control/expressions/trends.ts'
import { DAY, HOUR, SECOND } from '../../../src/base/duration.ts'
import { startRig } from '../../support/rig.ts'

const profile = rules => `
devices:
  t: { driver: ds18b20, every: 1s }
  pump: { driver: relay, gpio: 17, maxOn: 2s }
  fan: { driver: relay, gpio: 22 }
rules: { ${rules} }`

t.test(
  'a week of samples is read in slices between which timers run, and is unknown until whole',
  async t => {
    const { runtime, clock } = await startRig(t, profile(''))
    const names = new Names(runtime.profile)
    const [term] = parseCondition('avg(t, 7d) > 0', names).terms
    const now = clock.now()
    let slices = 0
    function* recent() {
      for (; slices < 168; slices++) {
        const from = now - 7 * DAY + slices * HOUR
        yield Array.from({ length: 360 }, (_, i) => ({
          at: from + i * 10 * SECOND,
          value: slices < 126 ? 40 : 0,
        }))
      }
    }
    const filled = []
    const trends = new Trends({ ...runtime.records, recent }, channel => filled.push(channel))
    trends.configure([term], names)
    trends.add('t', { value: 0, at: now, monotonic: clock.monotonic() })
    const seen = []
    const look = () => {
      if (filled.length > 0) return
      seen.push([slices, trends.value(term)])
      clock.after(0, look)
    }
    look()
    await clock.advance(0)
    t.equal(Math.max(...seen.map(([count], turn) => count - (seen[turn - 1]?.[0] ?? 0))), 4)
    t.strictSame(new Set(seen.map(([, value]) => value)), new Set([undefined]))
    t.strictSame([filled, Math.round(trends.value(term))], [['t'], 30])
  },
)

t.test('a new rule acts on all of its history, and never on the old part alone', async t => {
  const rig = await startRig(t, profile(''), { values: { t: 40 } })
  await rig.advance('2h')
  rig.set('t', 0)
  await rig.advance('1h')
  const { history } = rig.runtime.control
  await rig.runtime.records.store.flush()
  t.equal(Math.max(...[...history.recent('t', 0)].map(slice => slice.length)), 1024)
  await rig.reload(
    profile('hot: { when: "avg(t, 3h) > 30", hold: pump }, mild: { when: "avg(t, 3h) > 26", hold: fan }'),
  )
  await rig.advance(0)
  t.strictSame([rig.history('pump'), rig.history('fan')], [['off'], ['off', 'on']])
})
