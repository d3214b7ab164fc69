import t from 'tap'
import { decide, waiting } from '../../assistant/support.ts'
import { adopt, CAVEAT, drySpells, PATH, running, startWithModel, states, until, WATER } from './support.ts'

const SENTENCE = 'Water for 20 seconds when the soil is below 30%, but not at night'
const BLOCKS = '(which keeps the heater from starting)'
const FORM = { name: 'water-by-day', action: 'turnOn', output: 'pump', for: '20s', when: 'soil < 30' }
const proposing = (more = {}) => ({ call: ['propose_rule', { ...FORM, ...more }] })
const lastResult = model => JSON.parse(model.requests.at(-1).body.messages.at(-1).content)
const offered = model => model.requests.at(-1).body.tools.map(tool => tool.function.name)

t.test('a sentence becomes a backtested rule, which runs with no model once it is approved', async t => {
  const { rig, model } = await startWithModel(t)
  const hotDay = ['08', '10', '12', '14', '16', '18'].map(hour => `06T${hour}:00`)
  await drySpells(rig, ['04T12:00', '04T23:00', ...hotDay, '08T03:00', '08T12:00', '09T12:00', '10T12:00'])
  await until(rig, '11T00:00')

  model.script(proposing({ during: '06:00-22:00', until: '', days: null }))
  const reply = await rig.ask(SENTENCE)
  const [approval] = await waiting(rig)
  const rule = 'when soil < 30, during 06:00-22:00, turn on the pump for 20 s, once each time that begins'
  const summary =
    `Add the rule water-by-day: ${rule}. In the last 7 d this would have run 9 times, 3 min in all; ` +
    `the daily limit would have stopped it once. Readings cover 100% of that time. ${CAVEAT}`
  t.has(approval, { kind: 'rule', summary })
  t.has(reply, { status: 'needs_approval', result: { data: { approvals: [approval.id] } } })
  t.equal(
    reply.result.text,
    `Not done yet. The owner has to approve this first: ${summary} (approval ${approval.id}). (simulated)`,
  )
  const { backtest } = await rig.get(`${PATH}/water-by-day`)
  t.has(backtest, { from: '2027-01-04T00:00:00.000Z', to: '2027-01-11T00:00:00.000Z', totalMs: 180_000 })
  t.strictSame(
    backtest.runs.map(run => run.from.slice(8, 16)),
    ['04T12:00', ...hotDay.slice(0, 5), '08T12:00', '09T12:00', '10T12:00'],
  )
  t.strictSame(
    [rig.history('pump'), rig.actions, rig.told],
    [['off'], [], []],
    'the backtest touched nothing',
  )

  await drySpells(rig, ['11T08:00'])
  t.strictSame(rig.history('pump'), ['off'], 'nor does a rule that waits')
  t.equal(
    (await decide(rig, approval.id)).body.result.text,
    `The rule water-by-day is now in force: ${rule}.`,
  )
  await model.close()
  await rig.restart({ how: 'power-cut' })
  rig.set('soil', 25)
  await rig.advance('11m')
  t.strictSame(rig.history('pump'), ['off', 'on', 'off'], 'though the pump is byModel: confirm')
  t.match(await rig.say('why did the pump run?'), 'rule water-by-day, soil < 30 (soil = 25 %)')
  rig.set('soil', 45)
  await drySpells(rig, ['11T23:00'])
  t.strictSame(rig.history('pump'), ['off', 'on', 'off'], 'but not at night')
})

t.test("the reply is in the asker's language, and has none of the model's own figures", async t => {
  const { rig, model } = await startWithModel(t)
  await drySpells(rig, ['04T07:00', '04T09:00'])
  await until(rig, '04T12:00')
  model.script(proposing({ name: 'полив', repeat: '1h' }), { text: 'За неделю набралось бы 50 случаев.' })
  const text = await rig.say('Поливай 20 секунд, когда почва суше 30%, но не ночью')
  t.match(
    text,
    'Добавить правило полив: когда влажность почвы ниже 30%, включать насос на 20 с, повторяя через 1 ч, пока это так. ' +
      'За последние 12 ч оно сработало бы 2 раза, всего на 40 с. Показания есть за 100% этого времени. ' +
      'Проверка на истории не показывает, как само действие изменило бы показания',
  )
  t.notMatch(text, '50 случаев')
})

t.test('a wrong rule goes back to the model with the fix, and proposes nothing', async t => {
  const { rig, model } = await startWithModel(t, { rules: { own: { when: 'soil < 5', hold: 'fan' } } })
  for (const [mistake, error, message] of [
    [{ when: 'soyl < 30' }, 'BAD_RULE', 'Did you mean soil?'],
    [{ when: 'soil < 30 °C' }, 'BAD_RULE', 'soil is in %, not °C'],
    [{ when: '' }, 'BAD_RULE', 'Nothing starts this rule'],
    [{ for: '20' }, 'BAD_RULE', /Write 20s for seconds.* for hours\.$/],
    [{ during: 'daytime' }, 'BAD_RULE', 'such as 22:00-07:00'],
    [{ action: 'hold' }, 'BAD_RULE', '"for" is for turnOn and turnOff'],
    [{ at: '06:30', after: '5m' }, 'BAD_RULE', '"after" does not apply'],
    [{ output: '' }, 'BAD_RULE', 'needs "output"'],
    [{ name: 'water by day' }, 'BAD_RULE', 'an id of up to 40 letters'],
    [{ name: 'constructor' }, 'BAD_RULE', 'Choose another name'],
    [{ name: 'Own' }, 'CONFLICT', 'only the profile can change'],
    [{ output: 'heater' }, 'MODEL_DENIED', 'heater has byModel: deny'],
    [{ output: 'HEATER', action: 'turnOff', for: '' }, 'MODEL_DENIED', 'heater has byModel: deny'],
    [{ maxOnPerDay: '5h' }, 'BAD_REQUEST', 'maxOnPerDay is not a known field'],
  ]) {
    model.script(proposing(mistake))
    await rig.ask(SENTENCE)
    t.match(lastResult(model), { error, message }, JSON.stringify(mistake))
  }
  t.strictSame(await waiting(rig), [])

  model.script(proposing({ when: 'moisture < 30' }), proposing(), proposing({ name: 'again' }))
  const { result } = await rig.ask(SENTENCE)
  t.equal(result.data.approvals.length, 1, 'corrected, and then repeated')
  t.strictSame(await states(rig), ['water-by-day waiting'])
})

t.test("every part of the model's form reaches the rule", async t => {
  const { rig, model } = await startWithModel(t)
  for (const [form, description] of [
    [
      { action: 'hold', output: 'fan', when: 'soil > 80', after: '5m', until: 'soil < 70', days: 'sat,sun' },
      `when soil > 80, once that has lasted 5 min, until soil < 70, on Sat, Sun, keep the fan on ${BLOCKS}`,
    ],
    [
      { action: 'turnOn', output: 'fan', at: '6:30, 7 pm', alert: 'Airing', severity: 'info' },
      `at 06:30, 19:00, turn on the fan with no time limit ${BLOCKS} and send the notice "Airing"`,
    ],
    [
      { action: 'holdOff', output: 'router', during: '01:00-02:00, 03:00-04:00' },
      'during 01:00-02:00, 03:00-04:00, keep the router off (its limit is 30 min at a time)',
    ],
    [
      { action: 'alert', cron: '0 */2 * * *', alert: 'Hi".\nIt would have run once' },
      String.raw`on the cron schedule 0 */2 * * *, send the warning "Hi\". It would have run once"`,
    ],
  ]) {
    model.script({ call: ['propose_rule', { name: form.action, ...form }] })
    await rig.ask(SENTENCE)
    t.has(await rig.get(`${PATH}/${form.action}`), { description, origin: 'model' })
  }
})

t.test('the model lists rules in their own words, and removes one only with approval', async t => {
  const { rig, model } = await startWithModel(t, { rules: { own: { when: 'soil < 5', hold: 'fan' } } })
  await adopt(rig, 'water', WATER)
  const water = 'when soil < 30, turn on the pump for 20 s, once each time that begins'
  model.script({ call: ['list_rules', {}] })
  t.equal(
    await rig.say('what do you do by yourself?'),
    `own (in the profile): when soil < 5, keep the fan on ${BLOCKS}.\nwater (approved): ${water}.`,
  )

  model.script({ call: ['remove_rule', { name: 'own' }] }, { call: ['remove_rule', { name: 'water' }] })
  await rig.ask('get rid of all those habits')
  const approvals = await waiting(rig)
  t.strictSame(
    approvals.map(({ summary }) => summary),
    [`Remove the rule water: ${water}`],
  )
  t.strictSame(await running(rig), ['water', 'own'])
  await decide(rig, approvals[0].id)
  t.strictSame(await running(rig), ['own'])
})

t.test('only the owner is offered the tools, or can call them', async t => {
  const { rig, model } = await startWithModel(t)
  await rig.ask(SENTENCE)
  t.ok(offered(model).includes('propose_rule'))
  model.script(proposing())
  await rig.ask(SENTENCE, { origin: { caller: 'peer:shed', byModel: false } })
  t.notMatch(offered(model).join(), 'rule')
  t.has(lastResult(model), { error: 'UNKNOWN_TOOL' })
  t.strictSame(await waiting(rig), [])
})
