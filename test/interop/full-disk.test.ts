import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { startReceiver } from '../control/alerts/receiver.ts'
import { startProcess } from '../control/outputs/agent-process.ts'
import { eventually, requireProgram } from '../support/namespaces.ts'
import { CLI } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'

/** An 8 MB tmpfs in a mount namespace that ends with the test, and an agent to start on it. */
async function smallDisk(t, moreRules = '') {
  await requireProgram('util-linux, and run as root', 'unshare', '--mount', 'nsenter', '--version')
  const [folder, profile] = [scratchFolder(), join(scratchFolder(), 'profile.yaml')]
  const script = 'mount -t tmpfs -o size=8m tmpfs "$0" && echo mounted && exec cat'
  const holder = spawn('unshare', ['--mount', 'sh', '-c', script, folder], {
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  t.teardown(() => holder.stdin.end())
  await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')])
  if (holder.exitCode !== null) throw new Error('This test needs to mount a tmpfs: run it as root.')
  const enter = ['--target', String(holder.pid), '--mount', `--wd=${process.cwd()}`]
  const inside = name => join(`/proc/${holder.pid}/root`, folder, name)
  const hook = await startReceiver(t)
  writeFileSync(
    profile,
    `devices:
  temp: { driver: ds18b20, every: 1s }
  pump: { driver: relay, gpio: 17, maxOn: 4s, maxOnPerDay: 4s }
  valve: { driver: relay, gpio: 18, maxOnPerDay: 1s }
  fan: { driver: relay, gpio: 22 }
rules: { cool: { when: temp > 30, hold: fan }, ${moreRules} }
alerts: { webhook: { url: "${hook.url}" } }`,
  )
  let fillers = 0
  return {
    start: () => startProcess(t, profile, folder, ['nsenter', ...enter]),
    pin: gpio => readFileSync(inside(`board/gpio${gpio}`), 'utf8'),
    fill: () =>
      t.throws(() => writeFileSync(inside(`filler${fillers++}`), Buffer.alloc(9e6)), { code: 'ENOSPC' }),
    /** Another program takes every byte as soon as it is free, for two minutes at most. */
    keepFilling() {
      const loop = 'while :; do head -c 9000000 /dev/zero >> "$0" 2>/dev/null; done'
      const filler = spawn('nsenter', [...enter, 'timeout', '120', 'sh', '-c', loop, join(folder, 'filler0')])
      t.teardown(() => filler.kill())
      return () => filler.kill() && once(filler, 'exit')
    },
    hook,
    report: () => spawnSync('nsenter', [...enter, ...CLI, 'report', '--data', folder], { encoding: 'utf8' }),
    free: () => rmSync(inside('filler0')),
    remount: mode => execFileSync('nsenter', [...enter, 'mount', '-o', `remount,${mode}`, folder]),
    hears: what =>
      eventually(what, () => hook.received.some(({ body }) => `${body.event} ${body.key}` === what)),
    forgetHeard: () => hook.received.splice(0),
  }
}

async function ruleWorks(t, disk, agent) {
  await agent.api('PUT', '/api/simulation/channels/temp', { value: 35 })
  await eventually('the fan', async () => (await agent.api('GET', '/api/devices')).outputs.fan.on)
  t.has(await agent.api('GET', '/api/health'), { status: 'degraded' })
  await disk.hears('raised storage:failing')
}

t.test(
  'on a full disk the pump stops on time, an alert goes out, and logging resumes with the space',
  async t => {
    const disk = await smallDisk(t)
    const agent = await disk.start()
    await agent.api('PUT', '/api/outputs/pump', { on: true })
    disk.fill()
    t.equal(disk.pin(17), '1')
    await ruleWorks(t, disk, agent)
    await eventually('the pump to stop', () => disk.pin(17) === '0')
    const stopped = Date.now()
    disk.free()
    const { actions } = await agent.api('GET', '/api/actions?output=pump')
    t.has(actions, [{ on: false, code: 'MAX_ON' }, { on: true }])
    t.ok(actions[0].ranMs < 5000, `it ran for ${actions[0].ranMs} ms of its 4000`)
    await disk.hears('resolved storage:failing')
    const log = await eventually('a new sample', async () => {
      const page = await agent.api('GET', '/api/history/temp')
      return Date.parse(page.samples.at(-1).at) > stopped && page
    })
    t.strictSame(log.gaps, [], 'no sample was lost')
  },
)

// A stop with room removes the database's log, and the next start cannot make one.
for (const [signal, room] of [
  ['SIGTERM', 'with room'],
  ['SIGTERM', 'with no room'],
  ['SIGKILL', 'with no room'],
]) {
  t.test(
    `after ${signal} ${room}, a start on a full disk runs the rules and remembers the daily limits`,
    async t => {
      const disk = await smallDisk(t)
      const first = await disk.start()
      await first.api('PUT', '/api/outputs/valve', { on: true })
      await eventually('the valve to close', () => disk.pin(18) === '0')
      await first.api('GET', '/api/actions')
      if (room === 'with no room') disk.fill()
      await first.end(signal)
      disk.fill()
      disk.forgetHeard()

      const agent = await disk.start()
      await ruleWorks(t, disk, agent)
      t.equal(disk.pin(22), '1')
      t.has(await agent.api('PUT', '/api/outputs/valve', { on: true }), { error: { code: 'DAILY_LIMIT' } })
      disk.free()
      t.has((await agent.api('GET', '/api/actions?output=fan')).actions, [{ on: true, by: 'rule:cool' }])
      await disk.hears('resolved storage:failing')
      t.has((await agent.api('GET', '/api/history/temp')).samples.at(-1), { value: 35 })
      t.equal(await agent.end('SIGTERM'), 0)
    },
  )
}

t.test(
  'on a disk that another program keeps full, nothing repeats and no alert is lost across restarts',
  async t => {
    const disk = await smallDisk(t, 'hot: { when: temp > 40, then: [{ alert: Hot, severity: critical }] }')
    let agent = await disk.start()
    disk.fill()
    const stopFilling = disk.keepFilling()
    disk.hook.status = 503
    await agent.api('PUT', '/api/outputs/valve', { on: true })
    await eventually('the valve to close', () => disk.pin(18) === '0')
    await agent.api('PUT', '/api/simulation/channels/temp', { value: 45 })
    await eventually('the alert', async () => (await agent.api('GET', '/api/alerts')).alerts.length === 2)
    // Several times what the database's log holds.
    for (let n = 0; n < 400; n++) await agent.api('PUT', '/api/outputs/valve', { on: true })

    for (const signal of ['SIGKILL', 'SIGTERM', 'SIGTERM', 'SIGKILL']) {
      const [last] = (await agent.api('GET', '/api/actions?output=valve')).actions
      await agent.end(signal)
      agent = await disk.start()
      t.strictSame((await agent.api('GET', '/api/actions?output=valve')).actions[0], last, `after ${signal}`)
      t.has(await agent.api('PUT', '/api/outputs/valve', { on: true }), { error: { code: 'DAILY_LIMIT' } })
    }
    await agent.end('SIGKILL')
    disk.forgetHeard()
    disk.hook.status = 200
    agent = await disk.start()
    await disk.hears('raised rule:hot')
    const { past } = await agent.api('GET', '/api/alerts')
    t.strictSame(
      past.filter(({ key }) => /^(storage|guard)/.test(key)),
      [],
      'every record was whole',
    )

    t.match(disk.report().stderr, 'started on a full disk')

    await stopFilling()
    disk.free()
    t.has((await agent.api('GET', '/api/history/temp')).gaps, [{ cause: 'storage-failed' }])
    await disk.hears('resolved storage:failing')
    t.equal(disk.report().status, 0)
  },
)

t.test('on a card that has turned read-only, rules run and the owner is told', async t => {
  const disk = await smallDisk(t)
  await (await disk.start()).end('SIGTERM')
  disk.remount('ro')
  const agent = await disk.start()
  await ruleWorks(t, disk, agent)
  disk.remount('rw')
  t.has((await agent.api('GET', '/api/actions')).actions, [{ output: 'fan', on: true }])
  await disk.hears('resolved storage:failing')
})
