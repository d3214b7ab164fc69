import t from 'tap'
import { MAX_WAITING } from '../../../src/base/outbox/outbox.ts'
import { BODIES } from '../../../src/modules/sync/bodies.ts'
import { startRig } from '../../support/rig.ts'

const inRussian = async rig => (await rig.getIn('ru', '/api/alerts')).alerts

const PROFILE = `
devices:
  float: { driver: gpio-input, gpio: 27, every: 1h }
  fridge: { driver: ds18b20, every: 1m, limits: { max: 8 }, stuckAfter: off }
rules:
  low: { when: float, then: [{ alert: The tank is low, severity: critical }] }
  warm: { when: fridge > 8, then: [{ alert: "Too warm: {fridge}", ru: "Тепло: {fridge}" }] }`

const start = t => startRig(t, PROFILE, { values: { float: 0, fridge: 5 } })
const heard = rig => rig.told.map(({ event, message }) => `${event} ${message}`)

async function flap(rig, times, halfPeriod) {
  for (let edge = 1; edge <= 2 * times; edge++) {
    rig.set('float', edge % 2)
    await rig.advance(halfPeriod)
  }
}

/** A destination that takes nothing, and what waits for it. */
function deadChat(rig) {
  const { notices, outbox } = rig.runtime.records
  notices.deliverTo(new Map([['chat', () => Promise.reject(new Error('Offline.'))]]))
  return () => outbox.waiting('chat').map(({ body }) => JSON.parse(body).key)
}

t.test('a chattering input makes one alert that tells of it, and ends once it is calm', async t => {
  const rig = await start(t)
  await flap(rig, 550, 60)
  t.has(rig.alerts(), {
    length: 1,
    0: { message: 'Cleared for now, after coming and going 550 times: The tank is low' },
  })
  await rig.advance('9m')
  t.equal(rig.alerts().length, 1)
  await rig.advance('2m')
  await flap(rig, 1, 60)
  const once = ['raised The tank is low', 'resolved The tank is low']
  t.strictSame(heard(rig), [
    ...once,
    ...once,
    'raised The tank is low (it keeps coming and going: 3 times)',
    'resolved The tank is low (it keeps coming and going: 550 times)',
    ...once,
  ])
})

t.test('a storm that ends with its cause present stays raised, across a power cut too', async t => {
  const rig = await start(t)
  await flap(rig, 5, '1s')
  await rig.advance('3m')
  rig.set('float', 1)
  await rig.restart({ how: 'power-cut' })
  await rig.advance('1h')
  t.strictSame(rig.told.map(({ event }) => event).slice(4), ['raised'])
  rig.set('float', 0)
  await rig.advance(0)
  t.strictSame(rig.alerts(), [])
})

async function frozenThrice(t) {
  const rig = await startRig(t, 'cold-chain', { values: { fridge: 5 } })
  for (const value of [0, 5, 0, 5, -1, 5]) {
    rig.set('fridge', value)
    await rig.advance('1m')
  }
  return rig
}

const acknowledge = rig => rig.api('POST', `/api/alerts/${rig.alerts()[0].id}/acknowledge`)

t.test('a storm whose cause is away says so, with the value that raised it', async t => {
  const rig = await frozenThrice(t)
  const english = 'Cleared for now, after coming and going 3 times: The fridge is freezing: -1 °C'
  for (const how of ['power-cut', 'stop', 'kill']) {
    await rig.advance('2m')
    t.equal(await rig.say('any alerts?'), `1 alert:\n• ${english}`)
    t.match(
      await rig.say('есть тревоги?'),
      /• Пока прошло .*повторов: 3\)\. Было: Холодильник замерзает: -1 °C$/,
    )
    t.match((await inRussian(rig))[0].message, /^Пока прошло .* -1 °C$/, 'on the dashboard')
    t.equal(JSON.parse(BODIES.alert(rig.runtime.records.store, rig.alerts()[0].id)).message, english)
    await rig.restart({ how })
  }
  rig.set('fridge', -3)
  await rig.advance(0)
  t.has(rig.alerts(), [{ message: 'The fridge is freezing: -3 °C' }])
  t.has(await inRussian(rig), [{ message: 'Холодильник замерзает: -3 °C' }])
})

t.test('a profile that was mended three times is not said to be refused', async t => {
  const rig = await start(t)
  for (let edit = 0; edit < 3; edit++) {
    await rig.reload(`${PROFILE}\nnonsense: 1`)
    await rig.reload(PROFILE)
  }
  for (const when of ['at once', 'after a restart']) {
    t.match(
      await rig.say('any alerts?'),
      '• Cleared for now, after coming and going 3 times: The edited',
      when,
    )
    t.match(await rig.say('есть тревоги?'), /• Пока прошло .* Было: Изменённый профиль не загружен/, when)
    await rig.restart()
  }
  await rig.reload(`${PROFILE}\nrubbish: 1`)
  t.match(rig.alerts(), [{ message: /^The edited profile was not loaded.*rubbish/s }])
})

for (const restarts of [false, true]) {
  t.test(
    `a lasting freeze after an acknowledged storm is told again${restarts ? ', across a restart' : ''}`,
    async t => {
      const rig = await frozenThrice(t)
      await acknowledge(rig)
      rig.told.length = 0
      rig.set('fridge', -3)
      await rig.advance('59s')
      t.strictSame(rig.told, [])
      if (restarts) await rig.restart()
      await rig.advance(restarts ? '1m' : '1s')
      t.match(rig.told, {
        length: 1,
        0: { event: 'raised', severity: 'critical', message: 'freezing: -3 °C' },
      })
      t.equal(rig.alerts()[0].acknowledgedAt, null)
      await acknowledge(rig)
      await rig.advance('1h')
      t.strictSame(
        rig.told.map(({ key }) => key),
        ['rule:freezing', 'rule:too-cold'],
      )
    },
  )
}

t.test('chatter after an acknowledgement is not told again', async t => {
  const rig = await start(t)
  await flap(rig, 3, '1s')
  await acknowledge(rig)
  await flap(rig, 547, '1s')
  await rig.advance('11m')
  t.strictSame(rig.told.map(({ event }) => event).slice(4), ['raised', 'resolved'])
})

t.test('a trouble that returns for days pushes no other alert out of a full queue', async t => {
  const rig = await start(t)
  const waiting = deadChat(rig)
  rig.runtime.records.notices.raise({ key: 'leak', severity: 'warning', message: 'Damp' })
  await flap(rig, 510, '3m')
  t.equal(waiting().length, MAX_WAITING)
  t.equal(waiting()[0], 'leak')
  t.has(rig.runtime.records.outbox.status(), [{ lost: 21 }])
})

t.test('a raised alert shows the present value wherever it is listed, and never a rounded limit', async t => {
  const rig = await start(t)
  rig.set('fridge', 8.04)
  await rig.advance('1m')
  t.strictSame(heard(rig), ['raised Too warm: 8.04 °C'])
  t.match(await rig.say('what is the temperature?'), '8.04 °C')
  rig.set('fridge', 25)
  await rig.advance(0)
  const [alert] = (await rig.get('/api/alerts')).alerts
  t.equal(alert.message, 'Too warm: 25 °C')
  t.match(await rig.say('any alerts?'), 'Too warm: 25 °C')
  t.match(await rig.say('есть тревоги?'), 'Тепло: 25 °C')
  await rig.advance('2m')
  const sentToHub = JSON.parse(BODIES.alert(rig.runtime.records.store, alert.id))
  t.equal(sentToHub.message, 'Too warm: 25 °C')
  rig.set('fridge', 5)
  await rig.advance(0)
  t.has((await rig.get('/api/alerts')).past, [{ message: 'Too warm: 8.04 °C' }], 'the record keeps its cause')
})

t.test('an alert left from before a long stop shows the present value at once', async t => {
  const rig = await startRig(t, 'cold-chain', { values: { fridge: 9 } })
  await rig.advance('16m')
  await rig.restart({ down: '2h', whileDown: () => rig.held.set('fridge', 25) })
  t.has(rig.alerts(), [{ message: 'The fridge is too warm: 25 °C' }])
  t.has(await inRussian(rig), [{ message: 'В холодильнике слишком тепло: 25 °C' }])
})
