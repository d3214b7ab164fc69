import t from 'tap'
import { repeat, startShed } from './support.ts'

/** The rig opens no listener, so nothing else starts the features. */
async function startFeatures(rig) {
  await rig.runtime.modules.start()
}

/** Lets time pass, and then any reflection that it began end: a stop waits for that. */
async function live(rig, duration, restart?) {
  await startFeatures(rig)
  await rig.advance(duration)
  await rig.runtime.modules.stop()
  await rig.restart(restart)
}

const reflections = rig =>
  rig.logged.filter(({ message }) => message === 'Reflected').map(({ fresh }) => fresh)
const announced = rig => rig.told.filter(({ key }) => key === 'reflection').map(({ message }) => message)

t.test(
  'reflects once a day however often it restarts or the clock jumps, and tells only what is new',
  async t => {
    const rig = await startShed(t)
    await repeat(rig, 3, 'sing a sea shanty')
    await live(rig, '10m', { down: '23h' })
    await live(rig, '49m')
    t.strictSame(reflections(rig), [])
    t.equal((await rig.api('GET', '/api/reflection')).status, 404)

    await live(rig, '6m')
    t.strictSame(reflections(rig), [1])
    for (const how of ['stop', 'kill', 'power-cut']) await live(rig, '10m', { how })
    rig.clock.setWall(rig.clock.now() + 3 * 86_400_000)
    await live(rig, '10m', { down: '23h' })
    t.strictSame(reflections(rig), [1])

    await live(rig, '30m')
    t.strictSame(reflections(rig), [1, 0])
    t.strictSame(announced(rig), ['The daily reflection has 1 new finding. Run `hercules-edge reflect`.'])
    t.equal((await rig.get('/api/reflection')).answers.total, 3)
  },
)

t.test(
  'a stop in the middle of a reflection neither logs an error nor costs the day its reflection',
  async t => {
    const rig = await startShed(t)
    await rig.restart({ down: '1d' })
    await startFeatures(rig)
    const stopped = new Promise(resolve => rig.clock.after(5 * 60_000, () => resolve(rig.runtime.stop())))
    await rig.until(stopped, 60_000)
    await rig.server.close()
    await rig.start()
    await live(rig, '10m')
    t.strictSame(reflections(rig), [0])
    t.strictSame(
      rig.logged.filter(({ level }) => level === 'error'),
      [],
    )
  },
)

t.test('daily: no leaves only reflection on demand', async t => {
  const rig = await startShed(t, 'reflection: { daily: no }')
  await rig.restart({ down: '2d' })
  await live(rig, '10m')
  t.equal((await rig.api('GET', '/api/reflection')).status, 404)
  t.equal((await rig.api('POST', '/api/reflection')).status, 200)
})
