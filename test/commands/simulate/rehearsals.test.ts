import t from 'tap'
import { timelineLines } from '../../../src/commands/simulate/wording.ts'
import { startRig } from '../../support/rig.ts'
import { outcomeOf, storyOf } from './support.ts'

const FROST = 'devices: { air: { channels: { temperature: { simulate: { typical: 0, swing: 0 } } } } }'
const FLOW = 'devices: { flow: { driver: ads1115, input: 1, every: 5s, unit: L/min } }'

t.test('a stuck sensor reads the same while the world moves on, and then catches up', async t => {
  const range = async request => {
    const { min, max } = (await outcomeOf('greenhouse', request)).channels.soil
    return [min, max].map(Math.round)
  }
  t.strictSame(await range({ for: '12h', fault: ['stuck soil'] }), [45, 45])
  t.strictSame(await range({ for: '12h', fault: ['stuck soil for 11h'] }), [35, 45])
})

t.test('a dead heater switches and warms nothing', async t => {
  const run = fault => outcomeOf('greenhouse', { for: '25m', fault }, { more: FROST })
  const [alive, dead] = [await run([]), await run(['dead обогреватель'])]
  t.equal(Math.round(alive.channels['air.temperature'].max), 4)
  t.equal(Math.round(dead.channels['air.temperature'].max), 0)
  t.equal(dead.outputs.heater.runs, 1)
})

t.test('a dry pump moves no water', async t => {
  const mostFlow = async fault => {
    const { channels } = await outcomeOf(
      'greenhouse',
      { for: '10m', set: ['soil=12'], fault },
      { more: FLOW },
    )
    return Math.round(channels.flow.max)
  }
  t.strictSame(
    [await mostFlow([]), await mostFlow(['dry pump']), await mostFlow(['dry pump for 1m'])],
    [10, 0, 10],
  )
})

t.test('a fault names an output that exists', async t => {
  await t.rejects(
    outcomeOf('greenhouse', { fault: ['dead heatr'] }),
    /no output "heatr". Did you mean heater/,
  )
})

t.test(
  'the greenhouse warns of a dead heater or a stuck sensor within the hour, and keeps heating',
  async t => {
    for (const fault of ['dead heater', 'stuck air.temperature']) {
      const outcome = await outcomeOf('greenhouse', { for: '3h', fault: [fault] }, { more: FROST })
      const alerts = storyOf(outcome).filter(line => line.includes('raised'))
      t.strictSame(alerts, ['00:05:00 raised rule:freezing', '01:02:00 raised expect:heater'], fault)
      t.equal(outcome.outputs.heater.runs, 6)
    }
  },
)

t.test('each refusal and lock says its cause', async t => {
  const more = `
devices:
  flowing: { driver: gpio-input, gpio: 25, every: 5s, simulate: { effects: { pump: 1 } } }
  empty: { driver: gpio-input, gpio: 27 }
  stop: { driver: gpio-input, gpio: 26 }
  pump: { driver: relay, gpio: 17, requires: not empty, expect: { that: flowing, within: 30s } }
rules:
  water: { cron: "10 * * * *", then: [{ turnOn: pump, for: 5m }] }
  halt: { when: stop, then: [{ turnOff: pump }] }`
  const set = ['empty=on at 1h for 30m', 'stop=on at 2h for 30m']
  const outcome = await outcomeOf('empty', { for: '5h', set, fault: ['dry pump at 3h'] }, { more })
  const lines = timelineLines(outcome, true).filter(line => /refused|CRITICAL/.test(line))
  t.match(lines, {
    length: 4,
    0: '01:10:00  refused   pump on (BLOCKED: it requires not empty (empty = on))',
    1: '02:10:00  refused   pump on (BLOCKED: rule halt stops it while stop (stop = on))',
    2: '03:10:30  CRITICAL  pump is locked off',
    3: '04:10:00  refused   pump on (LOCKED: it ran for 30s without flowing (flowing = off))',
  })
})

t.test('a running simulation takes the same faults', async t => {
  const rig = await startRig(t, `extends: greenhouse\n${FLOW}`)
  const flowWhilePumping = async () => {
    await rig.put('pump', { on: true, for: '20s' })
    await rig.advance('15s')
    const { value } = (await rig.get('/api/devices')).channels.flow
    await rig.advance('11m')
    return Math.round(value)
  }
  await rig.api('PUT', '/api/simulation/outputs/pump', { fault: 'dry' })
  t.equal(await flowWhilePumping(), 0)
  await rig.api('DELETE', '/api/simulation/outputs/pump')
  t.equal(await flowWhilePumping(), 10)
  await rig.api('PUT', '/api/simulation/channels/flow', { fault: 'stuck' })
  t.equal(await flowWhilePumping(), 0)
  await rig.api('DELETE', '/api/simulation/channels/flow')
  t.equal(await flowWhilePumping(), 10)
  t.equal((await rig.api('PUT', '/api/simulation/outputs/nothing', { fault: 'dead' })).status, 404)
})
