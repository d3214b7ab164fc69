import t from 'tap'
import { garden, gardenProfile } from './garden.ts'

const WATER = 'water: { during: 09:00-10:00, hold: pump }'
const PROTECT = 'protect: { when: empty, then: [{ turnOff: pump }] }'
const DRY = 'dry: { when: pump and flow < 1, for: 30s, then: [{ turnOff: pump }] }'

t.test('a stop ends a hold, and the hold comes back when the stop is over', async t => {
  const rig = await garden(t, {
    rules: `${WATER}\nprotect: { when: empty and pump, then: [{ turnOff: pump }] }`,
  })
  await rig.advance('10m')
  await rig.change('empty', 1, '20m')
  t.strictSame(await rig.view('pump'), {
    on: false,
    blocked: { blockedBy: 'rule:protect', condition: 'empty and pump (empty = on, pump = off)' },
  })
  await rig.change('empty', 0, '1h')
  t.strictSame(rig.moves('pump'), ['09:00:00 on', '09:10:00 off', '09:30:00 on', '10:00:00 off'])
  t.strictSame(rig.told, [])
})

t.test('a stop that already lasts refuses a schedule and a person, by name', async t => {
  const rig = await garden(
    t,
    { rules: `${PROTECT}\ndose: { at: "09:05", then: [{ turnOn: pump, for: 1m }] }` },
    { empty: 1 },
  )
  await rig.advance('1h')
  t.match(rig.actions, [{ by: 'rule:dose', code: 'BLOCKED', blockedBy: 'rule:protect' }])
  t.has(await rig.put('pump', { on: true }), {
    status: 409,
    body: { error: { code: 'BLOCKED', blockedBy: 'rule:protect' } },
  })
  t.equal(
    await rig.say('turn on the pump'),
    'I did not turn on the pump: rule protect forbids it, empty (empty = on). That lasts until the rule ends, unless the owner adds "anyway".',
  )
  t.match(await rig.say('включи насос'), /^Насос не включён: это запрещает правило protect, .*«всё равно»\.$/)
  t.strictSame(rig.history('pump'), ['off'])
})

t.test("a stop ends a person's run, and one that is still being recorded", async t => {
  const rig = await garden(t, { rules: PROTECT })
  await rig.put('pump', { on: true, for: '20s' })
  await rig.advance('5s')
  await rig.change('empty', 1)
  await rig.change('empty', 0, '1m')
  t.strictSame(rig.moves('pump'), ['09:00:00 on', '09:00:05 off'])
  rig.card.delayMs = 1000
  const asked = rig.command('pump', true)
  await rig.advance(500)
  rig.set('empty', 1)
  t.has(await rig.until(asked, 100), { code: 'BLOCKED' })
  rig.card.recover()
})

t.test('force overrules the stops that stand, for that run only, and no later one', async t => {
  const rig = await garden(
    t,
    { rules: `${WATER}\n${PROTECT}\nhot: { when: temp > 40, then: [{ turnOff: pump }] }` },
    { empty: 1 },
  )
  await rig.put('pump', { on: true, for: '1m', force: true })
  await rig.advance('5m')
  await rig.put('pump', { on: true, for: '10m', force: true })
  await rig.advance('1m')
  await rig.change('temp', 45, '1m')
  t.strictSame(rig.moves('pump'), ['09:00:00 on', '09:01:00 off', '09:05:00 on', '09:06:00 off'])
  t.has(
    rig.actions.findLast(action => action.changed),
    { by: 'rule:hot' },
  )
})

t.test(
  'a block that has begun outlasts its sensor, a power cut and the gap between when and until',
  async t => {
    const rig = await garden(
      t,
      { rules: `${WATER}\nhot: { when: temp > 40, until: temp < 30, then: [{ turnOff: pump }] }` },
      { temp: 45 },
    )
    rig.unplug('temp')
    await rig.advance('10m')
    await rig.restart({ how: 'power-cut' })
    await rig.advance('10m')
    await rig.change('temp', 35, '10m')
    t.strictSame(rig.history('pump'), ['off'])
    await rig.change('temp', 25)
    t.ok(rig.isOn('pump'))
  },
)

t.test("nothing starts before a stop rule's sensor has been read", async t => {
  const rig = await garden(t, { rules: `${WATER}\n${PROTECT}` }, { empty: 'unplugged' })
  await rig.advance('1m')
  await rig.change('empty', 1, '1h')
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('a stop that keeps the watering away for over a day is told, once', async t => {
  const rig = await garden(
    t,
    { rules: `${PROTECT}\ndose: { at: "10:00", then: [{ turnOn: pump, for: 1m }] }` },
    { empty: 1 },
  )
  await rig.advance('1d')
  t.strictSame(rig.told, [])
  await rig.advance('3d')
  t.strictSame(rig.events(), ['raised rule:dose:refused:pump'])
  t.match(rig.told[0].message, 'rule protect has forbidden it for a day or more, empty (empty = on)')
})

t.test('during limits a stop', async t => {
  const rig = await garden(
    t,
    { rules: `${WATER}\nquiet: { when: empty, during: 09:10-09:20, then: [{ turnOff: pump }] }` },
    { empty: 1 },
  )
  await rig.advance('30m')
  t.strictSame(rig.moves('pump'), ['09:00:00 on', '09:10:00 off', '09:20:00 on'])
})

t.test(
  'with for, time counts from the start, and rests grow across a restart until a run goes well',
  async t => {
    const rig = await garden(t, { rules: `${WATER}\n${DRY}` }, { flow: 0 })
    await rig.advance('10m')
    t.match(
      await rig.say('is the pump on?'),
      'The pump is off. Rule dry stopped it, so rules wait another 6 min.',
    )
    await rig.restart({ how: 'kill' })
    await rig.advance('10m')
    t.strictSame(rig.events(), ['raised stopped:pump'])
    await rig.change('flow', 5, '20m')
    t.strictSame(rig.moves('pump'), [
      '09:00:00 on',
      '09:00:30 off',
      '09:05:30 on',
      '09:06:00 off',
      '09:16:00 on',
      '09:16:30 off',
      '09:36:30 on',
    ])
    t.strictSame(rig.events(), ['raised stopped:pump', 'resolved stopped:pump'])
  },
)

t.test("such a rule's own alert stays until a run goes well, or the owner hands the output back", async t => {
  const rules = `${WATER}\n${DRY.replace('}] }', '}, { alert: Dry }] }')}`
  const rig = await garden(t, { rules }, { flow: 0 })
  await rig.advance('3m')
  t.strictSame(rig.events(), ['raised rule:dry'])
  rig.set('flow', 5)
  await rig.api('DELETE', '/api/outputs/pump/manual')
  await rig.advance(0)
  t.strictSame([rig.isOn('pump'), rig.raised()], [true, []])
})

t.test('a person can prime a pump past such a rule', async t => {
  const rig = await garden(t, { rules: DRY }, { flow: 0 })
  await rig.put('pump', { on: true, for: '2m', force: true })
  await rig.advance('5m')
  t.strictSame(rig.moves('pump'), ['09:00:00 on', '09:02:00 off'])
})

t.test('a rule that only times an output out raises nothing and delays nothing', async t => {
  const rules =
    'press: { when: empty, then: [{ turnOn: fan }] }\ntimer: { when: fan, for: 10m, then: [{ turnOff: fan }] }'
  const rig = await garden(t, { rules })
  for (const _ of [1, 2]) {
    await rig.change('empty', 1, '1s')
    await rig.change('empty', 0, '10m')
  }
  t.strictSame(rig.moves('fan'), ['09:00:00 on', '09:10:00 off', '09:10:01 on', '09:20:01 off'])
  t.strictSame(rig.told, [])
})

t.test('for safe: on, turnOn is the stop, and it waits only for a compressor', async t => {
  const fridge = 'driver: relay, gpio: 24, safe: on, minOff: 5m'
  const rig = await garden(t, { fridge, rules: 'warm: { when: temp > 25, then: [{ turnOn: fridge }] }' })
  await rig.put('fridge', { on: false, for: '8h' })
  await rig.change('temp', 30, '10m')
  t.strictSame(rig.moves('fridge'), ['09:00:00 off', '09:05:00 on'])
  t.equal(await rig.attempt('fridge', false), 'BLOCKED')
})

t.test('an edit that removes or adds a stop takes effect at once', async t => {
  const rig = await garden(t, { rules: `${WATER}\n${PROTECT}` }, { empty: 1 })
  await rig.advance('1m')
  await rig.reload(gardenProfile({ rules: WATER }))
  await rig.advance('1m')
  await rig.reload(gardenProfile({ rules: `${WATER}\n${PROTECT}` }))
  t.strictSame(rig.moves('pump'), ['09:01:00 on', '09:02:00 off'])
})
