import t from 'tap'
import { read, run, startPupil } from './support.ts'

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
