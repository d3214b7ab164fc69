// How soon an edge reaches an output, and how well maxOn is kept under load and on a slow card.
import { execFileSync } from 'node:child_process'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { AgentRuntime } from '../src/host/agent-runtime.ts'
import { loadAgentProfile } from '../src/commands/load-profile.ts'
import { loadSecrets } from '../src/access/secrets.ts'
import { SimulatedBoard } from '../src/hardware/board/simulated-board.ts'
import { silentLog } from '../src/base/log.ts'
import { systemClock } from '../src/base/system-clock.ts'
import { startAgent } from '../test/support/process.ts'
import { scratchFolder } from '../test/support/storage.ts'
import { median, printTable, profileFile, quantile, underLoad, withCleanUp } from './support.ts'

const EDGES = 1000
const [PUMPS, MAX_ON_MS] = [Array.from({ length: 12 }, (_, n) => 16 + n), 2000]

const row = (name, times, target = '') => [
  name,
  ...[median(times), quantile(times, 0.99), Math.max(...times)].map(ms => ms.toFixed(2)),
  target,
]

/** The real driver, rule, guard and database. Only the pins are simulated, and `sync` may stand in for fsync. */
async function edgeToOutput(sync) {
  const profile = `
    devices:
      button: { driver: gpio-input, gpio: 27, debounce: 0ms }
      lamp: { driver: relay, gpio: 17, minOff: 0s }
    rules:
      follow: { when: button == on, hold: lamp }`
  const [board, folder] = [new SimulatedBoard(), scratchFolder()]
  let moved = () => {}
  const claim = board.output.bind(board)
  board.output = async (...pin) => {
    const line = await claim(...pin)
    return { ...line, write: level => (line.write(level), moved(performance.now())) }
  }
  const parts = {
    hardware: { board },
    folder,
    secrets: loadSecrets(folder, {}),
    env: {},
    log: silentLog,
    sync,
  }
  const loaded = await loadAgentProfile(profileFile(profile), {})
  const runtime = await AgentRuntime.start({ ...parts, loaded, clock: systemClock() })
  const times = []
  for (let edge = 1; edge <= EDGES; edge++) {
    await sleep(10)
    const movedAt = new Promise(resolve => (moved = resolve))
    const startedAt = performance.now()
    board.setInput(27, edge % 2)
    times.push((await movedAt) - startedAt)
  }
  await runtime.stop()
  return times
}

/** How long after maxOn each pump stopped, by the times of the simulated pin's file. */
async function overruns(t, { loaded, slowCard }) {
  const scratch = scratchFolder()
  const [shim, flag] = [join(scratch, 'slow-sync.so'), join(scratch, 'slow')]
  execFileSync('cc', ['-shared', '-fPIC', '-o', shim, 'bench/timing/slow-sync.c'])
  const pumps = PUMPS.map(gpio => [`pump${gpio}`, { driver: 'relay', gpio, maxOn: `${MAX_ON_MS}ms` }])
  const devices = { ...Object.fromEntries(pumps), air: { driver: 'bme280', every: '1s' } }
  const { url, key, folder, api } = await startAgent(t, profileFile(JSON.stringify({ devices })), {
    env: { LD_PRELOAD: shim, SLOW_SYNC_WHILE: flag },
  })
  if (slowCard) writeFileSync(flag, '')

  const movedTo = async (gpio, level) => {
    const file = join(folder, `board/gpio${gpio}`)
    while (readFileSync(file, 'utf8') !== level) await sleep(20)
    return statSync(file).mtimeMs
  }
  const overrun = async (gpio, turn) => {
    await sleep(500 + turn * 700)
    const replied = api('PUT', `/api/outputs/pump${gpio}`, { on: true })
    const [on, off] = [await movedTo(gpio, '1'), await movedTo(gpio, '0')]
    await replied
    return off - on - MAX_ON_MS
  }
  const load = () => underLoad({ url, key }, 15_000, asker => asker.ask('what is the air temperature?'))
  const [times] = await Promise.all([Promise.all(PUMPS.map(overrun)), loaded && load()])
  return times
}

const late = conditions => withCleanUp(t => overruns(t, conditions))

printTable([
  ['In ms', 'Median', 'p99', 'Worst', 'Target'],
  row(
    "An edge to its rule's output, without the grant's sync",
    await edgeToOutput(async () => {}),
    'p99 under 5',
  ),
  row('  with it, on this disk', await edgeToOutput(undefined)),
  row('Past maxOn, under full HTTP load', await late({ loaded: true }), 'under 100'),
  row('  while each sync takes a second', await late({ slowCard: true }), 'under 100'),
  row('  with both', await late({ loaded: true, slowCard: true }), 'under 100'),
])
