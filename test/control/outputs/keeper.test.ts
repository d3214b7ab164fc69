// Real processes on the real clock. How soon a line goes safe is measured in test/interop, on a kernel's own clock.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { scratchFolder } from '../../support/storage.ts'
import { startProcess, until } from './agent-process.ts'

t.jobs = 2

const TWO_POLE = `export default { name: 'two-pole', type: 'output', boardOnly: true, options: {},
  async open(_, { board, level }) {
    const lines = [await board.output(5, level), await board.output(6, 1 - level)]
    return { write: next => lines.forEach((line, index) => line.write(index ? 1 - next : next)), close() {} }
  } }`
const PROFILE = `
mesh: { mdns: off }
drivers: [./two-pole.mjs]
devices:
  pump: { driver: relay, gpio: 17, activeLow: true, maxOn: 1h, minOff: 1m }
  fridge: { driver: relay, gpio: 24, safe: on }
  lamp: { driver: pwm, gpio: 18 }
  vent: { driver: pwm, gpio: 13, mode: servo }
  motor: { driver: two-pole }
`
const SAFE = { gpio17: '1', gpio24: '1', pwm18: '0.0000', pwm13: '0.0500', gpio5: '0', gpio6: '1' }
const AWAY = { gpio17: '0', gpio24: '0', pwm18: '1.0000', pwm13: '0.1000', gpio5: '1', gpio6: '0' }
const OUTPUTS = ['pump', 'fridge', 'lamp', 'vent', 'motor']

async function start(t) {
  const [folder, home] = [scratchFolder(), scratchFolder()]
  const profile = join(home, 'profile.yaml')
  writeFileSync(profile, PROFILE)
  writeFileSync(join(home, 'two-pole.mjs'), TWO_POLE)
  const agent = await startProcess(t, profile, folder)
  const pin = name => readFileSync(join(folder, 'board', name), 'utf8')
  const pins = () => Object.fromEntries(Object.keys(SAFE).map(name => [name, pin(name)]))
  const run = (id, time?) => agent.api('PUT', `/api/outputs/${id}`, { on: id !== 'fridge', for: time })
  return {
    ...agent,
    profile,
    pin,
    pins,
    run,
    runAll: time => Promise.all(OUTPUTS.map(id => run(id, time))),
    allSafe: ms => until(() => JSON.stringify(pins()) === JSON.stringify(SAFE), ms),
    actions: async id => (await agent.api('GET', `/api/actions?output=${id}`)).actions,
    alerts: async () => JSON.stringify(await agent.api('GET', '/api/alerts')),
  }
}

/** Nobody may be there to collect an orphan's exit status. */
function hasEnded(pid) {
  try {
    return execFileSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).trim().startsWith('Z')
  } catch {
    return true
  }
}

t.test('when the agent is killed, every kind of output goes safe and the keeper ends', async t => {
  const agent = await start(t)
  await agent.runAll()
  t.strictSame(agent.pins(), AWAY)
  const keeper = agent.keeper()
  for (const signal of ['SIGINT', 'SIGHUP', 'SIGTERM', 'SIGTSTP']) process.kill(keeper, signal)
  t.equal(
    Number(execFileSync('ps', ['-o', 'pgid=', '-p', keeper])),
    keeper,
    "it is out of a terminal's reach",
  )
  t.equal(agent.keeper(), keeper)
  await agent.end('SIGKILL')
  await until(() => hasEnded(keeper))
  t.strictSame(agent.pins(), SAFE)
})

t.test('a keeper that is killed is replaced, with an alert', async t => {
  const agent = await start(t)
  await agent.runAll()
  const first = agent.keeper()
  process.kill(first, 'SIGKILL')
  await until(() => agent.keeper() && agent.keeper() !== first)
  await until(async () => /The keeper.*was lost \(SIGKILL\)/.test(await agent.alerts()))
  t.strictSame(agent.pins(), AWAY, 'the runs go on')
  await agent.end('SIGKILL')
  await t.resolves(agent.allSafe())
})

t.test("a frozen keeper is thawed by the agent's death", { skip: process.platform !== 'linux' }, async t => {
  const agent = await start(t)
  await agent.runAll()
  process.kill(agent.keeper(), 'SIGSTOP')
  await agent.end('SIGKILL')
  await t.resolves(agent.allSafe())
})

t.test('after a reload the keeper has the new lines, and the new safe levels', async t => {
  const agent = await start(t)
  await agent.run('pump')
  writeFileSync(
    agent.profile,
    PROFILE.replace('gpio: 24, safe: on', 'gpio: 24').concat('  fan: { driver: relay, gpio: 22 }'),
  )
  agent.signal('SIGHUP')
  await until(async () => !(await agent.run('fan')).error)
  t.strictSame(['gpio17', 'gpio22', 'gpio24'].map(agent.pin), ['0', '1', '0'], 'the pump ran through it')
  t.notMatch(await agent.alerts(), /keeper/)
  const keeper = agent.keeper()
  await agent.end('SIGKILL')
  await until(() => hasEnded(keeper))
  t.strictSame(['gpio17', 'gpio22', 'gpio24'].map(agent.pin), ['1', '0', '0'])
})

t.test('a frozen agent has its runs ended for it, and logs their true length when it wakes', async t => {
  const agent = await start(t)
  const before = performance.now()
  await agent.runAll('3s')
  agent.signal('SIGSTOP')
  t.strictSame(agent.pins(), AWAY)
  await agent.allSafe()
  const longestMs = performance.now() - before
  // This waits for the agent, which must not take it for a change to the run that is over.
  const again = agent.run('pump', '10m')
  await sleep(1500)
  agent.signal('SIGCONT')
  t.match(await again, { error: { code: 'MIN_OFF' } })
  for (const id of OUTPUTS) {
    const end = await until(async () => (await agent.actions(id)).find(({ by }) => by === 'guard'))
    t.match(end, { code: 'TIME_UP', reason: /the keeper ended the run/ })
    t.ok(end.ranMs >= 3000 && end.ranMs <= longestMs, `${id} ran for ${end.ranMs} ms`)
  }
  t.strictSame(agent.pins(), SAFE)
})

t.test('a frozen keeper is replaced during a run, with an alert', async t => {
  const agent = await start(t)
  const first = agent.keeper()
  process.kill(first, 'SIGSTOP')
  await agent.run('pump')
  await until(async () => /The keeper.*was lost \(it did not answer\)/.test(await agent.alerts()))
  await until(() => hasEnded(first) && agent.keeper())
  await agent.run('pump', '2s')
  agent.signal('SIGSTOP')
  await t.resolves(agent.allSafe())
})
