// oxlint-disable unicorn/no-thenable -- `then` is a rule's list of steps
import t from 'tap'
import { decide, waiting } from '../../assistant/support.ts'
import { runCli, startAgent } from '../../support/process.ts'
import { adopt, bed, PATH, propose, running, startBed, states, WATER } from './support.ts'

const AIR = { when: 'soil > 40', hold: 'fan' }

t.test('a rule survives a reload and a kill, and its removal releases the output for good', async t => {
  const rig = await startBed(t)
  await adopt(rig, 'air', AIR)
  await rig.reload(bed({ devices: { pump: null } }))
  t.strictSame(rig.history('fan'), ['off', 'on'])
  await rig.restart({ how: 'kill' })
  await rig.advance('2m')
  t.ok(rig.isOn('fan'))
  t.equal((await rig.api('DELETE', `${PATH}/air`)).status, 200)
  t.notOk(rig.isOn('fan'))
  await rig.restart({ how: 'kill' })
  t.strictSame([await states(rig), await running(rig)], [[], []])
})

for (const [what, change, problem] of [
  ['its output becomes deny', { devices: { fan: { byModel: 'deny' } } }, 'fan has byModel: deny'],
  ['its sensor is removed', { devices: { soil: null } }, 'There is no channel "soil"'],
  ['its channel changes unit', { devices: { soil: { unit: 'kPa' } } }, 'made for soil with unit: "%"'],
  ['the profile takes its name', { rules: { air: WATER } }, 'The profile has a rule called air'],
] as const) {
  t.test(`a rule is suspended with one alert when ${what}, and resumes when that is undone`, async t => {
    const rig = await startBed(t)
    const told = () => rig.told.filter(({ key }) => key === 'proposed-rule:air')
    await adopt(rig, 'air', AIR)
    t.equal((await rig.reload(bed(change))).status, 200)
    t.notOk(rig.isOn('fan'))
    await rig.reload(bed(change))
    rig.held.clear()
    await rig.restart()
    t.notOk(rig.isOn('fan'))
    t.match((await rig.get(PATH)).rules, [{ state: 'suspended', problem }])
    t.match(told(), { length: 1, 0: { event: 'raised', message: problem } })

    await rig.reload(bed())
    rig.set('soil', 45)
    await rig.advance('2m')
    t.ok(rig.isOn('fan'))
    t.match(told(), { length: 2, 1: { event: 'resolved' } })
  })
}

t.test('an edit while the agent is down suspends it too, and removing it ends the alert', async t => {
  const rig = await startBed(t)
  await adopt(rig, 'air', { when: 'soil > 40', then: { turnOff: 'router' } })
  await rig.restart({
    whileDown: () => rig.write(bed({ devices: { router: { safe: 'off', maxOff: null } } })),
  })
  t.match(rig.alerts(), [{ message: 'It was made for router with safe: on, and that has changed.' }])
  await rig.api('DELETE', `${PATH}/air`)
  t.strictSame(rig.alerts(), [])
})

t.test('a proposal that is rejected, withdrawn, expired or no longer allowed never runs', async t => {
  const rig = await startBed(t)
  const approvalOf = async () => (await propose(rig, 'air', AIR)).body.approval
  t.equal((await decide(rig, await approvalOf(), 'reject')).body.result.text, 'The rule air was not added.')

  const withdrawn = await approvalOf()
  await rig.api('DELETE', `${PATH}/air`)
  t.equal((await decide(rig, withdrawn)).status, 404)

  const expired = await approvalOf()
  await rig.advance('24h')
  t.equal((await decide(rig, expired)).status, 409)
  t.strictSame(await states(rig), [])

  const outdated = await approvalOf()
  await rig.reload(bed({ devices: { fan: { byModel: 'deny' } } }))
  t.match((await decide(rig, outdated)).body, { status: 'refused', result: { text: 'byModel: deny' } })
  t.strictSame([await states(rig), rig.history('fan')], [[], ['off']])
})

t.test('an approval is for one version: a rule cannot be changed under its name', async t => {
  const rig = await startBed(t)
  const longer = { ...WATER, then: [{ turnOn: 'pump', for: '60s' }] }
  const { approval } = (await propose(rig, 'water', WATER)).body
  t.equal((await propose(rig, 'water', longer)).status, 409)
  await rig.restart()
  await decide(rig, approval)
  t.equal((await propose(rig, 'WATER', longer)).status, 409)
  t.match((await propose(rig, 'twin', WATER)).body.error.message, 'water already does exactly this')
  t.strictSame((await rig.get(`${PATH}/water`)).rule, WATER)
})

t.test("the owner's own proposals keep the same bounds", async t => {
  const rig = await startBed(t, { rules: { own: AIR } })
  for (const [rule, status, message] of [
    [{ ...WATER, maxOn: '1h' }, 400, 'new.maxOn is not a known field'],
    [{ ...WATER, then: [{ turnOn: 'pump', minOff: '0s' }] }, 400, 'minOff is not a known field'],
    [{ when: 'soil < 30', hold: ['pump', 'heater'] }, 403, 'byModel: deny'],
    [{ ...WATER, at: Array(150).fill('06:30') }, 400, 'at most 1000 characters'],
    ['soil < 30', 400, 'rule'],
    [[], 400, 'does nothing'],
  ])
    t.match(await propose(rig, 'new', rule), { status, body: { error: { message } } })
  t.match(await rig.api('DELETE', `${PATH}/own`), { status: 404, body: { error: { message: 'profile' } } })
  t.strictSame(await waiting(rig), [])

  const numbered = n => propose(rig, `rule-${n}`, { ...WATER, when: `soil < ${n}` })
  for (let n = 0; n < 50; n++) await numbered(n)
  t.match(await numbered(50), { status: 429, body: { error: { message: 'There are 50 proposed rules' } } })
  await rig.advance('24h')
  t.equal((await numbered(50)).status, 202, 'expired ones make room')
})

t.test('the command line lists, shows and removes rules', async t => {
  const { url, folder, api } = await startAgent(t, 'greenhouse')
  const rules = (...args) => runCli(['rules', ...args, '--url', url, '--data', folder])
  const { body } = await api('POST', PATH, {
    id: 'flood',
    rule: { when: 'soil > 99', then: { alert: 'Wet' } },
  })
  await api('POST', `/api/approvals/${body.approval}`, { decision: 'approve' })
  t.match(await rules(), {
    status: 0,
    stdout: /^water-when-dry +profile .*^flood +owner +idle +when soil > 99, send the warning "Wet"$/ms,
  })
  t.match(await rules('show', 'flood'), {
    stdout: /^flood: when .*\nIt is in force\.\nWhen it was proposed: /,
  })
  t.match(await rules('remove', 'flood'), { status: 0, stdout: 'Removed.' })
  t.match(await rules('remove', 'cool-down'), { status: 1, stderr: 'is part of the profile' })
})
