import { parse } from 'csv-parse/sync'
import t from 'tap'
import { DAY, HOUR } from '../../../src/base/duration.ts'
import { startRig } from '../../support/rig.ts'
import { historyAt, startSite } from './site.ts'

const profileWith = settings => `
agent: { id: fridge, timezone: UTC }
devices:
  inside: { driver: ds18b20, every: 10s, ${settings} }`
const CELSIUS = 'limits: { min: 2, max: 8 }'
const FAHRENHEIT = 'unit: °F, calibrate: [[0, 32], [100, 212]], limits: { min: 35, max: 60 }'

const logsOf = site => [
  [site.agent, '/api/history/inside'],
  [site.hub, '/api/fleet/fridge/history/inside'],
]
const periodOf = (site, ms) => {
  const to = site.agent.clock.now()
  return `from=${new Date(to - ms).toISOString()}&to=${new Date(to).toISOString()}`
}
const textOf = page => page.replace(/<[^>]+>/g, ' ').replace(/ +/g, ' ')

t.test('the mean is the same for every period, on the agent, on the hub and in the report', async t => {
  const site = await startSite(t, profileWith(CELSIUS), { values: { inside: 12 } })
  const start = site.agent.clock.now()
  await site.run('25s', 5000)
  site.agent.set('inside', 5)
  await site.run('70m')
  await site.drained()
  const expected = 5 + (7 * 25_000) / (Math.floor(site.agent.clock.now()) - start)
  for (const length of [2 * HOUR, DAY, 7 * DAY, 30 * DAY]) {
    for (const [node, path] of logsOf(site)) {
      const { summary } = await node.get(`${path}/chart?${periodOf(site, length)}&points=240`)
      t.has(summary, { min: 5, max: 12 })
      t.equal(summary.mean.toFixed(9), expected.toFixed(9))
    }
  }
  t.match(textOf(await site.agent.get('/api/report')), `Mean ${expected.toFixed(1)} °C`)
})

t.test('a sample keeps the unit, limits and calibration of its time, on the hub too', async t => {
  const site = await startSite(t, profileWith(CELSIUS), { values: { inside: 12 } })
  await site.drained()
  // The hub gets the rest of the old samples only after the change.
  await site.offline('2h')
  site.network.partitioned = true
  await site.agent.reload(profileWith(FAHRENHEIT))
  site.agent.set('inside', 50)
  await site.offline('2h')
  await site.drained()

  for (const [node, path] of logsOf(site)) {
    const { samples } = await historyAt(node, path)
    const old = samples.filter(({ value }) => value === 12)
    t.ok(old.length > 720)
    t.strictSame(
      new Set(old.map(sample => JSON.stringify(sample.recordedWith))),
      new Set(['{"unit":"°C","limits":{"min":2,"max":8},"offset":0}']),
    )
    t.equal(samples.at(-1).recordedWith, undefined)

    const rows = parse(await node.get(`${path}?format=csv`), { bom: true, columns: true })
    t.strictSame(
      [rows[0], rows.at(-1)].map(({ value, unit, limit }) => [value, unit, limit]),
      [
        ['12', '°C', 'above'],
        ['50', '°F', ''],
      ],
    )

    for (const length of [5 * HOUR, 30 * DAY]) {
      const { buckets } = await node.get(`${path}/chart?${periodOf(site, length)}&points=700`)
      t.has(buckets[0], { min: 53.6, max: 53.6, limits: { min: 35.6, max: 46.4 } })
      t.has(buckets.at(-1), { min: 50, max: 50, limits: undefined })
    }
  }
  const page = textOf(await site.agent.get('/api/report'))
  t.match(page, 'Maximum 53.6 °F')
  t.match(page, /Excursions: 1 .*12\.0 °C Too high\..*Ends where the unit or the limits changed/s)
  t.match(page, 'the settings were different: values were in °C, limits 2 to 8 °C.')
})

t.test(
  'values in a unit that cannot be converted are left out of the figures, and the report says so',
  async t => {
    const site = await startSite(t, profileWith(''), { values: { inside: 12 } })
    await site.run('2m')
    await site.agent.reload(profileWith('unit: "%", calibrate: [[0, 0], [30, 100]]'))
    await site.drained()
    for (const [node, path] of logsOf(site)) {
      const { samples } = await historyAt(node, path)
      const count = samples.filter(({ recordedWith }) => !recordedWith).length
      t.ok(count > 0 && count < samples.length)
      t.has((await node.get(`${path}/chart`)).summary, { count })
    }
    t.match(await site.agent.get('/api/report'), 'They cannot be converted')
  },
)

t.test("a rule's average takes earlier samples in the unit that its channel has now", async t => {
  const rig = await startRig(t, profileWith(CELSIUS), { values: { inside: 12 } })
  await rig.advance('1h')
  const rules = 'rules: { warm: { when: "avg(inside, 30m) > 53", then: [{ alert: Warm }] } }'
  await rig.reload(`${profileWith(FAHRENHEIT)}\n${rules}`)
  await rig.advance('10s')
  t.match(
    rig.told.filter(({ key }) => key === 'rule:warm'),
    [{ event: 'raised' }],
  )
})

t.test('a few readings are not said to cover 0%, and a period in the future is refused as that', async t => {
  const rig = await startRig(t, profileWith(CELSIUS), { values: { inside: 5 } })
  await rig.advance('1m')
  t.match(
    await rig.say('what was the highest inside today?'),
    /5 °C.*Readings cover less than 1% of that time/,
  )
  t.match((await rig.get('/api/report?from=2099-01-01')).error, {
    code: 'BAD_PERIOD',
    message: /in the future/,
  })
})
