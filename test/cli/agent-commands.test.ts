import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { turn } from '../assistant/support.ts'
import { until } from '../control/outputs/agent-process.ts'
import { MODEL_KEY, startModelServer } from '../support/model-server.ts'
import { runCli, spawnCli, startAgent } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'

const LOOPBACK = ['--host', '127.0.0.1']

function profileFile(text) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, text)
  return file
}

t.test('a day with one agent', async t => {
  const model = await startModelServer(t)
  const profile = profileFile(`extends: greenhouse\nllm: [${JSON.stringify(model.provider())}]`)
  const agent = await startAgent(t, profile)
  const { url, folder, key } = agent
  const remote = (args, options?) => runCli([...args, '--url', url, '--data', folder], options)
  const pumpIsOn = () => readFileSync(join(folder, 'board/gpio17'), 'utf8').trim() === '0'
  t.equal(statSync(join(folder, 'owner.key')).mode & 0o077, 0, "the key is its owner's alone")

  t.match(await remote(['ask', 'включи', 'насос']), { status: 0, stdout: /^Насос включён на 1 мин/ })
  t.match(await runCli(['run', profile, '--simulate', ...LOOPBACK, '--port', '0', '--data', folder]), {
    status: 1,
    stderr: /Another .*--data/,
  })
  t.ok(pumpIsOn(), 'a second agent leaves the pins of the first alone')
  const late = spawnCli(['run', '--simulate', ...LOOPBACK, '--port', new URL(url).port])
  t.ok(await late.printed(/"warn".*EADDRINUSE.*--port/))
  t.equal((await late.stop()).status, 0)

  model.script(turn('fan', true), { text: 'Done.' })
  const { result } = JSON.parse((await remote(['ask', 'make it cooler', '--json'])).stdout)
  const [id] = result.data.approvals
  t.match(await remote(['approvals']), { status: 0, stdout: new RegExp(`^${id} +action +Turn on fan`) })
  t.match(await remote(['approvals', 'approve', id]), { status: 0, stdout: /^The fan is now on/ })
  t.match(
    await remote(['ask'], { input: 'heater on\r\n\r\nis the fan on?' }),
    { status: 1, stdout: /^I did not turn on the heater.*\nThe fan is on/ },
    'piped lines are all asked, and one refusal fails the command',
  )

  model.always({ status: 401, message: `Bad key ${MODEL_KEY}` })
  const checked = await runCli(['check-model', profile])
  t.match(checked, { status: 1, stdout: /^FAILED/ })

  const killed = await agent.kill()
  t.notMatch(JSON.stringify([killed, checked]), new RegExp(`${key}|${MODEL_KEY}`), 'no key is printed')
  await t.resolves(
    until(() => !pumpIsOn()),
    'the keeper stops the pump',
  )
  writeFileSync(join(folder, 'board/gpio17'), '0')
  t.match(await runCli(['safe-state', profile, '--simulate', '--data', folder]), {
    status: 0,
    stdout: /^Safe \(simulated\): pump off/,
  })
  t.notOk(pumpIsOn())
  t.match(await remote(['ask', 'status']), { status: 1, stderr: /^No agent answers/ })
})

t.test('the demo needs no set-up, and what it suggests works', async t => {
  const env = { HOME: scratchFolder() }
  const demo = spawnCli(['demo', '--port', '0'], { env })
  t.teardown(demo.kill)
  await demo.printed(/Ctrl\+C/)
  const { stdout } = demo.output
  t.match(stdout, /simulated[^]*Owner key +\w{32}/)
  const suggested = [...stdout.matchAll(/ ask "(.+?)" --url (\S+)/g)]
  t.ok(suggested.length >= 3)
  t.match(stdout, 'A lesson has travelled from the fridge, through the hub, to the closet')
  const closet = await runCli(
    ['ask', 'where should a temperature probe go?', '--url', /closet (http\S+),/.exec(stdout)[1]],
    { env },
  )
  t.match(closet.stdout, 'Place it among the things that must stay cool')
  const asked = await runCli(['ask', '--url', suggested[0][2]], {
    env,
    input: suggested.map(([, words]) => words).join('\n'),
  })
  t.match(asked, { status: 0, stdout: /The pump is now on[^]*\[fridge\] Fridge: / })
  t.notMatch(asked.stdout, /did not understand|не понял/)
  t.equal((await demo.stop()).status, 0)
})

t.test('mistakes exit with 2 and say what to do', async t => {
  const broken = profileFile('devices:\n  pump: { driver: relay, gpoi: 17 }')
  for (const [args, stderr] of [
    [['chek'], /Did you mean check\?/],
    [['run', '--simulat', ...LOOPBACK], /Did you mean --simulate\?\nUsage: /],
    [['run', broken, '--simulate', ...LOOPBACK], /profile\.yaml:2:\d+.*gpio/],
    [['check', 'greenhose'], /greenhouse/],
  ])
    t.match(await runCli(args), { status: 2, stderr }, args[0])
})

t.test('check prints the resolved profile without its secrets', async t => {
  const profile = profileFile(
    'extends: greenhouse\nllm: [{ provider: openai, url: "http://127.0.0.1:1/v1", model: m, apiKey: "${KEY}" }]',
  )
  const { status, stdout } = await runCli(['check', profile, '--json'], { env: { KEY: MODEL_KEY } })
  t.equal(status, 0)
  t.equal(JSON.parse(stdout).devices.pump.gpio, 17)
  t.notMatch(stdout, MODEL_KEY)
})

t.test('missing hardware is an alert, never a simulation', async t => {
  // No machine has this chip, so no real pin moves even on a Pi.
  const profile = profileFile('board: { chip: no-such-chip }\ndevices: { pump: { driver: relay, gpio: 17 } }')
  const agent = spawnCli(['run', profile, ...LOOPBACK, '--port', '0'])
  t.teardown(agent.kill)
  await agent.printed(/is running/)
  t.match(agent.output.stdout, /An output is not run.*pump: .*--simulate.*"critical"/)
  t.notMatch(agent.output.stdout, /simulated board/)
})
