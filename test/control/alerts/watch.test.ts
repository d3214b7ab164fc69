import t from 'tap'
import { HOUR, MINUTE } from '../../../src/base/duration.ts'
import { startRig } from '../../support/rig.ts'

const fridge = (keys = '', rules = '') => `
agent: { timezone: UTC }
devices:
  fridge: { driver: ds18b20, every: 1m, limits: { min: 2, max: 8 }, ${keys} }
  door: { driver: gpio-input, gpio: 27, every: 1h }
rules: { ${rules} }`

async function start(t, profile = fridge(), values = { fridge: 5 }) {
  const rig = await startRig(t, profile, { values })
  return Object.assign(rig, {
    keep: (value, duration) => (rig.set('fridge', value), rig.advance(duration)),
    raised: () => rig.alerts().map(({ severity, key }) => `${severity} ${key}`),
    heard: () =>
      rig.told.filter(({ event }) => event !== 'repeated').map(({ event, key }) => [event, key].join(' ')),
  })
}

t.test('a channel outside its limits warns after 15 minutes, with its present value', async t => {
  const rig = await start(t)
  await rig.keep(8, '1h')
  await rig.keep(8.04, '14m')
  t.strictSame(rig.told, [])
  await rig.advance('1m')
  t.has(rig.told, [{ severity: 'warning', message: 'fridge is above its limit of 8 °C: 8.04 °C.' }])
  await rig.restart({ how: 'power-cut' })
  await rig.keep(25, '1h')
  t.match(await rig.say('any alerts?'), 'fridge is above its limit of 8 °C: 25 °C.')
  t.match(await rig.say('есть тревоги?'), 'Показание «температура» выше предела 8 °C: 25 °C.')
  await rig.keep(1, '15m')
  await rig.reload(fridge().replace('min: 2, ', ''))
  t.strictSame(rig.heard(), [
    'raised limit:fridge:max',
    'resolved limit:fridge:max',
    'raised limit:fridge:min',
    'withdrawn limit:fridge:min',
  ])
})

t.test('a rule speaks for its own side of the limits, and only when it holds', async t => {
  const cases = [
    { rule: 'when: fridge > 8, for: 30m', value: 12, keys: ['rule:own'] },
    { rule: 'when: fridge > 8, for: 30m', value: 0, keys: ['limit:fridge:min'] },
    { rule: 'when: 2 > fridge or fridge > 8, for: 30m', value: 0, keys: ['rule:own'] },
    { rule: 'when: fridge > 8 and door', value: 12, keys: ['limit:fridge:max'] },
    { rule: 'when: fridge > 8, during: 01:00-02:00', value: 12, keys: ['limit:fridge:max'] },
    { rule: 'when: not (fridge > 2 and fridge < 8)', value: 12, keys: ['rule:own'] },
    { rule: 'when: "rate(fridge, 5m) > 9"', value: 12, keys: ['limit:fridge:max'] },
  ]
  for (const { rule, value, keys } of cases) {
    const rig = await start(t, fridge('', `own: { ${rule}, then: [{ alert: Look }] }`))
    await rig.keep(value, '2h')
    t.strictSame(
      rig.told.map(({ key }) => key),
      keys,
      `${rule} at ${value}`,
    )
  }
})

const NARROWED = 'extends: cold-chain\ndevices: { fridge: { limits: { min: 3, max: 6 } } }'

for (const [side, value] of [
  ['max', 7.5],
  ['min', 2.5],
]) {
  t.test(`a ${side} that is tighter than the rules warns after an hour, across a power cut`, async t => {
    const rig = await start(t, NARROWED, { fridge: value })
    await rig.advance('40m')
    await rig.restart({ how: 'power-cut' })
    await rig.advance('19m')
    t.strictSame(rig.told, [])
    await rig.advance('2m')
    t.strictSame(rig.raised(), [`warning limit:fridge:${side}`])
    await rig.keep(5, '1m')
    t.strictSame(rig.heard(), [`raised limit:fridge:${side}`, `resolved limit:fridge:${side}`])
  })
}

t.test("a limit's warning gives way to a rule's alert, and returns if the rule's ends too soon", async t => {
  const rig = await start(t, NARROWED, { fridge: 7.5 })
  await rig.advance('2h')
  await rig.keep(9, '15m')
  t.strictSame(rig.raised(), ['critical rule:too-warm'])
  t.match(rig.told[1], { event: 'withdrawn', message: /7.5 °C. The alert of a rule takes its place/ })
  await rig.advance('2h')
  await rig.keep(7, '59m')
  t.strictSame(rig.raised(), [])
  await rig.advance('3m')
  t.strictSame(rig.raised(), ['warning limit:fridge:max'])
})

t.test("a limit's warning does not hide short excursions past a critical rule", async t => {
  const rig = await start(t, NARROWED, { fridge: 7 })
  await rig.advance('2h')
  for (let spell = 0; spell < 4; spell++) {
    await rig.keep(12, '12m')
    await rig.keep(7, '2m')
  }
  t.strictSame(rig.raised(), ['warning limit:fridge:max', 'critical excursions:fridge:max'])
})

t.test('restarts do not begin the 15 minutes again', async t => {
  const rig = await start(t, fridge(), { fridge: 15 })
  for (let cut = 0; cut < 4; cut++) {
    await rig.advance('5m 30s')
    await rig.restart({ how: 'power-cut', down: '20s' })
  }
  t.strictSame(rig.heard(), ['raised limit:fridge:max'])
})

t.test('cold-chain tells of a warm fridge whose power is cut every 15 minutes', async t => {
  const rig = await start(t, 'cold-chain', { fridge: 15 })
  for (let cut = 0; cut < 3; cut++) {
    await rig.advance('14m')
    await rig.restart({ how: 'power-cut', down: '1m' })
  }
  t.has(rig.alerts(), { length: 1, 0: { severity: 'critical' } })
})

t.test('cold-chain adds up short excursions, and lets restockings pass', async t => {
  const rig = await start(t, 'cold-chain')
  const spells = async (count, warm, cold) => {
    for (let spell = 0; spell < count; spell++) {
      await rig.keep(12, warm)
      await rig.keep(5, cold)
    }
  }
  await spells(6, '10m', '1h')
  t.strictSame(rig.told, [])
  await spells(8, '14m', '1m')
  t.has(rig.alerts(), {
    length: 1,
    0: { severity: 'critical', message: 'fridge keeps going above 8 °C for short spells. It is now 5 °C.' },
  })
  await rig.advance('1h')
  t.strictSame(rig.heard(), ['raised excursions:fridge:max', 'resolved excursions:fridge:max'])
})

t.test('cold-chain tells of a long power cut, though the fridge is soon cold again', async t => {
  const rig = await start(t, 'cold-chain')
  await rig.restart({ how: 'power-cut', down: '10m' })
  await rig.advance('2m')
  t.strictSame(rig.told, [])
  await rig.restart({ how: 'power-cut', down: '12h', whileDown: () => rig.held.set('fridge', 19) })
  await rig.advance('10m')
  await rig.keep(5, '1h')
  t.match(rig.alerts(), {
    length: 1,
    0: { severity: 'critical', message: /not running for 12h from .* at the start: fridge 19 °C/ },
  })
  await rig.api('POST', `/api/alerts/${rig.alerts()[0].id}/acknowledge`)
  await rig.advance('1m')
  t.strictSame(rig.heard(), ['raised outage', 'resolved outage'])
})

t.test('an outage is told once the clock is set, even after another restart', async t => {
  const rig = await start(t)
  const cutAt = rig.clock.now()
  const unset = () => rig.clock.setWall(cutAt, { synchronised: false })
  await rig.restart({ how: 'power-cut', down: '12h', whileDown: unset })
  await rig.advance('20m')
  await rig.restart()
  t.strictSame(rig.told, [])
  rig.clock.setWall(cutAt + 12 * HOUR + 20 * MINUTE, { synchronised: true })
  await rig.advance('1m')
  t.match(rig.told, { length: 1, 0: { severity: 'warning', message: 'for 12h from 2027-01-04 09:00' } })
  await rig.restart()
  await rig.advance('1d')
  t.strictSame(
    rig.heard().filter(line => line.endsWith('outage')),
    ['raised outage', 'resolved outage'],
  )
})

t.test('a crash just after an outage does not lose it', async t => {
  const rig = await start(t)
  await rig.restart({ down: '3h' })
  await rig.restart({ how: 'kill' })
  await rig.advance('2m')
  t.match(rig.told, { length: 1, 0: { message: 'not running for 3h' } })
})

t.test('with no clock at all, a warm fridge after a power cut is still told', async t => {
  const rig = await start(t)
  const whileDown = () => {
    rig.clock.setWall(0, { synchronised: false })
    rig.held.set('fridge', 19)
  }
  await rig.restart({ how: 'power-cut', down: '12h', whileDown })
  await rig.advance('1m')
  t.match(rig.told, { length: 1, 0: { message: /for an unknown time.*fridge 19 °C/ } })
})

t.test('an outage is no news where nothing is watched, or where readings are rare', async t => {
  const logger = await start(t, 'devices: { fridge: { driver: ds18b20 } }')
  await logger.restart({ how: 'power-cut', down: '12h' })
  const hourly = await start(t, fridge().replace('every: 1m', 'every: 1h'))
  await hourly.advance('50m')
  await hourly.restart({ how: 'power-cut', down: '1m' })
  for (const rig of [logger, hourly]) await rig.advance('2m')
  t.strictSame([logger.told, hourly.told], [[], []])
})

t.test('a stuck probe warns after 24 hours of readings, whatever the restarts', async t => {
  const rig = await start(t, 'devices: { fridge: { driver: ds18b20, every: 5m } }')
  await rig.advance('12h')
  await rig.restart({ down: '3d' })
  await rig.advance('6h')
  await rig.restart({ how: 'power-cut' })
  await rig.advance('5h 50m')
  t.strictSame(rig.told, [])
  await rig.advance('20m')
  t.match(rig.told, [{ severity: 'warning', message: 'fridge has read exactly 5 °C for over 1d' }])
  await rig.restart()
  await rig.keep(5.0625, '23h')
  t.strictSame(rig.heard(), ['raised stuck:fridge', 'resolved stuck:fridge'])
})

t.test('stuckAfter can be shortened or turned off, and a door may stay shut', async t => {
  const [short, off] = [await start(t, fridge('stuckAfter: 2h')), await start(t, fridge('stuckAfter: off'))]
  await short.advance('2h')
  await off.advance('30h')
  t.strictSame([short.raised(), off.raised()], [['warning stuck:fridge'], []])
  t.match((await off.reload(fridge('stuckAfter: 5'))).body.error.message, /has no unit/)
})
