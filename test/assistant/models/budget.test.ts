import t from 'tap'
import { startModelServer } from '../../support/model-server.ts'
import { PUMP_ON, QUESTION, startChain, withResults } from './rig.ts'

const SPENT = { code: 'BUDGET_SPENT', message: /1000 tokens.*budget\.tokensPerDay/ }

async function start(t, options = {}) {
  const server = await startModelServer(t)
  server.always({ text: 'Yes.', tokens: 400 })
  const open = more => startChain(t, [server.provider()], { tokensPerDay: 1000, ...options, ...more })
  const rig = await open()
  async function restart(previous, between = () => {}) {
    previous.model.close()
    await previous.store.abandon()
    between()
    return open({ folder: previous.folder, clock: previous.clock })
  }
  return { ...rig, server, restart }
}

async function spendAll({ ask }) {
  for (let i = 0; i < 3; i++) await ask()
}

t.test('a model that calls tools for ever is stopped, with one notice', async t => {
  const { server, ask, notices } = await start(t)
  server.always({ call: ['set_output', PUMP_ON], tokens: 400 })
  let messages = QUESTION
  for (let i = 0; i < 3; i++) messages = withResults(messages, (await ask(messages)).message)
  for (let i = 0; i < 5; i++) await t.rejects(ask(messages), SPENT)
  t.strictSame([server.requests.length, notices.told.map(notice => notice.key)], [3, ['llm:budget']])
})

t.test('tokens come back 24 hours after they were used, and the notice ends once half is free', async t => {
  const { ask, clock, model, notices } = await start(t)
  for (let i = 0; i < 3; i++) {
    await ask()
    await clock.advance('2h')
  }
  await clock.advance('17h 59m')
  await t.rejects(ask(), SPENT)
  await clock.advance('1m')
  await ask()
  await t.rejects(ask(), SPENT)
  t.strictSame([model.spentToday(), notices.told.length, notices.active.size], [1200, 1, 1])
  await clock.advance('4h 5m')
  t.strictSame([model.spentToday(), notices.active.size], [400, 0])
})

t.test('neither a clock jump, a crash nor a power cut resets it', async t => {
  const rig = await start(t)
  const { clock, restart } = rig
  await spendAll(rig)
  await rig.store.flush()
  clock.setWall('2031-01-01')
  await t.rejects(rig.ask(), SPENT)
  const crashed = await restart(rig)
  await t.rejects(crashed.ask(), SPENT)
  const rebooted = await restart(crashed, () => clock.reboot(48 * 3600_000))
  await t.rejects(rebooted.ask(), SPENT)
  t.equal(rebooted.model.spentToday(), 1200)
  await clock.advance('24h')
  t.equal((await rebooted.ask()).message.text, 'Yes.')
})

t.test('a request that a crash interrupts stays charged', async t => {
  const rig = await start(t)
  rig.server.always({ hang: true })
  const asking = t.rejects(rig.ask())
  await rig.server.received(1)
  await rig.store.abandon()
  const restarted = await rig.restart(rig)
  await asking
  t.ok(restarted.model.spentToday() > 100)
})

t.test('a burst of requests cannot all slip under the limit', async t => {
  const { server, ask } = await start(t)
  const outcomes = await Promise.allSettled(Array.from({ length: 50 }, () => ask()))
  t.ok(server.requests.length < 10)
  t.equal(
    outcomes.filter(outcome => outcome.reason?.code === 'BUDGET_SPENT').length,
    50 - server.requests.length,
  )
})

t.test('it holds while the disk is full', async t => {
  let full = false
  const sync = async () => {
    if (full) throw Object.assign(new Error('no space left'), { code: 'ENOSPC' })
  }
  const rig = await start(t, { sync })
  full = true
  await spendAll(rig)
  await t.rejects(rig.ask(), SPENT)
  t.ok(rig.store.health.failing)
})

t.test('charges still expire when the timeline was lost', async t => {
  const rig = await start(t)
  await rig.clock.advance('2d')
  await spendAll(rig)
  await rig.store.commit(() => rig.store.run('UPDATE token_charges SET steady = steady * 100'))
  const restarted = await rig.restart(rig)
  await t.rejects(restarted.ask(), SPENT)
  await rig.clock.advance('24h')
  t.equal((await rig.restart(restarted)).model.spentToday(), 0)
})
