import t from 'tap'
import { DEVICES, read, run, startPupil } from './support.ts'

t.test('approval lifts confirm for the kinds of output that were seen, and never deny', async t => {
  const pupil = await startPupil(t)
  const { agent, model } = pupil
  for (const [output, n] of [
    ['fan', 2],
    ['pump', 1],
    ['fan', 3],
  ])
    await pupil.solve(`exercise the ${output} for ${n} minutes`, run(output, `${n}m`))
  t.match(
    await pupil.approve(),
    /any fan or pump .*\(now: pump, fan\)\. It will switch fan without asking you/,
  )
  await agent.advance('5m')
  t.match(await agent.ask('exercise the fan for 4 minutes'), { status: 'ok', mode: 'skill' })
  t.ok(agent.isOn('fan'))
  t.match(await agent.ask('exercise the exhaust fan for 2 minutes'), { status: 'refused', mode: 'skill' })
  model.script(
    { call: run('heater', '2m') },
    { text: 'Asked.' },
    { call: run('fan', '2m') },
    { text: 'Asked.' },
  )
  t.equal((await agent.ask('exercise the heater for 2 minutes')).status, 'needs_approval')
  t.equal((await agent.ask('make it fresher in here')).status, 'needs_approval', 'the model still has to ask')
  t.strictSame([agent.history('exhaust'), agent.history('heater')], [['off'], ['off']])
})

t.test('an output that is denied after the proposal is not switched', async t => {
  const pupil = await startPupil(t)
  await pupil.soak()
  const [proposal] = await pupil.proposals()
  await pupil.agent.reload(DEVICES.replace('насос], byModel: allow', 'насос], byModel: deny'))
  t.match(await pupil.decide(proposal), { error: { code: 'MODEL_DENIED' } })
  t.strictSame([await pupil.skills(), await pupil.proposals()], [[], []])
})

t.test("it takes no sentence that is another skill's", async t => {
  const pupil = await startPupil(t)
  const files = {
    'skill.json': JSON.stringify({
      description: 'Tells the status.',
      triggers: { en: 'size up the air humidity' },
      tools: ['get_status'],
      steps: [{ tool: 'get_status' }],
    }),
    'tests.json': '[{ "say": "size up the air humidity" }]',
  }
  const bundle = { format: 'hercules-skill/1', name: 'rival', version: 1, files }
  await pupil.agent.api('POST', '/api/skills/import', bundle)
  for (let n = 0; n < 3; n++) await pupil.solve('size up the soil moisture', read('soil'))
  t.match(await pupil.progress(), [{ state: 'unfit', problem: /already belongs to the skill rival/ }])
  t.strictSame(await pupil.proposals(), [])
})
