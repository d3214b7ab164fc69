import t from 'tap'
import { DAY, HOUR, MINUTE } from '../../../src/base/duration.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { profileWith, story } from '../../control/outputs/story.ts'
import { openStorage, scratchFolder } from '../../support/storage.ts'

/** A machine whose `cut` gives the steady time that the start after it adds. */
async function machine(t) {
  const [folder, clock] = [scratchFolder(), new SimulatedClock()]
  const it = { clock, ...(await openStorage([], { folder, clock })) }
  t.teardown(() => it.store.abandon())
  const restart = async whileDown => {
    await it.store.close()
    const before = it.timeline.steady()
    whileDown()
    Object.assign(it, await openStorage([], { folder, clock }))
    return it.timeline.steady() - before
  }
  const step = (ms, synchronised = true) => clock.setWall(clock.now() + ms, { synchronised })
  const cut = (ms, wrongBy = 0, synchronised = true) =>
    restart(() => {
      clock.reboot(ms)
      step(wrongBy, synchronised)
    })
  await clock.advance('10m')
  return Object.assign(it, { restart, step, cut })
}

t.test('a clock that is trusted on both sides proves time without power, up to a day', async t => {
  const pi = await machine(t)
  t.equal(await pi.cut(16 * HOUR), 16 * HOUR)
  t.equal(await pi.cut(5 * DAY), DAY)
  t.equal(await pi.cut(16 * HOUR, 0, false), 0)
  t.equal(await pi.cut(16 * HOUR), 0, 'the clock was never set in the boot before')
})

t.test(
  'a clock that is set minutes after the boot proves it then, once, and steady time does not jump',
  async t => {
    const pi = await machine(t)
    const before = pi.timeline.steady()
    await pi.cut(16 * HOUR, -16 * HOUR, false)
    await pi.clock.advance('2m')
    await pi.restart(() => {})
    t.equal(pi.timeline.lateDowntime, undefined)
    pi.step(16 * HOUR)
    t.strictSame(pi.timeline.lateDowntime, { before, ms: 16 * HOUR })
    t.equal(pi.timeline.steady(), before + 2 * MINUTE)
    await pi.restart(() => {})
    t.equal(pi.timeline.lateDowntime, undefined)
  },
)

t.test('a stepped clock proves nothing', async t => {
  const pi = await machine(t)
  pi.step(2 * DAY)
  t.equal(await pi.restart(() => {}), 0, 'within one boot')
  t.equal(await pi.cut(HOUR), HOUR, 'forward before the cut')
  await pi.clock.advance('2m')
  pi.step(-2 * DAY)
  t.equal(await pi.cut(HOUR, 2 * DAY), HOUR, 'back before the cut, and right again after it')
  t.equal(await pi.cut(HOUR, 70 * 365 * DAY), 0, 'to another century')
  pi.step(-HOUR, false)
  t.equal(await pi.cut(HOUR, 2 * DAY), 0, 'it had stopped being set before the cut')
})

t.test('a dead clock battery proves nothing, even once the network has set the clock', async t => {
  const pi = await machine(t)
  for (let day = 0; day < 2; day++) t.equal(await pi.cut(10 * HOUR, -10 * HOUR), 0, 'the clock stood still')
  t.equal(await pi.cut(HOUR, 20 * HOUR), 0, 'it was put right before the agent started')
  t.equal(await pi.cut(HOUR, -57 * 365 * DAY), 0)
  t.equal(await pi.cut(HOUR, 57 * 365 * DAY), 0)
  t.equal(await pi.cut(HOUR), HOUR, 'with a new battery')
})

const WATERING = profileWith(
  { pump: '{ driver: relay, gpio: 17, maxOn: 3m, maxOnPerDay: 3m }' },
  'agent: { timezone: UTC }\nrules: { water: { at: "10:00", then: [{ turnOn: pump, for: 3m }] } }',
)

/** The machine is off for 16 hours, and its clock is set only `after` the boot. */
async function nightWithNoBattery(rig, after) {
  const { clock } = rig
  const whileDown = () => clock.setWall(clock.now() - 16 * HOUR, { synchronised: false })
  await rig.restart({ how: 'power-cut', down: '16h', whileDown })
  await after()
  clock.setWall(clock.now() + 16 * HOUR, { synchronised: true })
}

const NIGHTS = {
  'a clock battery': rig => rig.restart({ how: 'power-cut', down: '16h' }).then(() => rig.advance('3m')),
  'a clock that the network sets': rig => nightWithNoBattery(rig, () => rig.advance('3m')),
}
for (const [clock, night] of Object.entries(NIGHTS)) {
  t.test(`a Pi with ${clock} that is off 16 hours a day waters on every day`, async t => {
    const rig = await story(t, WATERING)
    await rig.advance('3m')
    for (let day = 0; day < 4; day++) {
      await rig.advance('477m')
      await night(rig)
    }
    t.strictSame(
      rig.actions.flatMap(({ ranMs }) => ranMs ?? []),
      Array(4).fill(3 * MINUTE),
    )
  })
}

t.test('a run made before the clock was set is not aged by the downtime that it then proves', async t => {
  const rig = await story(t, profileWith({ pump: '{ driver: relay, gpio: 17, maxOn: 3m, maxOnPerDay: 3m }' }))
  await rig.advance('2m')
  await nightWithNoBattery(rig, async () => {
    await rig.attempt('pump', true)
    await rig.advance('4m')
  })
  await rig.advance('9h')
  t.equal(await rig.attempt('pump', true), 'DAILY_LIMIT')
})
