/** Follows the tutorial as a reader does, and compares what the agent says with what the page shows. */
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { runCli } from '../support/process.ts'
import { startRig } from '../support/rig.ts'
import { scratchFolder } from '../support/storage.ts'

const read = page => readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8')
const blocks = (page, kind) =>
  [...page.matchAll(new RegExp(`^\`\`\`${kind}\\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text)

/** Each command that a page shows, with what it prints. */
const commandsOf = page =>
  blocks(page, 'console')
    .flatMap(text => text.split(/^\$ hercules-edge /m).slice(1))
    .map(text => {
      const [command, ...printed] = text.trim().split('\n')
      return { args: command.match(/"[^"]*"|\S+/g).map(word => word.replaceAll('"', '')), printed }
    })

function run(args, profile) {
  const cwd = scratchFolder()
  writeFileSync(join(cwd, args[1]), profile)
  return runCli(args, { cwd })
}

/** The page leaves text out with "…". */
async function checkSimulation(t, page, profile) {
  const { args, printed } = commandsOf(page).find(({ args }) => args[0] === 'simulate')
  const { stdout } = await run(args, profile)
  for (const part of printed.join('\n').split('…').filter(Boolean)) t.match(stdout, part)
}

const tutorial = read('tutorial.md')
const [probe, relay, rule, alert, phone] = blocks(tutorial, 'yaml')

t.test('the agent answers as the tutorial shows', async t => {
  const questions = commandsOf(tutorial).filter(({ args }) => args[0] === 'ask')
  const rig = await startRig(t, probe, { values: { cellar: 19.8 } })
  const untimed = text => text.replace(/\d\d:\d\d/, 'TIME')
  const asksNext = async () => {
    const { args, printed } = questions.shift()
    t.equal(untimed((await rig.ask(args[1])).result.text), untimed(printed.join('\n')))
  }
  const holds = async (value, time) => {
    t.match(tutorial, `type **${value}**`)
    await rig.api('PUT', '/api/simulation/channels/cellar', { value })
    await rig.advance(time)
  }

  await asksNext()
  await rig.reload(probe + relay)
  await asksNext()
  await rig.advance('7s')
  await asksNext()
  await rig.reload(probe + relay + rule)
  await holds(4, '1m')
  await asksNext()
  await rig.reload(probe + relay + rule + alert)
  await holds(1, '11s')
  await asksNext()
  await asksNext()
  await holds(10, '1s')
  await asksNext()

  t.strictSame(questions, [])
  t.strictSame(rig.history('heater'), ['off', 'on', 'off', 'on', 'off'])
})

t.test('a typing mistake is reported as the tutorial shows', async t => {
  const { stderr } = await run(['check', 'cellar.yaml'], probe + relay.replace('maxOn', 'maxOnn'))
  t.equal(stderr, blocks(tutorial, 'text')[0])
})

t.test("the tutorial's finished profile plays its bad night", t =>
  checkSimulation(t, tutorial, probe + relay + rule + alert + phone),
)

t.test("the tutorial's wiring is that of the wiring screen", async t => {
  const { devices } = await (await startRig(t, probe + relay)).get('/api/wiring')
  const drawn = [...tutorial.matchAll(/^\| \w+ \| (\w+).* \| GPIO(\d+) \| (\d+) \|$/gm)]
  t.strictSame(
    drawn.map(([, name, gpio, pin]) => `${name} ${gpio} ${pin}`).sort(),
    devices
      .flatMap(({ leads }) => leads)
      .filter(({ to }) => Number.isInteger(to))
      .map(({ name, to, pin }) => `${name} ${to} ${pin}`)
      .sort(),
  )
})

t.test('the dry pump of the guide is locked as it shows', t => {
  const guide = read('guides/keep-an-output-safe.md')
  return checkSimulation(t, guide, blocks(guide, 'yaml')[1])
})
