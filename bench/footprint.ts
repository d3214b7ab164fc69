// Memory and CPU against Node-RED and bare node:http, on one job: bench/footprint.ts [RUNS]
import { setTimeout as sleep } from 'node:timers/promises'
import { freePort } from '../test/support/free-port.ts'
import { eventually, MESH_KEY } from '../test/support/mesh.ts'
import { startModelServer } from '../test/support/model-server.ts'
import { cliFor, spawnCli } from '../test/support/process.ts'
import { scratchFolder } from '../test/support/storage.ts'
import { installNodeRed, nodeRedArguments } from './footprint/node-red.ts'
import { askOnce, cpuMs, median, memory, printTable, underLoad, withCleanUp } from './support.ts'

const RUNS = Number(process.argv[2] ?? 3)
/** Long enough for V8 to give back what the start needed, and for one of the agent's writes to disk. */
const [SETTLE_MS, IDLE_MS, LOAD_MS] = [30_000, 30_000, 10_000]
const KEY = 'the-owner-key-of-the-benchmark-0123456789'
const SENTENCES = [
  'what is the air temperature?',
  'how dry is the soil?',
  'tell me the air temperature',
  'what is the soil moisture right now?',
]

/** Name, unit, decimals, and the most that the agent may take of Node-RED's. */
const FIGURES = {
  idle: ['Idle memory', 'MiB', 1, 0.8],
  own: ['  of it, not backed by a file', 'MiB', 1],
  peak: ['Peak memory under load', 'MiB', 1, 0.45],
  start: ['CPU to the first answer', 'ms', 0, 0.4],
  request: ['CPU a request', 'µs', 0, 0.2],
  novel: ['  for a sentence never seen', 'µs', 0],
  rate: ['Requests', 'a second', 0],
  resting: ['Idle CPU', '%', 2],
}

const CONTENDERS = {
  'node:http': async (_, port) => ({ command: [process.execPath, 'bench/footprint/bare.mjs', String(port)] }),
  'Node-RED': async (_, port) => ({
    command: [process.execPath, ...nodeRedArguments(scratchFolder(), port)],
  }),
  Agent: withHubAndModel,
}

async function withHubAndModel(t, port) {
  const keys = { HERCULES_API_KEY: KEY, HERCULES_MESH_KEY: MESH_KEY }
  const at = port => ['--host', '127.0.0.1', '--port', String(port), '--data', scratchFolder()]
  const model = await startModelServer(t)
  model.always({ text: 'Tomatoes like it warm.' })
  const hub = spawnCli(['hub', ...at(0)], { env: keys })
  t.teardown(hub.kill)
  const [, hubUrl] = await hub.printed(/"url":"(http:[^"]+)"/)
  const fromHub = path => fetch(hubUrl + path, { headers: { 'x-api-key': KEY } }).then(reply => reply.json())
  return {
    command: [...cliFor('run'), 'run', 'bench/footprint/profile.yaml', '--simulate', ...at(port)],
    env: { ...keys, MODEL_URL: model.url, HUB_URL: hubUrl },
    async exercise(server) {
      const reply = await askOnce(server, 'Write a line about growing tomatoes')
      if (reply.mode !== 'direct' || reply.status !== 'ok') throw new Error(JSON.stringify(reply))
      const synced = async () => (await fromHub(`/api/fleet/${reply.agent}/history/soil`)).samples?.length > 0
      await eventually('the hub to have samples', synced, 90_000)
    },
  }
}

/** Its spaces spell a number, so that nothing can have remembered it. */
const novelSentence = n =>
  'what is the soil moisture right now?'
    .split(' ')
    .reduce((text, word, at) => text + ' '.repeat(1 + ((n >> (3 * (at - 1))) & 7)) + word)

function checkValue(reply) {
  const { value, text } = reply.result ?? {}
  if (reply.status === 'ok' && reply.mode === 'skill' && /\d/.test(value ?? text)) return true
  throw new Error(`A reply has no value: ${JSON.stringify(reply)}`)
}

/** A kernel may take back pages of the program's files at any time, which must flatter nobody. */
function mostMapped(t, pid) {
  let most = 0
  const look = () => (most = Math.max(most, memory(pid, 'RssFile')))
  const timer = setInterval(look, 500)
  t.teardown(() => clearInterval(timer))
  return look
}

async function measure(t, prepare) {
  const port = await freePort()
  const { command, env, exercise } = await prepare(t, port)
  const { child, kill } = spawnCli([], { command, env, lifeMs: 600_000 })
  t.teardown(kill)
  const { pid } = child
  const server = { url: `http://127.0.0.1:${port}`, key: KEY }
  const cpuDuring = async work => {
    const before = cpuMs(pid)
    const count = await work()
    return { ms: cpuMs(pid) - before, count }
  }

  const first = () => askOnce(server, SENTENCES[0]).then(checkValue)
  await eventually('a first answer', () => first().catch(() => false), 60_000)
  const start = cpuMs(pid)
  const mapped = mostMapped(t, pid)
  await exercise?.(server)
  await sleep(SETTLE_MS)
  const resting = await cpuDuring(() => sleep(IDLE_MS))
  const own = memory(pid, 'RssAnon')
  const idle = own + mapped()
  const load = sentence =>
    cpuDuring(() => underLoad(server, LOAD_MS, (asker, n) => asker.ask(sentence(n)).then(checkValue)))
  const everyday = n => SENTENCES[n % SENTENCES.length]
  // The first round warms the compilers up.
  await load(everyday)
  const usual = await load(everyday)
  const peak = memory(pid, 'VmHWM') + mapped() - memory(pid, 'RssFile')
  const novel = await load(novelSentence)
  return {
    start,
    idle,
    own,
    peak,
    resting: (100 * resting.ms) / IDLE_MS,
    request: (1000 * usual.ms) / usual.count,
    novel: (1000 * novel.ms) / novel.count,
    rate: (1000 * usual.count) / LOAD_MS,
  }
}

console.log(`Node ${process.version}, Node-RED ${installNodeRed()}, medians of ${RUNS} runs`)
const results = Object.fromEntries(Object.keys(CONTENDERS).map(name => [name, []]))
for (let run = 1; run <= RUNS; run++) {
  for (const [name, prepare] of Object.entries(CONTENDERS)) {
    console.error(`Run ${run}: ${name}`)
    results[name].push(await withCleanUp(t => measure(t, prepare)))
  }
}

printTable([
  ['', ...Object.keys(CONTENDERS), 'Ratio', 'Target'],
  ...Object.entries(FIGURES).map(([figure, [name, unit, decimals, target]]) => {
    const medians = Object.values(results).map(runs => median(runs.map(run => run[figure])))
    const ratio = medians[2] / medians[1]
    const verdict = target ? `${target}, ${ratio <= target ? 'met' : 'missed'}` : ''
    return [`${name}, ${unit}`, ...medians.map(value => value.toFixed(decimals)), ratio.toFixed(2), verdict]
  }),
])
