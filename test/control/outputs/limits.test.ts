import t from 'tap'
import { HOUR, MINUTE } from '../../../src/base/duration.ts'
import { profileWith, story } from './story.ts'

t.test('each line is claimed at its safe level, and never shows another', async t => {
  const rig = await story(t)
  await rig.restart()
  await rig.stop()
  const seen = gpio => [...new Set(rig.board.levels(gpio))]
  t.strictSame([17, 22, 24].map(seen), [[1], [0], [1]])
})

for (const limit of ['maxOn: 1m', 'maxOnPerDay: 1h', 'interlock: [fan]']) {
  t.test(`a safe-on output cannot have ${limit}`, async t => {
    const fridge = `{ driver: relay, gpio: 24, safe: on, ${limit} }`
    await t.rejects(story(t, profileWith({ fridge })), { code: 'INVALID_PROFILE', message: /BAD_LIMIT/ })
  })
}

t.test('a run ends on time, and the log says who asked and why', async t => {
  const rig = await story(t)
  await rig.say('turn on the pump for 20 seconds')
  await rig.advance(19_999)
  t.ok(rig.isOn('pump'))
  await rig.advance(1)
  t.notOk(rig.isOn('pump'))
  t.has((await rig.put('pump', { on: true })).body.error, { code: 'MIN_OFF', retryInMs: 10 * MINUTE })
  t.match((await rig.get('/api/actions')).actions, [
    { by: 'owner', outcome: 'refused', code: 'MIN_OFF' },
    { by: 'guard', code: 'TIME_UP', reason: 'its time was up (20s)' },
    { by: 'owner', outcome: 'done', reason: 'turn on the pump for 20 seconds' },
  ])
})

t.test('a repeated on does not extend maxOn, and a forced stop rests for a minute', async t => {
  const rig = await story(t)
  for (let minute = 0; minute < 10; minute++) {
    await rig.attempt('fan', true, '1h')
    await rig.advance('1m')
  }
  t.strictSame(rig.history('fan'), ['off', 'on', 'off'])
  await rig.advance(59_999)
  t.equal(await rig.attempt('fan', true), 'MIN_OFF')
  await rig.advance(1)
  t.equal(await rig.attempt('fan', true), 'done')
  t.equal(await rig.attempt('fan', false), 'done')
  t.equal(await rig.attempt('fan', true), 'done', 'a stop that was asked for needs no rest')
})

t.test('maxOnPerDay is a rolling 24 hours, which midnight does not reset', async t => {
  const rig = await story(t, undefined, { start: '2027-01-04T22:00:00Z' })
  for (const time of ['60s', '60s', '40s', '60s']) {
    await rig.attempt('pump', true, time)
    await rig.advance('20m')
  }
  t.has(rig.actions.at(-1), { code: 'DAILY_LIMIT', ranMs: 20_000 })
  await rig.restart({ down: 23 * HOUR - 20 * MINUTE - 5000 })
  t.has((await rig.put('pump', { on: true })).body.error, { code: 'DAILY_LIMIT' })
  await rig.advance('5s')
  t.equal(await rig.attempt('pump', true), 'done')
})

t.test('a run lasts its monotonic time, whatever the wall clock does', async t => {
  const rig = await story(t)
  await rig.attempt('fan', true, '300s')
  for (const time of [rig.clock.now() - HOUR, 0, '2099-01-01']) {
    rig.clock.setWall(time)
    await rig.advance(99_999)
  }
  t.ok(rig.isOn('fan'))
  await rig.advance(3)
  t.notOk(rig.isOn('fan'))
})

t.test('a safe-on output is limited by maxOff, and only its minOff delays a return to safe', async t => {
  const rig = await story(t)
  await rig.attempt('fridge', false)
  await rig.advance('4m')
  t.equal(await rig.attempt('fridge', true), 'MIN_OFF')
  await rig.advance('56m')
  t.equal(await rig.attempt('fridge', false), 'MIN_ON')
  await rig.advance('2m')
  t.has(await rig.command('fridge', false, '10s'), { grantedMs: 5 * MINUTE })
  await rig.stop()
  t.strictSame(rig.history('fridge'), ['on', 'off', 'on', 'off', 'on'], 'a shutdown ignores even that')
})

t.test('an interlock binds both ways', async t => {
  const rig = await story(t)
  await rig.attempt('heater', true)
  t.has((await rig.put('fan', { on: true })).body.error, { code: 'INTERLOCKED', blockedBy: 'heater' })
  await rig.attempt('heater', false)
  await rig.attempt('fan', true)
  t.equal(await rig.attempt('heater', true), 'INTERLOCKED')
})

t.test('of two interlocked outputs asked for at the same moment, one starts', async t => {
  const rig = await story(t)
  const actions = await Promise.all([rig.command('heater', true), rig.command('fan', true)])
  t.has(actions, [{ outcome: 'done' }, { code: 'INTERLOCKED' }])
  t.strictSame(rig.history('fan'), ['off'])
  await rig.restart({ how: 'kill' })
  t.strictSame(await rig.logOf('fan'), ['on refused INTERLOCKED'], 'its grant was taken back')
})

t.test('a rule cannot outdo a limit, and alerts once', async t => {
  const rules = 'rules: { always: { during: 00:00-23:59, hold: pump } }'
  const rig = await story(t, profileWith({}, rules))
  await rig.advance('3h')
  t.equal(rig.history('pump').filter(state => state === 'on').length, 3)
  t.equal(rig.events().filter(event => event === 'raised rule:always:refused:pump').length, 1)
})

t.test('a stuck line raises one alert, holds its interlock, and is tried until it lets go', async t => {
  const rig = await story(t)
  await rig.attempt('fan', true)
  rig.stuck.add(22)
  t.equal(await rig.attempt('fan', false), 'HARDWARE')
  await rig.advance('30s')
  t.equal((await rig.get('/api/devices')).outputs.fan.on, true)
  t.equal(await rig.attempt('heater', true), 'INTERLOCKED')
  rig.stuck.clear()
  await rig.advance('1s')
  t.strictSame(await rig.logOf('fan'), ['on', 'off refused HARDWARE', 'off'])
  t.has(rig.actions.at(-1), { by: 'owner', ranMs: 31_000 })
  t.strictSame(rig.events(), ['raised output:fan', 'resolved output:fan'])
})

t.test('a line that will not go on costs no time and no rest', async t => {
  const rig = await story(t)
  rig.stuck.add(17)
  t.equal(await rig.attempt('pump', true), 'HARDWARE')
  rig.stuck.clear()
  await rig.restart({ how: 'kill' })
  t.strictSame(rig.alerts(), [], 'the start has shown that the line works')
  t.equal(await rig.attempt('pump', true), 'done')
})

t.test('a line stuck at shutdown leaves no timer to keep the process alive', async t => {
  const rig = await story(t)
  await rig.attempt('fan', true)
  rig.stuck.add(22)
  await t.rejects(rig.stop(), { message: /fan: The line is stuck/ })
  rig.clock.after = () => t.fail('a timer is still running')
  await rig.advance('10s')
})
