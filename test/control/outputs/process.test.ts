import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { scratchFolder } from '../../support/storage.ts'
import { safeState, startProcess } from './agent-process.ts'
import { profileWith } from './story.ts'

const [PUMP_ON, PUMP_OFF] = ['0', '1']

/** A real agent, killed together with its keeper while its active-low pump is on and its fridge is off. */
async function killedMidRun(t) {
  const [folder, profile] = [scratchFolder(), join(scratchFolder(), 'profile.yaml')]
  writeFileSync(profile, profileWith())
  const agent = await startProcess(t, profile, folder)
  await agent.api('PUT', '/api/outputs/pump', { on: true, for: '60s' })
  await agent.api('PUT', '/api/outputs/fridge', { on: false })
  agent.signal('SIGSTOP')
  process.kill(agent.keeper(), 'SIGKILL')
  await agent.end('SIGKILL')
  const file = gpio => join(folder, 'board', `gpio${gpio}`)
  const pin = gpio => readFileSync(file(gpio), 'utf8')
  t.strictSame([pin(17), pin(24)], [PUMP_ON, '0'], 'levels outlive the process')
  return { folder, profile, pin, setPin: (gpio, level) => writeFileSync(file(gpio), level) }
}

t.test('a start after SIGKILL turns the pump off and logs the interrupted run', async t => {
  const { folder, profile, pin } = await killedMidRun(t)
  const agent = await startProcess(t, profile, folder)
  t.equal(pin(17), PUMP_OFF)
  t.has((await agent.api('GET', '/api/actions?output=pump')).actions, [{ code: 'INTERRUPTED' }, { on: true }])
  t.has(await agent.api('PUT', '/api/outputs/pump', { on: true }), { error: { code: 'MIN_OFF' } })
  await agent.api('PUT', '/api/outputs/fan', { on: true })
  t.equal(await agent.end('SIGTERM'), 0)
  t.equal(pin(22), '0')
})

t.test('safe-state needs neither the database nor a valid profile', async t => {
  const { folder, profile, pin, setPin } = await killedMidRun(t)
  writeFileSync(join(folder, 'hercules.db'), 'garbage'.repeat(1000))
  t.equal((await safeState(profile, folder)).status, 0)
  t.strictSame([pin(17), pin(24)], [PUMP_OFF, '1'], "it ignores a compressor's minOff")

  setPin(17, PUMP_ON)
  writeFileSync(profile, 'devices: [')
  t.match(await safeState(profile, folder), { status: 2, out: /by the last valid profile: pump off/ })
  t.equal(pin(17), PUMP_OFF)

  setPin(17, PUMP_ON)
  setPin(24, '0')
  writeFileSync(profile, profileWith({ pump: null, fridge: '{ driver: gpio-input, gpio: 24 }' }))
  t.match(await safeState(profile, folder), { status: 0, out: /pump \(formerly on GPIO17\) off/ })
  t.strictSame(
    [pin(17), pin(24)],
    [PUMP_OFF, '0'],
    'a dropped pin is made safe, and a new input is not driven',
  )
})
