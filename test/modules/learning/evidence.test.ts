import t from 'tap'
import { DEVICES, read, run, startPupil } from './support.ts'

t.test('these runs leave no evidence', async t => {
  const limited = DEVICES.replace('names: [heater]', 'names: [heater], byModel: allow, interlock: [lamp]')
  const pupil = await startPupil(t, { access: { keys: { all: { outputs: 'all' } } } }, limited)
  const { agent, model } = pupil
  const nothing = async what => t.strictSame(await pupil.progress(), [], what)
  const ask = (steps, sentence, fields?) => {
    model.script(...steps)
    return agent.ask(sentence, fields)
  }
  const done = { text: 'There.' }

  await agent.put('lamp', { on: true })
  t.equal((await pupil.solve('make the place cosy', run('heater', '5m'))).status, 'refused')
  await nothing('refused by the guard')
  t.equal((await pupil.solve('make the place airy', run('exhaust', '5m'))).status, 'refused')
  await nothing('denied to a model')
  t.equal((await pupil.solve('size up the beds', read('nowhere'), read('soil'))).status, 'ok')
  await nothing('a call failed')
  t.equal((await ask([{ call: read('soil') }, { status: 400 }], 'size up the beds')).status, 'error')
  await nothing('the model failed')
  await pupil.solve('size up the beds')
  await nothing('no tool was called')

  const held = await ask([{ call: run('fan', '5m') }, done], 'make the place airy')
  await nothing('a switch still waits')
  await pupil.decide({ id: held.result.data.approvals[0] }, 'reject')
  await nothing('the owner rejected the switch')

  const { key } = (await agent.api('POST', '/api/keys', { name: 'guest' })).body
  model.script({ call: read('soil') }, done)
  const envelope = {
    requestId: 'r',
    sender: 'owner',
    intent: 'ask',
    payload: { message: 'size up the beds' },
  }
  const { body } = await agent.api('POST', '/api/mesh/intent', envelope, { 'x-api-key': key })
  t.match(body, { status: 'ok', mode: 'direct' })
  await nothing('another caller asked')
  await ask([{ call: read('soil') }, done], 'size up the beds', {
    origin: { caller: 'owner', byModel: true },
  })
  await nothing('a model wrote the sentence')

  for (const sentence of [
    'do it again',
    'the same for the beds',
    'and the tomatoes',
    'for 20 seconds',
    'ещё разок',
  ])
    await pupil.solve(sentence, run('pump', '20s'))
  await nothing('it leans on the conversation')
  await ask([{ text: 'Which beds?' }], 'see to the beds')
  await pupil.solve('the north ones', run('pump', '20s'))
  await nothing("it answers the model's question")
  await pupil.solve('soak the beds if the soil is dry', read('soil'))
  await pupil.solve('напои грядки, если сухо', run('pump', '20s'))
  await nothing('it sets a condition')
  await pupil.solve('boost the seedlings', read('soil'))
  await pupil.solve('see to the pump', read('soil'))
  await nothing('an order that switched nothing')
  await pupil.solve('fancy a splash?', run('pump', '20s'))
  await nothing('a question that switched')
  for (const sentence of [
    'maybe soak the beds',
    'we could soak the beds',
    'are you able to soak the beds',
    'можно бы напоить грядки',
  ]) {
    await pupil.solve(sentence, run('pump', '20s'))
    await nothing(`it is hedged: ${sentence}`)
  }
  await pupil.solve(
    'exercise the pump 20 seconds and the fan 20 seconds',
    run('pump', '20s'),
    run('fan', '20s'),
  )
  await nothing('either number could be either argument')

  await pupil.solve('size up the beds', read('soil'))
  t.match(await pupil.progress(), [{ wording: 'size up beds', times: 1 }], 'while a clean run does')
})

t.test("a run that used a private fact or someone else's text teaches nothing", async t => {
  const pupil = await startPupil(t)
  const { agent } = pupil
  await agent.say('remember that the gate code is 4321')
  await pupil.solve('size up the beds', read('soil'))
  t.strictSame(await pupil.progress(), [])

  await agent.advance('1h')
  const lesson =
    '---\nid: tip\nsource_agent: east\nvisibility: hub\nsafe_to_import: true\n---\nSoak the beds at dawn.'
  const offer = await agent.api('POST', '/api/base/receive_proposal', { proposal: { lesson } })
  await agent.api('POST', '/api/base/accept_import', { proposal_id: offer.body.proposal_id })
  await pupil.soak()
  t.strictSame(await pupil.progress(), [])
})
