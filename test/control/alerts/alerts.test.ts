import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { MAX_WAITING } from '../../../src/base/outbox/outbox.ts'
import { HOUR } from '../../../src/base/duration.ts'
import { story } from '../outputs/story.ts'
import { startReceiver } from './receiver.ts'

const profileWith = alerts => `
agent: { id: fridge, name: Аптека, language: en, timezone: Europe/Moscow }
devices:
  door: { driver: gpio-input, gpio: 27, every: 1h }
  temp: { driver: ds18b20, every: 1h }
rules:
  open: { when: door, then: [{ alert: The door is open }] }
  warm: { when: temp > 8, then: [{ alert: Too warm, severity: critical }] }
alerts: { ${alerts} }`

/** At 12:00 in Moscow, with a webhook. Simulated time waits for each real request. */
async function alerting(t, alerts = '', options = {}) {
  const hook = await startReceiver(t)
  const profile = profileWith(`webhook: { url: "${hook.url}/hook", token: hook-token }, ${alerts}`)
  const rig = await story(t, profile, { values: { door: 0, temp: 5 }, ...options })
  const queues = () => rig.runtime.records.outbox.status()
  async function waitFor(check) {
    for (let turn = 0; turn < 5000 && !check(); turn++) await sleep(2)
    if (!check()) throw new Error(`Still waiting: ${JSON.stringify(queues())}`)
  }
  return Object.assign(rig, {
    hook,
    waitFor,
    heard: () => hook.received.map(({ body }) => `${body.event} ${body.key}`),
    failedOnce: () => waitFor(() => queues().every(({ error }) => error)),
    /** Waits until only `held` messages are left, stepping over any pause before a retry. */
    async delivered(held = 0) {
      const done = () => queues().every(({ waiting }) => waiting === held)
      for (let turn = 0; turn < 1000 && !done(); turn++) {
        await sleep(5)
        if (queues().some(({ error }) => error)) await rig.advance(250)
      }
      await waitFor(done)
    },
    async change(channel, value) {
      rig.set(channel, value)
      await rig.advance(0)
    },
  })
}

t.test('an alert is raised, repeated until acknowledged, and resolved', async t => {
  const rig = await alerting(t, 'repeat: 1h')
  await rig.change('door', 1)
  await rig.delivered()
  const [{ id }] = (await rig.get('/api/alerts')).alerts
  t.strictSame(rig.hook.received, [
    {
      path: '/hook',
      authorization: 'Bearer hook-token',
      body: {
        id: rig.hook.received[0].body.id,
        agentId: 'fridge',
        agentName: 'Аптека',
        simulated: true,
        alertId: id,
        event: 'raised',
        key: 'rule:open',
        severity: 'warning',
        message: 'The door is open',
        at: '2027-01-04T09:00:00.000Z',
        clockSynced: true,
      },
    },
  ])
  await rig.advance('1h')
  await rig.delivered()
  t.has((await rig.api('POST', `/api/alerts/${id}/acknowledge`)).body, {
    acknowledgedAt: '2027-01-04T10:00:00.000Z',
  })
  await rig.restart({ how: 'power-cut' })
  await rig.advance('2h')
  await rig.change('door', 0)
  await rig.delivered()
  t.strictSame(rig.heard(), ['raised rule:open', 'repeated rule:open', 'resolved rule:open'])
  t.has(await rig.get('/api/alerts'), { alerts: [], past: [{ id, resolvedAt: '2027-01-04T12:00:00.000Z' }] })
  t.equal((await rig.api('POST', `/api/alerts/${id}/acknowledge`)).status, 404)
})

t.test('a withdrawn alert is never called resolved', async t => {
  const rig = await alerting(t)
  const { notices } = rig.runtime.records
  notices.raise({ key: 'leak', severity: 'warning', message: 'Damp' })
  await rig.delivered()
  notices.withdraw('leak')
  await rig.delivered()
  t.strictSame(rig.heard(), ['raised leak', 'withdrawn leak'])
  t.has(await rig.get('/api/alerts'), { alerts: [], past: [{ message: 'No longer watched: Damp' }] })
})

t.test('an escalation needs acknowledging again, and has its own interval', async t => {
  const rig = await story(t, profileWith('repeatCritical: 10m'), { values: { door: 0, temp: 5 } })
  const { notices } = rig.runtime.records
  notices.raise({ key: 'leak', severity: 'warning', message: 'Damp' })
  await notices.acknowledge(rig.alerts()[0].id)
  for (const severity of ['critical', 'warning']) notices.raise({ key: 'leak', severity, message: 'Flood' })
  await rig.advance('20m')
  t.strictSame(
    rig.told.map(({ event, severity }) => [event, severity].join(' ')),
    ['raised warning', 'raised critical', 'repeated critical', 'repeated critical'],
  )
  t.equal(new Set(rig.told.map(({ alertId }) => alertId)).size, 1)
})

t.test('quiet hours hold all but the critical, and nothing stale follows an escalation', async t => {
  const rig = await alerting(t, 'quietHours: 11:00-13:00, repeat: 10m')
  const { notices } = rig.runtime.records
  await rig.change('door', 1)
  for (const severity of ['warning', 'critical']) notices.raise({ key: 'leak', severity, message: 'Water' })
  notices.resolve('leak')
  await rig.delivered(1)
  await rig.advance('59m')
  t.strictSame(rig.heard(), ['raised leak', 'resolved leak'])
  await rig.advance('1m')
  await rig.delivered()
  t.strictSame(rig.heard().slice(2), ['raised rule:open'])
  t.equal(rig.hook.received[2].body.at, '2027-01-04T09:00:00.000Z')
})

t.test('a clock that was never set keeps no quiet hours', async t => {
  const rig = await alerting(t, 'quietHours: 11:00-13:00', { synchronised: false })
  await rig.change('door', 1)
  await rig.delivered()
  t.has(rig.hook.received, [{ body: { clockSynced: false } }])
})

for (const [name, errorMs] of [
  ['its original time', 0],
  ['its time corrected', 3 * HOUR],
]) {
  t.test(
    `an alarm outlives an outage and a restart, and reaches the webhook and ntfy with ${name}`,
    async t => {
      const ntfy = await startReceiver(t)
      const start = Date.parse('2027-01-04T09:00:00Z') - errorMs
      const rig = await alerting(t, `ntfy: { url: "${ntfy.url}/base/my-topic" }`, {
        start,
        synchronised: errorMs === 0,
      })
      rig.hook.down = ntfy.down = true
      await rig.change('temp', 12)
      await rig.failedOnce()
      const restore = () => {
        rig.clock.setWall(rig.clock.now() + errorMs, { synchronised: true })
        rig.hook.down = ntfy.down = false
      }
      await rig.restart({ how: 'kill', down: '15m', whileDown: restore })
      await rig.delivered()
      t.has(rig.hook.received, [
        { body: { message: 'Too warm', at: '2027-01-04T09:00:00.000Z', clockSynced: true } },
      ])
      t.match(ntfy.received, [
        {
          path: /^\/base\/$/,
          body: {
            topic: 'my-topic',
            title: 'Аптека (simulated)',
            message: /^Too warm\n2027-01-04 12:00[^,]*$/,
            priority: 5,
          },
        },
      ])
      await rig.restart()
      await rig.delivered()
      t.strictSame([rig.hook.received.length, ntfy.received.length], [1, 1])
    },
  )
}

t.test('delivery resumes unprompted, in order, without the reminders that it missed', async t => {
  const rig = await alerting(t, 'repeat: 1m')
  rig.hook.status = 401
  await rig.change('door', 1)
  await rig.failedOnce()
  t.match((await rig.get('/api/alerts')).outbox, [{ destination: 'webhook', waiting: 1, error: /HTTP 401/ }])
  await rig.advance('15m')
  await rig.change('door', 0)
  rig.hook.status = 200
  await rig.delivered()
  t.strictSame(rig.heard(), ['raised rule:open', 'resolved rule:open'])
  t.notMatch(JSON.stringify(rig.logged), /hook-token|\/hook/)
})

t.test('an alert that ends just as the clock is set is corrected once', async t => {
  const rig = await story(t, profileWith(''), { values: { door: 1, temp: 5 }, start: 0, synchronised: false })
  await rig.advance('61s')
  await rig.api('POST', `/api/alerts/${rig.alerts()[0].id}/acknowledge`)
  rig.clock.setWall('2027-01-04T09:01:01Z', { synchronised: true })
  rig.set('door', 0)
  await rig.advance('10s')
  const ended = '2027-01-04T09:01:01.000Z'
  t.has((await rig.get('/api/alerts')).past, [
    { raisedAt: '2027-01-04T09:00:00.000Z', acknowledgedAt: ended, resolvedAt: ended },
  ])
})

t.test('a message that is rejected or damaged is counted as lost, and blocks nothing', async t => {
  const rig = await alerting(t)
  rig.hook.status = 400
  await rig.change('door', 1)
  await rig.delivered()
  rig.hook.status = 503
  await rig.change('door', 0)
  await rig.failedOnce()
  await rig.restart({ whileDown: () => rig.card.execute("UPDATE outbox SET body = 'garbage'") })
  rig.hook.status = 200
  await rig.change('temp', 12)
  await rig.delivered()
  t.strictSame(rig.heard(), ['raised rule:warm'])
  t.has((await rig.get('/api/alerts')).outbox, [{ waiting: 0, lost: 2 }])
})

t.test('a full outbox drops its oldest, keeps the critical, and remembers the count', async t => {
  const rig = await alerting(t)
  rig.hook.down = true
  await rig.change('temp', 12)
  for (let n = 1; n < MAX_WAITING + 5; n++)
    rig.runtime.records.notices.announce({ key: `n${n}`, severity: 'info', message: '' })
  await rig.failedOnce()
  t.has((await rig.get('/api/alerts')).outbox, [{ waiting: MAX_WAITING, lost: 5 }])
  await rig.restart({ whileDown: () => (rig.hook.down = false) })
  t.has((await rig.get('/api/alerts')).outbox, [{ lost: 5 }])
  await rig.waitFor(() => rig.heard().length >= 2)
  t.strictSame(rig.heard().slice(0, 2), ['raised rule:warm', 'raised n6'])
})

t.test(
  'a destination that is removed hears so in the quiet hours, and the last leaves a warning',
  async t => {
    const rig = await alerting(t, 'quietHours: 11:00-13:00')
    await rig.reload(profileWith('quietHours: 11:00-13:00'))
    await rig.waitFor(() => rig.heard().length > 0)
    t.match(rig.hook.received, [
      {
        authorization: 'Bearer hook-token',
        body: { key: 'alerts:removed', message: 'will hear no more from this agent' },
      },
    ])
    await rig.restart()
    t.has(rig.alerts(), { length: 1, 0: { key: 'alerts:nowhere', severity: 'warning' } })
    t.match(await rig.say('есть тревоги?'), 'Удалён последний получатель. Оповещения никуда не отправляются')
    await rig.reload(profileWith(`webhook: { url: "${rig.hook.url}/hook" }`))
    await rig.delivered()
    t.strictSame(rig.heard(), ['raised alerts:removed', 'resolved alerts:nowhere'])
  },
)

t.test('a changed address tells the old one, and a changed token tells nobody', async t => {
  const ntfy = await startReceiver(t)
  const rig = await alerting(t, `ntfy: { url: "${ntfy.url}/old" }`)
  await rig.reload(
    profileWith(`webhook: { url: "${rig.hook.url}/hook", token: other }, ntfy: { url: "${ntfy.url}/new" }`),
  )
  await rig.waitFor(() => ntfy.received.length > 0)
  t.strictSame(rig.alerts(), [])
  await rig.change('door', 1)
  await rig.delivered()
  t.match(
    ntfy.received.map(({ body }) => body),
    [
      { topic: 'old', message: 'no more' },
      { topic: 'new', message: 'door' },
    ],
  )
  t.strictSame(rig.heard(), ['raised rule:open'])
})

t.test('a last message is tried five times, and the warning can be put away', async t => {
  const rig = await alerting(t)
  rig.hook.status = 503
  await rig.reload(profileWith(''))
  const gaveUp = () => rig.logged.some(({ message }) => message.includes('could not be told'))
  for (let second = 0; second < 1000 && !gaveUp(); second++) {
    await sleep(10)
    await rig.advance('1s')
  }
  await rig.api('POST', `/api/alerts/${rig.alerts()[0].id}/acknowledge`)
  await rig.advance('1h')
  t.strictSame([gaveUp(), rig.hook.requests, rig.alerts()], [true, 5, []])
})
