import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { DEVICES, read, run, startPupil } from './support.ts'

t.test('three solved requests become a skill that needs no model', async t => {
  const pupil = await startPupil(t)
  const { agent, model } = pupil
  await pupil.solve('Soak the beds for 10 seconds and report', run('pump', '10s'), read('soil'))
  await pupil.solve('please soak the beds for half a minute and report', run('pump', '30s'), read('soil'))
  t.strictSame(await pupil.proposals(), [])
  await agent.restart({ how: 'kill' })
  await pupil.solve('Could you soak the beds for 1 minute and report?', run('pump', '60s'), read('soil'))
  t.strictSame(await pupil.skills(), [], 'nothing is in force before the approval')
  await agent.restart()
  t.equal(
    (await pupil.approve()).replace(/-\w{4}\./, '.'),
    'Learn the skill pump-on. On "soak beds for {time} and report" it will, with no model: turn on pump for {time}, ' +
      "then read soil. {time} is from 2s to 2m. The wording will be listed in this agent's public manifest.",
  )
  t.strictSame(await pupil.progress(), [], 'the evidence is dropped')

  await agent.advance('5m')
  agent.set('soil', 23)
  const asked = model.requests.length
  const reply = await agent.ask('soak the beds for forty five seconds and report')
  t.match(reply, { status: 'ok', mode: 'skill', result: { text: /on for 45 s[^]*Soil moisture: 23%/ } })
  t.notMatch(reply.result.text, /77|lovely/)
  agent.unplug('soil')
  await agent.advance('5m')
  t.notMatch(await agent.say('soak the beds for 5 seconds and report'), /: 23%\./)
  t.equal(model.requests.length, asked)

  await agent.advance('5m')
  const before = agent.history('pump')
  t.match(await agent.ask('soak the beds for 3 minutes and report'), {
    result: { data: { code: 'OUT_OF_RANGE' } },
  })
  model.always({ text: 'I see.' })
  for (const sentence of [
    "don't soak the beds for 20 seconds and report",
    'soak the beds for 20 seconds and report tomorrow',
    'soak the beds for 20 seconds and report?',
    'if it is dry, soak the beds for 20 seconds and report',
    'soak the beds for 20 seconds if it is dry and report',
    'soak the beds for 20 seconds at 6 and report',
  ])
    t.equal((await agent.ask(sentence)).mode, 'direct', sentence)
  t.strictSame(agent.history('pump'), before)
})

t.test('the real requests are its tests', async t => {
  const pupil = await startPupil(t)
  await pupil.soak()
  await pupil.approve()
  const [{ name }] = await pupil.skills()
  const { body } = await pupil.agent.api('POST', `/api/skills/${name}/test`, {})
  t.strictSame(
    Object.values(body)
      .find(Array.isArray)
      .map(({ say, passed }) => passed && say),
    ['soak beds for 1 minutes', ...[10, 20, 30].map(n => `Soak the beds for ${n} seconds, please`)],
  )
})

t.test('other wordings join as new versions, each by approval', async t => {
  const pupil = await startPupil(t)
  await pupil.soak()
  for (const [said, time] of [
    ['40 секунд', '40s'],
    ['1 минуту', '1m'],
    ['полторы минуты', '90s'],
  ])
    await pupil.solve(`Побалуй грядки ${said}`, run('pump', time))
  t.match(await pupil.approve(), /^Learn the skill/)
  t.match(await pupil.skills(), [{ version: 1, triggers: { length: 1 } }])
  t.match(await pupil.approve(), /^Add a wording .*"побалуй грядки \{time\}".* from 2s to 3m/)
  t.match(await pupil.skills(), { length: 1, 0: { version: 2, triggers: { length: 2 } } })
  await pupil.agent.advance('5m')
  t.match(await pupil.agent.say('побалуй грядки 15 секунд'), /^Насос включ.* 15 с/)
})

t.test("a skill that the owner has edited keeps the owner's edit", async t => {
  const pupil = await startPupil(t)
  await pupil.soak()
  await pupil.approve()
  await pupil.soak('drench the beds for # seconds')
  const [{ name }] = await pupil.skills()
  const file = join(pupil.agent.folder, 'skills', name, 'skill.json')
  writeFileSync(file, readFileSync(file, 'utf8').replace('Learned:', 'Mine:'))
  await pupil.agent.api('GET', '/api/skills')
  const [stale] = await pupil.proposals()
  t.match(await pupil.decide(stale), { error: { code: 'CONFLICT' } })
  await pupil.approve()
  t.match(await pupil.skills(), [{ name, description: /^Mine/ }, { name: `${name}-2` }])
})

t.test('a rejected proposal is not repeated, and one that expired is', async t => {
  const pupil = await startPupil(t)
  await pupil.soak()
  await pupil.agent.restart({ down: '15d' })
  t.strictSame(await pupil.proposals(), [])
  await pupil.soak()
  const proposals = await pupil.proposals()
  t.equal(proposals.length, 1)
  await pupil.decide(proposals[0], 'reject')
  await pupil.agent.restart()
  await pupil.soak()
  t.strictSame([await pupil.proposals(), await pupil.skills()], [[], []])
})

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

t.test('levels, periods and sensors are parameters too', async t => {
  const pupil = await startPupil(t)
  for (const n of [30, 45, 60])
    await pupil.solve(`reading mood, ${n}%`, ['set_output', { output: 'lamp', on: true, level: n / 100 }])
  t.match(await pupil.approve(), /turn on lamp at \{level\}%\. \{level\} is from 6 to 100/)
  t.match(await pupil.agent.say('reading mood 70%'), /70%/)
  for (const [said, period] of [
    ['6 hours', '6h'],
    ['2 days', '2d'],
    ['7 days', '7d'],
  ])
    await pupil.solve(`What's the soil moisture mood over ${said}?`, [
      'channel_history',
      { channel: 'soil', period },
    ])
  t.match(
    await pupil.approve(),
    /\{time\} is from 1h 12m to 14d\. \{sensor\} is any sensor\. It switches nothing/,
  )
  t.match(await pupil.agent.ask("what's the air humidity mood over 12 hours?"), {
    mode: 'skill',
    result: { text: /^Air humidity .*12 h/ },
  })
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
