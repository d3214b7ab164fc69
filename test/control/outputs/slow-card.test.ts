import t from 'tap'
import { DAY } from '../../../src/base/duration.ts'
import { profileWith, story } from './story.ts'

t.test('a move away from safe waits for its grant, and a move to safe waits for nothing', async t => {
  const rig = await story(t)
  rig.card.delayMs = 1000
  void rig.command('pump', true)
  await rig.advance(999)
  t.notOk(rig.isOn('pump'))
  await rig.advance(1)
  t.ok(rig.isOn('pump'))
  let answered = false
  const off = rig.command('pump', false).then(() => (answered = true))
  await rig.advance(0)
  t.notOk(rig.isOn('pump'))
  t.notOk(answered, 'the answer waits until the log is on the card')
  await rig.until(off, 100)
})

t.test('an off cancels an on whose grant is still being written', async t => {
  const rig = await story(t)
  rig.card.delayMs = 1000
  const on = rig.command('pump', true)
  await rig.advance(500)
  void rig.command('pump', false)
  t.has(await rig.until(on, 100), { outcome: 'refused', code: 'CANCELLED' })
  t.strictSame(rig.history('pump'), ['off'])
  await rig.restart({ how: 'power-cut' })
  t.equal(await rig.attempt('pump', true), 'done', 'and nothing is charged for it')
})

t.test('a run that ends while its extension is being written stays ended', async t => {
  const rig = await story(t)
  await rig.attempt('pump', true, '10s')
  await rig.advance(9500)
  rig.card.delayMs = 1000
  t.has(await rig.until(rig.command('pump', true, '30s'), 100), { code: 'CANCELLED' })
  t.strictSame(rig.history('pump'), ['off', 'on', 'off'])
})

t.test('a stop while a grant is being written leaves no phantom run', async t => {
  const rig = await story(t)
  rig.card.delayMs = 100
  void rig.command('pump', true)
  await rig.advance(50)
  await rig.restart({ whileDown: () => rig.card.recover() })
  t.strictSame(rig.history('pump'), ['off'])
  t.equal(await rig.attempt('pump', true), 'done')
})

t.test('with a sync that never returns, runs end on time, commands are answered and rules go on', async t => {
  const door = '{ driver: gpio-input, gpio: 27 }'
  const rig = await story(t, profileWith({ door }, 'rules: { air: { when: door, hold: fan } }'), {
    values: { door: 0 },
  })
  await rig.attempt('pump', true, '5s')
  rig.card.delayMs = DAY
  const late = rig.command('heater', true)
  rig.set('door', 1)
  await rig.advance('5s')
  t.notOk(rig.isOn('pump'))
  t.has(await rig.until(late, 1000), { outcome: 'refused', code: 'STORAGE' })
  await rig.advance('1m')
  t.ok(rig.isOn('fan'))
  t.equal(await rig.attempt('pump', true), 'MIN_OFF')
  t.match(rig.alerts(), [{ key: 'storage:failing', message: /does not answer/ }])
  t.equal((await rig.get('/api/health')).status, 'degraded')

  rig.card.recover()
  await rig.advance('1m')
  t.strictSame(rig.alerts(), [])
  await rig.restart({ how: 'power-cut' })
  t.strictSame(await rig.logOf('pump'), ['on', 'off TIME_UP', 'on refused MIN_OFF'])
})

t.test(
  'with a failing card limits count in memory, and a restart takes the daily limit for spent',
  async t => {
    const rig = await story(t)
    rig.card.failing = true
    for (const expected of ['done', 'done', 'done', 'DAILY_LIMIT']) {
      t.equal(await rig.attempt('pump', true), expected)
      await rig.advance('11m')
    }
    t.strictSame(rig.events(), ['raised storage:failing'])
    await rig.restart({ how: 'power-cut', whileDown: () => (rig.card.failing = false) })
    t.equal(await rig.attempt('pump', true), 'DAILY_LIMIT')
    t.equal(rig.events().at(-1), 'raised guard:no-record')
  },
)
