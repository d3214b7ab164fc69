import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { profileWith, story } from './story.ts'

const fan = keys => ({ fan: `{ driver: relay, ${keys} }` })
const DOOR = '{ driver: gpio-input, gpio: 27 }'

t.test('a reload leaves a run and its limits as they are', async t => {
  const rig = await story(t)
  await rig.attempt('pump', true)
  await rig.advance('30s')
  t.equal((await rig.reload(profileWith({ lamp: '{ driver: relay, gpio: 5 }' }))).status, 200)
  t.equal(await rig.attempt('lamp', true), 'done')
  t.strictSame(rig.history('pump'), ['off', 'on'])
  await rig.advance('30s')
  await rig.reload(profileWith({ pump: null }))
  await rig.reload(profileWith())
  t.strictSame(await rig.logOf('pump'), ['on', 'off MAX_ON'])
  t.equal(await rig.attempt('pump', true), 'MIN_OFF')
})

for (const [maxOn, ranMs] of [
  ['1m', 120_000],
  ['1h', 600_000],
]) {
  t.test(
    `maxOn: ${maxOn} can shorten the present run but not lengthen it, and the rest is forced`,
    async t => {
      const rig = await story(t)
      await rig.attempt('fan', true)
      await rig.advance('2m')
      await rig.reload(profileWith(fan(`gpio: 22, maxOn: ${maxOn}`)))
      await rig.advance(ranMs - 120_000)
      t.has(rig.actions.at(-1), { code: 'MAX_ON', ranMs })
      t.equal(await rig.attempt('fan', true), 'MIN_OFF')
    },
  )
}

t.test('a removed pin is made safe before a new one is claimed', async t => {
  const rig = await story(t)
  await rig.attempt('fan', true)
  const writes = []
  rig.onLevel = (gpio, level) => writes.push(`${gpio}=${level}`)
  await rig.reload(profileWith(fan('gpio: 5')))
  t.strictSame([...new Set(writes)], ['22=0', '5=0'])
  t.strictSame(await rig.logOf('fan'), ['on', 'off RELOAD'])
})

t.test('a new interlock stops one of two outputs that are on', async t => {
  const rig = await story(t, profileWith({ heater: '{ driver: relay, gpio: 23 }' }))
  for (const output of ['fan', 'heater']) await rig.attempt(output, true)
  await rig.reload(profileWith())
  t.strictSame([rig.isOn('fan'), rig.isOn('heater')], [false, true])
})

t.test('limits tightened while a grant is being written bind its run', async t => {
  const rig = await story(t)
  rig.card.delayMs = 1000
  const on = rig.command('fan', true)
  await rig.advance(500)
  rig.write(profileWith(fan('gpio: 22, maxOn: 5s')))
  await rig.reloader.reload()
  t.has(await rig.until(on, 100), { outcome: 'done', grantedMs: 5000 })
})

t.test('rewiring cancels a pending on, which leaves the next grant alone', async t => {
  const rig = await story(t)
  rig.card.delayMs = 1000
  const first = rig.command('fan', true)
  await rig.advance(500)
  rig.write(profileWith(fan('gpio: 5, maxOn: 10m')))
  await rig.reloader.reload()
  await rig.until(rig.command('fan', true), 100)
  t.has(await first, { code: 'CANCELLED' })
  t.notOk(rig.board.levels(22).includes(1))
  await rig.restart({ how: 'power-cut' })
  t.strictSame(await rig.logOf('fan'), ['on refused CANCELLED', 'on', 'off INTERRUPTED'])
})

t.test('a pin can go from an input to an output and back', async t => {
  const rig = await story(t, profileWith({ door: DOOR }), { wire() {} })
  t.equal((await rig.reload(profileWith({ lamp: '{ driver: relay, gpio: 27 }' }))).status, 200)
  await rig.attempt('lamp', true)
  t.equal((await rig.reload(profileWith({ door: DOOR }))).status, 200)
  t.equal(rig.board.levels(27).at(-1), 0)
  t.has((await rig.get('/api/devices')).channels.door, { status: 'ok' })
})

t.test('when a new line cannot be claimed, the old outputs and inputs go on working', async t => {
  const rig = await story(t, profileWith({ door: DOOR }), { wire() {} })
  rig.taken.add(5)
  const { body } = await rig.reload(profileWith({ ...fan('gpio: 5'), lamp: '{ driver: relay, gpio: 27 }' }))
  t.match(body.error.message, 'fan: GPIO5 belongs to another program')
  await rig.advance(0)
  rig.board.setInput(27, 1)
  t.has((await rig.get('/api/devices')).channels.door, { status: 'ok', value: 1 })
  await rig.attempt('fan', true)
  t.equal(rig.board.levels(22).at(-1), 1)
  t.strictSame(rig.events(), ['raised profile:invalid'])
})

t.test('an output that is stuck on cannot be removed, so it is still tried', async t => {
  const rig = await story(t)
  await rig.attempt('pump', true)
  rig.stuck.add(17)
  t.match((await rig.reload(profileWith({ pump: null }))).body.error.message, 'pump cannot be made safe')
  rig.stuck.clear()
  await rig.advance('1s')
  t.notOk(rig.isOn('pump'))
})

t.test(
  'an invalid edit leaves the running profile in force, with one alert that names the latest mistake',
  async t => {
    const rig = await story(t)
    await rig.attempt('fan', true)
    t.equal((await rig.reload(profileWith(fan('gpio: 17')))).status, 400)
    await rig.reload(profileWith(fan('gpio: 22, maxOn: soon')))
    t.match(rig.alerts(), [{ key: 'profile:invalid', message: /"soon"/ }])
    t.ok(rig.isOn('fan'))
    await rig.reload(profileWith())
    t.strictSame(rig.events(), ['raised profile:invalid', 'resolved profile:invalid'])
  },
)

t.test('saving the file is enough', async t => {
  const rig = await story(t)
  rig.reloader.watch()
  t.teardown(() => rig.reloader.stop())
  rig.write(profileWith({ pump: null }))
  for (let look = 0; look < 400 && rig.runtime.profile.outputs.length === 4; look++) {
    await Promise.all([sleep(50), rig.advance('2s')])
  }
  t.strictSame(Object.keys((await rig.get('/api/devices')).outputs), ['fan', 'heater', 'fridge'])
})

t.test('a signal during shutdown claims no line again', async t => {
  const rig = await story(t)
  await rig.reloader.stop()
  await rig.stop()
  await t.rejects(rig.reloader.reload(), { code: 'STOPPING' })
})
