/** Each map of a profile is given a key that it cannot have, and the program answers with those that it can. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { stringify } from 'yaml'
import { runCli } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'
import { assertPinned } from './pinned.ts'

/** Too unlike any name for the program to guess what was meant. */
const UNKNOWN = 'zzzzzzzzzzzz'

const map = (inside = {}) => ({ [UNKNOWN]: 'x', ...inside })
const each = (names, make) => Object.fromEntries(names.map(name => [name, make(name)]))

const SHARED_WITH_HUB = {
  access: map({
    ...each(['peers', 'hubs', 'keys'], () => ({ name: map() })),
    owner: map(),
    total: map(),
  }),
  agent: map(),
  alerts: map({ webhook: map(), ntfy: map() }),
  budget: map(),
  dashboard: map({ tls: map() }),
  garden: map(),
  hub: map(),
  llm: [map()],
  mesh: map({ grpc: map(), nats: map() }),
  telegram: map(),
}

const CHANNEL = { limits: map(), simulate: map() }
const ARGUMENTS = each(['text', 'choice', 'integer', 'number', 'flag'], type => map({ type }))

const AGENT_ONLY = {
  board: map(),
  devices: {
    sensor: { driver: 'ds18b20', ...CHANNEL },
    several: { driver: 'bme280', channels: { temperature: map(CHANNEL) } },
    output: { driver: 'relay', gpio: 17, expect: [map()] },
  },
  history: map(),
  mqtt: map(),
  reflection: map(),
  // oxlint-disable-next-line unicorn/no-thenable -- a list of steps, which `await` leaves alone
  rules: { name: map({ then: [map()] }) },
  tools: {
    any: { kind: UNKNOWN },
    command: map({ kind: 'command' }),
    file: map({ kind: 'file' }),
    http: map({ kind: 'http', arguments: { any: { type: UNKNOWN }, ...ARGUMENTS } }),
  },
}

function fileOf(profile) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, stringify(profile, { aliasDuplicateObjects: false }))
  return file
}

/** A line of `path: names` for each problem that lists names. */
function namesIn(problems: string[]) {
  const lines = problems.flatMap(problem => {
    const [, path, names] = /(\S+): There is no (?:such|driver).* Choose from: ([^.]+)\./.exec(problem) ?? []
    if (!path) return []
    const place = path === UNKNOWN ? '(top)' : path.replace(`.${UNKNOWN}`, '')
    return `${place}: ${names.split(', ').sort().join(' ')}`
  })
  return lines.sort()
}

async function agentNames(profile) {
  const { problems } = JSON.parse((await runCli(['check', fileOf(profile), '--json'])).stdout)
  return namesIn(problems.map(({ path, message }) => `${path}: ${message}`))
}

async function hubNames(profile) {
  const where = ['--host', '127.0.0.1', '--port', '0', '--data', scratchFolder()]
  const { stderr } = await runCli(['hub', fileOf(profile), ...where], { lifeMs: 60_000 })
  return namesIn(stderr.split('\n'))
}

t.test("an agent's sections", async t => {
  assertPinned(t, 'agent-profile.txt', await agentNames(map({ ...SHARED_WITH_HUB, ...AGENT_ONLY })))
})

t.test("a hub's sections", async t => {
  // One at a time, because a refusal prints only its first problems.
  const profiles = [map(), ...Object.entries(SHARED_WITH_HUB).map(([key, value]) => ({ [key]: value }))]
  assertPinned(t, 'hub-profile.txt', (await Promise.all(profiles.map(hubNames))).flat())
})

t.test('drivers and their options', async t => {
  const [listed] = await agentNames({ devices: { any: { driver: UNKNOWN } } })
  const drivers = listed.split(' ').slice(1)
  assertPinned(t, 'drivers.txt', await agentNames({ devices: each(drivers, driver => map({ driver })) }))
})
