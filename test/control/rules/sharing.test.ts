import fc from 'fast-check'
import t from 'tap'
import { profileWith, story } from './story.ts'

const COOL = '  cool: { when: temp > 30, hold: fan }\n'
const refusals = rig => rig.actions.filter(({ outcome }) => outcome === 'refused').map(({ code }) => code)

t.test("one rule's end, or its shorter run, does not cut another's", async t => {
  const rig = await story(t, `${COOL}  air: { when: door, then: [{ turnOn: fan, for: 10m }] }`, {
    values: { temp: 35 },
  })
  await rig.change('door', 1, '15m')
  await rig.change('door', 0)
  await rig.change('door', 1, '5m')
  await rig.change('temp', 20, '1h')
  t.strictSame(rig.moves('fan'), ['09:00:00 on', '09:25:00 off'])
})

t.test('the highest level wins while its rule wants it', async t => {
  const rules = `
  dim: { when: temp < 25, hold: lamp, level: 30% }
  bright: { when: door, then: [{ turnOn: lamp, for: 1m }] }`
  const rig = await story(t, rules)
  await rig.change('door', 1, '2m')
  await rig.change('temp', 26)
  t.strictSame(
    rig.actions.map(({ level }) => level),
    [0.3, 1, 0.3, 0],
  )
})

t.test("a schedule's turnOff ends runs but not holds", async t => {
  const rules = `${COOL}
  start: { when: soil < 30, then: [{ turnOn: fan }, { turnOn: lamp }] }
  stop: { at: "09:01", then: [{ turnOff: fan }, { turnOff: lamp }] }`
  const rig = await story(t, rules, { values: { temp: 35, soil: 10 } })
  await rig.advance('2m')
  await rig.change('temp', 20)
  t.strictSame(rig.moves('lamp'), ['09:00:00 on', '09:01:00 off'])
  t.strictSame(rig.moves('fan'), ['09:00:00 on', '09:02:00 off'])
})

t.test('a hold comes back after each rest, until the day is used up', async t => {
  const rig = await story(t, '  soak: { when: soil < 30, hold: pump }', { values: { soil: 10 } })
  await rig.advance('5m')
  t.strictSame(rig.told, [], 'a rest is routine')
  await rig.advance('2h')
  t.strictSame(rig.starts('pump'), ['01-04T09:00', '01-04T09:11', '01-04T09:22'])
  t.strictSame(rig.raised(), ['rule:soak:refused:pump warning'])
  t.strictSame(rig.rule('soak').waitingFor, ['pump'])
  t.strictSame(refusals(rig), [])
  await rig.change('soil', 50)
  t.strictSame(rig.raised(), [])
})

t.test('a refused run is logged once, and starts when it can if its condition still holds', async t => {
  const rig = await story(t, '  water: { when: soil < 30, then: [{ turnOn: pump, for: 20s }] }', {
    values: { soil: 10 },
  })
  await rig.change('soil', 50, '1m')
  await rig.change('soil', 10, '10m')
  t.strictSame(refusals(rig), ['MIN_OFF'])
  await rig.change('soil', 50, '1m')
  await rig.change('soil', 10, '1m')
  await rig.change('soil', 50, '1h')
  t.strictSame(rig.moves('pump'), ['09:00:00 on', '09:00:20 off', '09:10:20 on', '09:10:40 off'])
})

t.test('interlocked outputs hand over at once', async t => {
  const rules = `${COOL}  heat: { when: temp < 18 or door, hold: heater }`
  const rig = await story(t, rules, { values: { temp: 10 } })
  await rig.change('temp', 35, '1m')
  t.strictSame(refusals(rig), [])
  await rig.change('door', 1, '1h')
  t.strictSame(rig.raised(), ['rule:heat:refused:heater warning'])
  await rig.change('temp', 20)
  t.strictSame(rig.moves('heater'), ['09:00:00 on', '09:00:00 off', '10:01:00 on'])
  t.strictSame([refusals(rig), rig.raised()], [['INTERLOCKED'], []])
})

t.test('a compressor that was held off restarts after its rest, and wakes nobody', async t => {
  const rig = await story(t, '  cold: { when: temp < 3, holdOff: fridge }', { values: { temp: 2 } })
  await rig.advance('1m')
  await rig.change('temp', 5, '1h')
  t.strictSame(rig.moves('fridge'), ['09:00:00 off', '09:05:00 on'])
  t.strictSame([refusals(rig), rig.told], [[], []])
})

t.test(
  'rules leave an output to its owner for the stated time, across a restart, then follow the state',
  async t => {
    const rig = await story(t, COOL, { values: { temp: 35 } })
    await rig.put('fan', { on: false })
    await rig.advance('20m')
    await rig.restart()
    t.equal((await rig.get('/api/devices')).outputs.fan.manualLeftMs, 40 * 60_000)
    await rig.advance('1h')
    await rig.put('fan', { on: true })
    await rig.change('temp', 20, '2h')
    t.strictSame(rig.moves('fan'), ['09:00:00 on', '09:00:00 off', '10:00:00 on', '11:20:00 off'])
  },
)

t.test("a rule's end does not cut the owner's run", async t => {
  const rig = await story(t, COOL)
  await rig.put('fan', { on: true, for: '3h' })
  await rig.change('temp', 35, '1h')
  await rig.change('temp', 20, '3h')
  t.strictSame(rig.moves('fan'), ['09:00:00 on', '12:00:00 off'])
  t.match(rig.actions.at(-1), { by: 'guard', code: 'TIME_UP' })
})

t.test('an override can be ended, and is none where no rule switches', async t => {
  const rig = await story(t, COOL, { values: { temp: 35 } })
  for (const output of ['fan', 'lamp']) await rig.put(output, { on: false })
  await rig.api('DELETE', '/api/outputs/fan/manual')
  await rig.advance(0)
  const { fan, lamp } = (await rig.get('/api/devices')).outputs
  t.strictSame([fan, lamp], [{ on: true }, { on: false, level: 0 }])
})

t.test('a rule can follow an output as often as a person switches it', async t => {
  const rig = await story(t, '  first: { when: door, hold: fan }\n  second: { when: fan, hold: lamp }')
  for (let press = 0; press < 40; press++) await rig.change('door', (press + 1) % 2, '15s')
  t.equal(rig.moves('lamp').length, 40)
  t.strictSame(rig.told, [])
})

t.test('rules that switch each other in a loop are suspended, with their outputs safe', async t => {
  const rig = await story(t, '  a: { when: not lamp, hold: fan }\n  b: { when: fan, hold: lamp }')
  await rig.advance('1h')
  t.ok(rig.actions.length < 40)
  t.match(rig.raised(), [/^rule:[ab]:loop critical$/])
  const before = rig.actions.length
  await rig.advance('1h')
  t.equal(rig.actions.length, before)
})

t.test('after any series of readings, an output is on exactly when a rule wants it', async t => {
  const rules = `${COOL}  open: { when: door, hold: fan }\n  dry: { when: soil < 30, then: [{ turnOn: fan, for: 10s }] }`
  const sync = clock => new Promise(resolve => clock.after(300, resolve))
  const rig = await story(t, rules, { sync })
  await rig.reload(profileWith(rules).replace('manualFor: 1h', 'minOff: 0s'))
  const levels = { temp: [20, 35], door: [0, 1], soil: [50, 10] }
  const step = fc.tuple(
    fc.constantFrom('temp', 'door', 'soil'),
    fc.nat(1),
    fc.constantFrom(0, 100, 400, 4000),
  )
  const property = fc.asyncProperty(fc.array(step), async steps => {
    for (const [channel, index, wait] of steps) await rig.change(channel, levels[channel][index], wait)
    await rig.advance('15s')
    return rig.isOn('fan') === (rig.held.get('temp') > 30 || rig.held.get('door') === 1)
  })
  t.equal((await fc.check(property, { seed: 1, numRuns: 200, endOnFailure: true })).counterexample, null)
  t.strictSame(rig.told, [])
})
