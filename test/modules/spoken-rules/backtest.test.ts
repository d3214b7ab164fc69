// oxlint-disable unicorn/no-thenable -- `then` is a rule's list of steps
import { setImmediate } from 'node:timers/promises'
import t from 'tap'
import { CAVEAT, drySpells, propose, startBed, until, WATER } from './support.ts'

const COVERED = 'Readings cover 100% of that time.'
const findingsOf = async (rig, rule) => (await propose(rig, 'new', rule)).body.findings

/** Half a day, dry from 07:00 and from 09:00. */
async function afterMorning(t, sections = {}, minutes = 20) {
  const rig = await startBed(t, sections)
  await drySpells(rig, ['04T07:00', '04T09:00'], minutes)
  await until(rig, '04T12:00')
  return rig
}

t.test('the backtest foretells exactly what the same rule does in a profile', async t => {
  const rule = { ...WATER, for: '5m', repeat: '7m' }
  const real = await afterMorning(t, { rules: { water: rule } }, 50)
  const { backtest } = (await propose(await afterMorning(t, {}, 50), 'water', rule)).body
  const runs = real.actions.filter(action => action.ranMs)
  t.strictSame(
    runs.map(run => run.ranMs),
    [20_000, 20_000, 40_000, 20_000],
  )
  t.strictSame(
    backtest.runs.map(({ from, to }) => [Date.parse(from), Date.parse(to)]),
    runs.map(({ at, ranMs }) => [at - ranMs, at]),
  )
})

t.test('a rule that asks for more than a limit gets the limit', async t => {
  const { body } = await propose(await afterMorning(t), 'soak', {
    when: 'soil < 30',
    then: { turnOn: 'pump', for: '1h' },
  })
  t.match(body.description, 'turn on the pump for 1 h (its limit is 1 min at a time)')
  t.match(
    body.findings,
    'run 2 times, 1 min 40 s in all; the daily limit would have stopped it once; ' +
      'the limit on one run would have cut it short once.',
  )
  t.has(body.backtest.runs, [{ cutBy: 'MAX_ON' }, { cutBy: 'DAILY_LIMIT' }])
})

t.test("it shares the pump's rest and daily limit with the rules that are there", async t => {
  const rig = await afterMorning(t, {
    rules: { early: { at: '06:55', then: { turnOn: 'pump', for: '50s' } } },
  })
  t.equal(
    await findingsOf(rig, WATER),
    'In the last 12 h this would have run 2 times, 40 s in all; the rest between runs would have held it back once. ' +
      `With the other rules, the pump would have been on for 1 min 30 s, against 50 s without this one. ${COVERED} ${CAVEAT}`,
  )
})

t.test('it tells what an interlock would have taken from another output', async t => {
  const rig = await afterMorning(t, { rules: { warm: { during: '07:10-08:00', hold: 'heater' } } })
  t.match(
    await findingsOf(rig, { when: 'soil < 30', hold: 'fan' }),
    'run 2 times, 40 min in all. With the other rules, the heater would have been on for 40 min, against 50 min without',
  )
})

t.test('stops and alerts are counted, and no alert is sent', async t => {
  const rig = await afterMorning(t, { rules: { air: { at: '06:00', then: { turnOn: 'fan', for: '2h' } } } })
  t.match(
    await findingsOf(rig, { when: 'soil < 30', then: [{ turnOff: 'fan' }, { alert: 'Dry' }] }),
    'this would have ended a run once, and alerted 2 times. With the other rules, the fan would have been on for 1 h, against 2 h',
  )
  t.strictSame(rig.told, [])
})

t.test('it says how little history there was', async t => {
  const rig = await startBed(t)
  t.equal(await findingsOf(rig, WATER), 'There are no recorded readings to backtest it on yet.')
  await rig.advance('3h')
  rig.unplug('soil')
  await rig.advance('7h')
  t.equal(
    (await propose(rig, 'mean', { when: 'avg(soil, 2h) < 30', hold: 'fan' })).body.findings,
    'In the last 10 h this would have started no run. Readings cover 35% of that time. ' +
      `Its condition is unknown for the first 1 h, while it gathers readings. ${CAVEAT}`,
  )
})

t.test('a schedule needs no history', async t => {
  t.equal(
    await findingsOf(await startBed(t), {
      at: '06:30',
      days: 'weekdays',
      then: { turnOn: 'fan', for: '10m' },
    }),
    `In the last 7 d this would have run 5 times, 50 min in all. ${CAVEAT}`,
  )
})

t.test('a rule that would switch in a loop is refused', async t => {
  const { status, body } = await propose(await startBed(t), 'loop', { when: 'not fan', hold: 'fan' })
  t.equal(status, 400)
  t.match(body.error.message, 'endless loop')
})

t.test('stopping the agent ends a backtest', async t => {
  const rig = await startBed(t)
  const proposing = propose(rig, 'daily', { at: '06:30', then: { turnOn: 'fan', for: '10m' } })
  for (let turn = 0; turn < 2000; turn++) await setImmediate()
  await rig.stop()
  t.has((await proposing).body, { error: { code: 'STOPPING' } })
})

t.test('a busy rule is cut short, while the agent goes on timing its pump', async t => {
  const rig = await startBed(t)
  await rig.put('pump', { on: true, for: '5s' })
  let done = false
  const busy = { days: 'mon-sun', repeat: '2s', then: { turnOn: 'fan', for: '1s' } }
  const proposing = propose(rig, 'busy', busy).finally(() => (done = true))
  for (let turn = 0; turn < 2000; turn++) await setImmediate()
  await rig.advance('5s')
  t.strictSame([rig.history('pump'), done], [['off', 'on', 'off'], false])
  t.equal((await propose(rig, 'second', WATER)).status, 429, 'one backtest at a time')

  const { backtest, findings } = (await proposing).body
  t.match(findings, /^The backtest was too much work to finish\. In the 2 h 47 min from 2026-12-28 00:00/)
  t.has(backtest, { complete: false, runCount: 5011, runs: { length: 500 } })
  t.strictSame(rig.history('fan'), ['off'])
})
