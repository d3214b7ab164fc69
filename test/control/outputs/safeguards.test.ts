import t from 'tap'
import { garden, gardenProfile } from '../rules/garden.ts'
import { load } from '../rules/support.ts'

const WATER = 'water: { during: 09:00-12:00, hold: pump }'
const FLOW = 'expect: { that: flow > 1, within: 30s }'
const WARMER = 'expect: { rises: temp, by: 0.5, within: 45m }'

t.test('requires binds the owner too, with or without force', async t => {
  const rig = await garden(t, { pump: 'requires: [temp > 0, not empty]' })
  await rig.put('pump', { on: true, force: true })
  await rig.change('empty', 1)
  t.has(await rig.put('pump', { on: true, force: true }), {
    status: 409,
    body: { error: { code: 'BLOCKED' } },
  })
  t.strictSame(await rig.logOf('pump'), ['on', 'off BLOCKED', 'on refused BLOCKED'])
  t.equal(
    await rig.say('turn on the pump'),
    'I did not turn on the pump: it requires not empty (empty = on). It can run once that is true.',
  )
  t.match(
    await rig.say('why is the pump off?'),
    /^The pump is off\. It is held back: it requires not empty.*\n.*what it requires stopped being true/,
  )
})

t.test(
  'a blocked rule keeps trying, and alerts after two minutes of unknown or an hour of false',
  async t => {
    const rig = await garden(t, { pump: 'requires: not empty', rules: WATER })
    rig.unplug('empty')
    await rig.advance('299s')
    t.strictSame(rig.raised(), ['channel:empty warning'])
    await rig.advance('1s')
    t.match(rig.alerts().at(-1), {
      key: 'rule:water:refused:pump',
      message: /not empty \(empty = \?\), which is not known/,
    })
    await rig.change('empty', 0, '1m')
    t.strictSame([rig.moves('pump'), rig.raised()], [['09:00:00 on', '09:03:00 off', '09:05:00 on'], []])

    const dry = await garden(t, { pump: 'requires: not empty', rules: WATER }, { empty: 1 })
    await dry.advance('59m')
    t.strictSame(dry.told, [])
    await dry.advance('1m')
    t.strictSame(dry.raised(), ['rule:water:refused:pump warning'])
  },
)

t.test('a scheduled run that requires costs is told', async t => {
  const rig = await garden(
    t,
    { pump: 'requires: not empty', rules: 'dose: { at: "09:05", then: [{ turnOn: pump, for: 1m }] }' },
    { empty: 1 },
  )
  await rig.advance('8m')
  t.match(rig.told, [{ message: 'Rule dose cannot switch pump: it requires not empty (empty = on).' }])
})

t.test('an output can require another, and an edit binds the present run', async t => {
  const rig = await garden(t, { heater: 'requires: fan' })
  t.equal(await rig.attempt('heater', true), 'BLOCKED')
  await rig.attempt('fan', true, '1m')
  await rig.attempt('heater', true)
  await rig.attempt('pump', true)
  await rig.advance('2m')
  await rig.reload(gardenProfile({ pump: 'requires: temp > 90 °F' }))
  t.strictSame([rig.moves('heater').at(-1), rig.moves('pump').at(-1)], ['09:01:00 off', '09:02:00 off'])
})

t.test('a dry pump is locked, across a power cut and a new name, until the owner unlocks it', async t => {
  const rig = await garden(t, { pump: FLOW, rules: WATER })
  await rig.advance('10m')
  await rig.change('flow', 0, '20s')
  await rig.change('flow', 5, '40s')
  await rig.change('flow', 0, '1m')
  t.strictSame(rig.moves('pump'), ['09:00:00 on', '09:11:30 off'])
  rig.set('flow', 5)
  await rig.restart({ how: 'power-cut' })
  t.strictSame(rig.events(), ['raised lock:pump'])
  t.equal(
    await rig.say('turn on the pump'),
    'I did not turn on the pump: it is locked, because it ran for 30 s without flow > 1 (flow = 0 l/min). Find the cause, then say "unlock the pump".',
  )
  await rig.reload(gardenProfile({ rules: WATER }).replaceAll('pump', 'drip'))
  t.has(await rig.put('drip', { on: true, force: true }), { body: { error: { code: 'LOCKED' } } })
  t.strictSame(rig.raised(), ['lock:drip critical'])
  t.equal((await rig.api('DELETE', '/api/outputs/drip/lock')).status, 200)
  await rig.restart({ how: 'power-cut' })
  t.strictSame([rig.isOn('drip'), rig.raised()], [true, []])
})

t.test('the time without an effect is summed over rests, and an unknown effect is none', async t => {
  const rig = await garden(
    t,
    { pump: FLOW, rules: 'dose: { when: temp > 0, repeat: 10m, then: [{ turnOn: pump, for: 20s }] }' },
    { flow: 'unplugged' },
  )
  await rig.advance('1h')
  t.strictSame(rig.moves('pump'), ['09:00:00 on', '09:00:20 off', '09:10:00 on', '09:10:10 off'])
})

t.test('and over power cuts that come sooner than it', async t => {
  const rig = await garden(t, { pump: FLOW, rules: WATER }, { flow: 0 })
  let ranMs = 0
  while (rig.isOn('pump') && ranMs < 60_000) {
    await rig.advance('5s')
    ranMs += 5000
    await rig.restart({ how: 'power-cut' })
  }
  t.equal(ranMs, 25_000, 'each cut is charged up to the next look')
  t.strictSame(rig.raised(), ['lock:pump critical'])
})

t.test('a run that is shorter than the time between reads still shows its effect', async t => {
  const rules = 'dose: { when: temp > 0, repeat: 10m, then: [{ turnOn: pump, for: 20s }] }'
  const flow = 'simulate: { typical: 0, swing: 0, effects: { pump: 60 } }'
  const rig = await garden(t, { pump: FLOW, flow, rules }, { flow: 0 })
  for (let dose = 0; dose < 4; dose++) {
    rig.release('flow')
    await rig.advance('21s')
    await rig.change('flow', 0, '579s')
  }
  t.strictSame([rig.moves('pump').length, rig.told], [9, []])
})

for (const [run, within] of [
  ['10s', '2m'],
  ['2s', '30s'],
]) {
  t.test(`and so does a run of ${run} with ${within} to show it`, async t => {
    const rules = `dose: { when: temp > 0, repeat: 1m, then: [{ turnOn: pump, for: ${run} }] }`
    const flow = 'simulate: { typical: 0, swing: 0, effects: { pump: 600 } }'
    const rig = await garden(t, { pump: FLOW.replace('30s', within), flow, rules }, { flow: 0 })
    for (let dose = 0; dose < 20; dose++) {
      rig.release('flow')
      await rig.advance('11s')
      await rig.change('flow', 0, '49s')
    }
    t.strictSame([rig.moves('pump').length, rig.told], [41, []])
  })
}

t.test('an effect that ends between two ordinary reads is noticed in a tenth of within', async t => {
  const flow = 'simulate: { typical: 0, swing: 0 }'
  const rig = await garden(t, { pump: FLOW, flow, rules: WATER })
  const reads = []
  rig.runtime.control.sensors.events.subscribe(
    ({ channel }) => channel === 'flow' && reads.push(rig.clock.monotonic()),
  )
  await rig.advance('30s')
  t.ok(reads.length >= 9, `${reads.length} reads`)
  t.equal(Math.max(...reads.slice(1).map((at, index) => at - reads[index])), 3000)
})

t.test('a timed run goes on after a slosh, for the rest of its time and no longer', async t => {
  const rules = 'dose: { at: "09:01", then: [{ turnOn: pump, for: 10m }] }'
  const rig = await garden(t, { pump: 'requires: not empty', rules })
  await rig.advance('5m')
  await rig.change('empty', 1, '2s')
  await rig.change('empty', 0, '1h')
  t.strictSame(
    [rig.moves('pump'), rig.told],
    [['09:01:00 on', '09:05:00 off', '09:05:02 on', '09:11:00 off'], []],
  )
  await rig.advance('23h')
  await rig.change('empty', 1, '10m')
  t.match(
    rig.told,
    [{ message: 'Rule dose cannot switch pump: it requires not empty' }],
    'one that cannot is told',
  )
})

t.test("a power cut in the day's run does not cost the next day's", async t => {
  const rules = 'dose: { at: "09:01", then: [{ turnOn: pump, for: 10m }] }'
  const rig = await garden(t, { pump: 'maxOnPerDay: 10m', rules })
  await rig.advance('3m')
  await rig.restart({ how: 'power-cut', down: '10m' })
  await rig.advance('1d')
  t.has(rig.actions.at(-1), { on: false, ranMs: 600_000 })
})

t.test('with its record gone, an output that a limit may have just stopped rests for a minute', async t => {
  const rig = await garden(t, { pump: 'maxOn: 2s, minOff: 3s' })
  await rig.attempt('pump', true)
  await rig.advance('5s')
  await rig.restart({ how: 'kill', whileDown: () => rig.card.deleteDatabase() })
  await rig.advance('59s')
  t.strictSame([await rig.attempt('pump', true), await rig.attempt('fan', true)], ['MIN_OFF', 'done'])
  await rig.advance('1s')
  t.equal(await rig.attempt('pump', true), 'done')
})

t.test('a heater that heats nothing is told of and runs on, until the air warms', async t => {
  const rig = await garden(
    t,
    { heater: `maxOn: 30m, ${WARMER}`, rules: 'frost: { when: temp < 5, hold: heater }' },
    { temp: 4 },
  )
  await rig.change('temp', 3, '45m')
  t.strictSame(rig.told, [], 'its rest is not running time')
  await rig.advance('1m')
  t.match(rig.alerts(), [
    {
      key: 'expect:heater',
      severity: 'warning',
      message: 'heater has run for 45m without temp +0.5 °C (temp = 3 °C).',
    },
  ])
  t.ok(rig.isOn('heater'))
  await rig.change('temp', 3.5)
  t.strictSame(rig.raised(), [])
})

t.test('a rise counts from the lowest point, over several runs, but not during a rest', async t => {
  const rig = await garden(t, { heater: WARMER.replace('0.5', '0.9 °F') + ', otherwise: lock' })
  const run = async (...temperatures) => {
    await rig.attempt('heater', true, '20m')
    for (const value of temperatures) await rig.change('temp', value, '5m')
    await rig.advance('30m')
  }
  await run(15, 15.3)
  await run(15.5)
  for (const value of [20, 25]) {
    t.strictSame(rig.told, [])
    await rig.change('temp', value)
    await run()
  }
  t.strictSame(rig.raised(), ['lock:heater critical'])
})

t.test('falls is the same downwards, and that can only alert', async t => {
  const fan =
    'expect: [{ falls: temp, by: 1, within: 10m }, { that: flow > 9, within: 15m, otherwise: alert }]'
  const rig = await garden(t, { fan })
  await rig.attempt('fan', true)
  for (const value of [19, 18, 17]) await rig.change('temp', value, '9m')
  t.strictSame([rig.raised(), rig.isOn('fan')], [['expect:fan:2 warning'], true])
})

t.test('limits follow the pin through a new name, also one made while the agent was down', async t => {
  const profile = name => gardenProfile({ pump: 'maxOnPerDay: 2m, minOff: 10m' }).replace('pump', name)
  const rig = await garden(t, { pump: 'maxOnPerDay: 2m, minOff: 10m' })
  await rig.attempt('pump', true, '1m')
  await rig.advance('1m')
  await rig.reload(profile('drip'))
  t.equal(await rig.attempt('drip', true), 'MIN_OFF')
  await rig.advance('10m')
  t.has(await rig.command('drip', true), { grantedMs: 60_000 })
  await rig.restart({ how: 'kill', whileDown: () => rig.write(profile('hose')) })
  await rig.advance('1h')
  t.equal(await rig.attempt('hose', true), 'DAILY_LIMIT')
})

for (const [keys, problem] of [
  ['requires: not emty', /devices\.pump\.requires.*no channel "emty"\. Did you mean empty/],
  ['requires: ', /requires: This has no value/],
  ['requires: flow', /devices\.pump\.requires/],
  ['expect: { that: flow > 1 }', /within/],
  ['expect: { within: 1m }', /exactly one of that, rises and falls/],
  ['expect: { rises: temp, within: 1m }', /by how much temp must move/],
  ['expect: { rises: temp, by: 1 kg, within: 1m }', /temp is in °C, not kg/],
  ['expect: { rises: empty, by: 1, within: 1m }', /Write "that: empty"/],
  ['otherwise: lock', /Add expect/],
  ['safe: on, requires: not empty', /Remove requires/],
  [`safe: on, ${FLOW}`, /Remove expect/],
  ['minOn: 5m, maxOn: 1m', /Raise maxOn/],
  ['maxOn: always', /a duration such as 30s, or forever/],
]) {
  t.test(`the profile refuses ${keys}`, t => t.rejects(load(gardenProfile({ pump: keys })), problem))
}
