import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import t from 'tap'
import { withCredentials } from '../../../src/base/systemd-credentials.ts'
import { runAgent } from '../../../src/commands/run/run-agent.ts'
import { safeState } from '../../../src/commands/safe-state.ts'
import { streamLog } from '../../../src/base/log.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { Supervisor } from '../../../src/commands/run/supervisor.ts'
import { doctor } from '../doctor/examine.ts'
import { encode } from '../../support/encodings.ts'
import { runCli } from '../../support/process.ts'
import { scratchFolder } from '../../support/storage.ts'

const PUMP = 'mesh: { mdns: off }\ndevices:\n  pump:\n    driver: relay\n    gpio: 17\n'

/** A relay of the owner's own, kept in a file so that it needs no board. */
const VALVE = `
import { writeFileSync } from 'node:fs'
export default ({ defineDriver }) => defineDriver({
  name: 'valve', type: 'output', options: {},
  async open(_, { level }) {
    const write = next => writeFileSync(new URL('valve', import.meta.url), String(next))
    write(level)
    return { write, close() {} }
  },
})`
const VALVE_PROFILE = 'mesh: { mdns: off }\ndrivers: [./valve.mjs]\ndevices: { tap: { driver: valve } }\n'

function shed(text, files = {}) {
  const [home, folder] = [scratchFolder(), scratchFolder()]
  const write = (name, content) => writeFileSync(join(home, name), content)
  for (const [name, content] of Object.entries({ ...files, 'profile.yaml': text })) write(name, content)
  const options = { profile: join(home, 'profile.yaml'), folder, simulate: true, env: {} }
  const pinFile = gpio => join(folder, 'board', `gpio${gpio}`)
  return {
    ...options,
    options,
    write,
    pinFile,
    read: name => readFileSync(join(home, name), 'utf8'),
    pin: gpio => readFileSync(pinFile(gpio), 'utf8'),
    /** Starts an agent, stops it, and resolves to its log. */
    runOnce: async (given = {}) => {
      const lines = []
      const log = streamLog({ write: line => lines.push(line) })
      await (await runAgent({ ...options, host: '127.0.0.1', port: 0, log, ...given })).stop()
      return lines.join('')
    },
  }
}

t.test(
  'the watchdog is lenient while the agent starts, strict once it is ready, and unfed when it stops',
  async t => {
    const [clock, sent] = [new SimulatedClock(), []]
    const supervisor = new Supervisor(message => sent.push(message), clock, 14_000)
    supervisor.guarding()
    await clock.advance(9000)
    t.strictSame(sent.splice(0), ['WATCHDOG_USEC=60000000\nWATCHDOG=1', 'WATCHDOG=1'])
    supervisor.ready()
    t.strictSame(sent.splice(0), ['WATCHDOG_USEC=14000000\nWATCHDOG=1', 'READY=1'])
    await clock.advance(60_000)
    t.strictSame(sent.splice(0), Array(30).fill('WATCHDOG=1'))
    supervisor.stopping()
    await clock.advance(60_000)
    t.strictSame(sent, ['STOPPING=1'])
  },
)

t.test('credentials become variables, exactly as written but for one line end', async t => {
  const folder = scratchFolder()
  const files = {
    env_TOKEN: 'пароль #$1 "x"\r\n',
    PLAIN: 'a\nb',
    'env_TOKEN.new': 'a draft',
    'TOKEN~': 'old',
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  mkdirSync(join(folder, 'folder'))
  const env = Object.freeze({ CREDENTIALS_DIRECTORY: folder, TOKEN: 'replaced', OTHER: 'kept' })
  t.strictSame(withCredentials(env), { ...env, TOKEN: 'пароль #$1 "x"', PLAIN: 'a\nb' })
  t.throws(() => withCredentials({ CREDENTIALS_DIRECTORY: join(folder, 'PLAIN') }), {
    code: 'BAD_ENVIRONMENT',
  })
})

t.test('a credential is never garbled, and a bad one takes no other with it', async t => {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'WIDE'), Buffer.from('\ufeffпароль\r\n', 'utf16le'))
  writeFileSync(join(folder, 'OLD'), encode('пароль'))
  const env = { CREDENTIALS_DIRECTORY: folder }
  t.throws(() => withCredentials(env), { code: 'BAD_ENCODING', message: /credential OLD .*Windows-1251/ })
  t.strictSame(withCredentials(env, ['WIDE']), { ...env, WIDE: 'пароль' })
})

t.test('after the agent has ended, the pump is off before the profile is read', async t => {
  const { options, runOnce, write, read, pinFile } = shed(PUMP)
  await runOnce()
  writeFileSync(pinFile(17), '1')
  const witness = `import { copyFileSync } from 'node:fs'
    copyFileSync(${JSON.stringify(pinFile(17))}, new URL('seen', import.meta.url))`
  write('witness.mjs', witness)
  write('profile.yaml', `drivers: [./witness.mjs]\n${PUMP}`)
  await safeState({ ...options, justEnded: true })
  t.equal(read('seen'), '0')
})

t.test("as ExecStopPost, safe-state needs no credentials, even for the owner's driver", async t => {
  const { profile, folder, runOnce, write, read } = shed(`${VALVE_PROFILE}agent:\n  name: \${NAME}`, {
    'valve.mjs': VALVE,
  })
  await runOnce({ env: { NAME: 'Shed' } })
  write('valve', '1')
  const env = { SERVICE_RESULT: 'watchdog', STATE_DIRECTORY: folder, CREDENTIALS_DIRECTORY: profile }
  t.match(await runCli(['safe-state', profile], { env }), { status: 0, stdout: /tap off/, stderr: /^$/ })
  t.equal(read('valve'), '0')
})

t.test(
  'after a start that failed, safe-state keeps the new safe level and remembers the dropped pin',
  async t => {
    const { options, runOnce, write, pin, pinFile } = shed(`${PUMP}  fan: { driver: relay, gpio: 22 }`)
    await runOnce()
    writeFileSync(pinFile(22), '1')
    const stuck = `export default ({ defineDriver }) =>
    defineDriver({ name: 'stuck', type: 'output', boardOnly: true, options: {}, open() { throw new Error('It is busy.') } })`
    write('stuck.mjs', stuck)
    write('profile.yaml', `drivers: [./stuck.mjs]\n${PUMP}    activeLow: \${LOW}\n  lamp: { driver: stuck }`)
    const db = new Database(join(options.folder, 'hercules.db'))
    db.exec('UPDATE migrations SET version = 999').close()
    for (let start = 0; start < 2; start++)
      await t.rejects(runOnce({ env: { LOW: 'yes' } }), /a newer Hercules/)
    await t.rejects(safeState({ ...options, justEnded: true }), /lamp: It is busy/)
    t.strictSame([pin(17), pin(22)], ['1', '0'])
  },
)

t.test('an agent with real outputs and no watchdog says so, and so does doctor', async t => {
  const { folder, runOnce } = shed(VALVE_PROFILE, { 'valve.mjs': VALVE })
  t.match((await doctor(PUMP, { folder })).supervision, /^skipped: No agent has run/)
  t.notMatch(await runOnce(), /Nothing supervises/, 'not of simulated ones')
  t.match(await runOnce({ simulate: false }), /"warn".*Nothing supervises this agent/)
  t.match((await doctor(PUMP, { folder })).supervision, /^warning: Nothing supervises/)
  if (process.platform !== 'linux') return
  const env = { NOTIFY_SOCKET: join(folder, 'nobody-listens'), WATCHDOG_USEC: '14000000' }
  t.match(
    await runOnce({ simulate: false, env: { ...env, WATCHDOG_PID: String(process.pid + 1) } }),
    /Nothing supervises/,
  )
  t.notMatch(await runOnce({ simulate: false, env }), /Nothing supervises/)
  t.match((await doctor(PUMP, { folder })).supervision, /^ok/)
})
