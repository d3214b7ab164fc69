import t from 'tap'
import { base, inbox, join, viaHub } from '../garden/support.ts'
import { filesOf, wiretap } from '../garden/wiretap.ts'
import { eventually, startHub } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { DEVICES, Pupil, read, run } from './support.ts'

const ORCHARD = `
devices:
  ground: { driver: ads1115, input: 1, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], names: [bed moisture] }
  drip: { driver: relay, gpio: 5, names: [irrigation pump] }
  blower: { driver: relay, gpio: 6, names: [fan] }
`
const SAID = [
  ['Kindly soak the beds for 17 seconds and report', '17s'],
  ['Soak the beds for twenty three seconds, and report. Thanks!', '23s'],
  ['Could you soak the beds for 29 seconds and report?', '29s'],
]

t.test('what the model worked out on one agent runs on another, with no model', async t => {
  const tap = wiretap(t)
  const [hub, model] = [await startHub(t), await startModelServer(t)]
  const north = await join(t, hub, 'north', { llm: [model.provider('ollama')] }, DEVICES)
  const south = await join(t, hub, 'south', {}, ORCHARD)
  const pupil = new Pupil(north, model)

  for (const [sentence, time] of SAID) {
    await pupil.solve(sentence, run('pump', time), read('soil'))
    t.ok(await north.isOn('pump'))
    await north.api('PUT', '/api/outputs/pump', { on: false })
  }
  t.match(await pupil.approve(), /turn on pump for \{time\}, then read soil/)

  await model.close()
  await north.restart()
  await north.set('soil', 35)
  const reply = await north.ask('soak the beds for 40 seconds and report')
  t.match(reply, {
    status: 'ok',
    mode: 'skill',
    result: { text: /^The pump is now on for 40 s.*\nSoil moisture: 35%/ },
  })
  t.match(north.actions.at(-1), { output: 'pump', on: true, grantedMs: 40_000 })

  const skill_id = `north/${reply.skill}`
  await base(north, 'publish_skill', { name: reply.skill, visibility: 'hub' })
  const shared = () => viaHub(hub, 'get_shared', { skill_id })
  await eventually('the hub to hold the skill', async () => (await shared()).bundle)
  await viaHub(hub, 'propose_import', { agent_id: 'south', skill_id })

  const [proposal] = await inbox(south)
  t.match(proposal, {
    kind: 'import',
    summary:
      /switches outputs.*passed its tests here in simulation, with drip as its \{output\}, with ground as/,
  })
  t.strictSame((await south.get('/api/skills')).skills, [])
  t.strictSame(
    south.actions.filter(({ on }) => on),
    [],
    'neither its tests nor the proposal switched anything',
  )

  await south.api('POST', `/api/approvals/${proposal.id}`, { decision: 'approve' })
  await south.set('ground', 62)
  t.match(await south.ask('soak the beds for 12 seconds and report'), {
    status: 'ok',
    mode: 'skill',
    agent: 'south',
    result: { text: /^The irrigation pump is now on for 12 s.*\nBed moisture: 62%/ },
  })
  t.match(
    south.actions.filter(({ on }) => on),
    { length: 1, 0: { output: 'drip', grantedMs: 12_000 } },
  )

  const sent = tap.take({ ownerKey: 'the-owner-key-of-', homePort: Number(new URL(model.url).port) })
  const outside = {
    'the wire': sent.map(({ text }) => text).join(),
    "the hub's files": await filesOf(hub),
    "the other agent's files": await filesOf(south),
    'the manifest': JSON.stringify(await north.get('/agent.manifest.json', null)),
  }
  for (const [place, text] of Object.entries(outside)) {
    t.ok(text.includes('soak beds for {'), `${place}: the template`)
    t.notOk(/kindly soak|17 seconds|twenty three|29 seconds|"(17|23|29)s/i.test(text), `${place}: no request`)
  }
  t.ok((await filesOf(north)).includes(SAID[0][0]))
})
