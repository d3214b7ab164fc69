/** What the writer of a release's data folders and their test share: how they are kept, opened and questioned. */
import { createHash } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gunzipSync, gzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { restore } from '../../src/commands/backup/restore.ts'
import { HubRuntime } from '../../src/host/hub-runtime.ts'
import { loadAgentProfile, MODULES } from '../../src/commands/load-profile.ts'
import { schemasOf } from '../../src/host/schemas.ts'
import { loadSecrets } from '../../src/access/secrets.ts'
import { SimulatedClock } from '../../src/base/simulated-clock.ts'
import { systemClock } from '../../src/base/system-clock.ts'
import { migrate } from '../../src/base/store/schema.ts'
import { startWebhook } from '../modules/mesh/doubles.ts'
import { MESH_KEY } from '../support/mesh.ts'
import { OWNER_KEY, startRig } from '../support/rig.ts'
import { scratchFolder } from '../support/storage.ts'
import { startBotServer, TOKEN } from '../modules/telegram/bot-server.ts'
import { hubServer } from '../../src/host/servers.ts'

export const RELEASES = fileURLToPath(new URL('../fixtures/released/', import.meta.url))
export const SCHEMAS = { agent: schemasOf('agent', MODULES), hub: schemasOf('hub', MODULES) }
export const VALUES = { soil: 45, 'air.temperature': 21.5, 'air.humidity': 60, 'air.pressure': 1005 }

/** These are mostly empty pages. Packed, they are small, and no tool can change one by looking into it. */
const PACKED = /hercules\.db|\.backup$/
/** These belong to the program that runs, and not to its data. */
const NOT_STORED = ['version', 'now', 'error', 'folder']

export const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter(path => statSync(join(folder, path)).isFile())
    .sort()

function put(file: string, data: Buffer) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, data)
}

export function pack(from: string, to: string) {
  for (const path of filesIn(from)) {
    const data = readFileSync(join(from, path))
    if (PACKED.test(path)) put(join(to, `${path}.gz`), gzipSync(data, { level: 9 }))
    else put(join(to, path), data)
  }
}

/** A scratch copy of a release's files, as they were written. */
export function unpacked(from: string): string {
  const to = scratchFolder()
  for (const path of filesIn(from)) {
    const data = readFileSync(join(from, path))
    put(join(to, path.replace(/\.gz$/, '')), path.endsWith('.gz') ? gunzipSync(data) : data)
  }
  return to
}

export function migrationDigests(role): Record<string, string[]> {
  const digest = sql => createHash('sha256').update(sql).digest('hex').slice(0, 16)
  return Object.fromEntries(SCHEMAS[role].map(({ service, migrations }) => [service, migrations.map(digest)]))
}

/** A hub has these with the mesh's other tables, but only an agent writes to them. */
const UNUSED = { agent: [], hub: ['peer_results'] }

/** The number of rows in each of the folder's tables, before and after today's migrations. */
export function rowCounts(role, folder: string) {
  const db = new Sqlite(join(folder, 'hercules.db'))
  const tables = "SELECT name FROM pragma_table_list WHERE type != 'shadow' AND name NOT LIKE 'sqlite%'"
  const count = (): Record<string, number> =>
    Object.fromEntries(
      db
        .prepare(tables)
        .pluck()
        .all()
        .map(name => [
          name,
          db
            .prepare(`SELECT count(*) FROM ${String(name)}`)
            .pluck()
            .get(),
        ]),
    )
  const before = count()
  migrate(db, SCHEMAS[role])
  const after = count()
  db.close()
  return { before, after }
}

export function unfilledTables(role, folder: string): string[] {
  const { after } = rowCounts(role, folder)
  return Object.keys(after).filter(name => after[name] === 0 && !UNUSED[role].includes(name))
}

/** The profiles name every server by a variable. With no HERCULES_API_KEY, the owner's key is the folder's. */
export const environment = (url: string) => ({
  HERCULES_API_KEY: undefined,
  HERCULES_MESH_KEY: MESH_KEY,
  WEBHOOK: url,
  MODEL: url,
  HUB: url,
  BOT: url,
  BOT_TOKEN: TOKEN,
  BROKER: url.replace('http', 'mqtt'),
})

/**
 * Starts today's code on `copy`'s folder for a role, or on its backup. The simulated clock says `at`, so that
 * nothing expires as the files age. Nothing listens, no module is started, and its webhook is down.
 */
export async function open(t, copy: string, { role, source, at }) {
  const webhook = Object.assign(await startWebhook(t), { status: 503 })
  const bot = await startBotServer(t, systemClock())
  const env = { ...environment(webhook.url), BOT: bot.url }
  const folder = source === 'backup' ? scratchFolder() : join(copy, role)
  if (source === 'backup')
    await restore({ folder, file: join(copy, `${role}.backup`), clock: new SimulatedClock(at) })
  const profile = join(copy, `${role}.yaml`)
  const node =
    role === 'agent'
      ? await startRig(t, readFileSync(profile, 'utf8'), { folder, env, start: at, values: VALUES })
      : await startHub(t, profile, { folder, env, clock: new SimulatedClock(at) })
  return Object.assign(node, { webhook, bot })
}

async function startHub(t, file, { folder, env, clock }) {
  const loaded = await loadAgentProfile(file, env)
  const logged = []
  const note = level => (message, fields) => void logged.push({ level, message, ...fields })
  const log = { info: note('info'), warn: note('warn'), error: note('error') }
  const secrets = loadSecrets(folder, env)
  const runtime = await HubRuntime.start({ loaded, secrets, folder, clock, log, env, sync: async () => {} })
  const server = await hubServer(runtime, { folder, env })
  let stopping
  const stop = () => (stopping ??= server.close().then(() => runtime.stop()))
  t.teardown(stop)
  async function api(method, url, payload?, headers = { 'x-api-key': OWNER_KEY }) {
    const response = await server.inject({ method, url, payload, headers })
    return { status: response.statusCode, body: response.json() }
  }
  return { runtime, folder, clock, logged, stop, api }
}

/** The answer to each request, which is written as `POST /api/path {"a":1}`. */
export async function answersOf(node, requests: string[]) {
  const now = new Date(node.clock.now()).toISOString()
  // An alert that this very start has raised gets a new id each time.
  function stored(key, value) {
    return NOT_STORED.includes(key) || (key === 'id' && this.raisedAt === now) ? undefined : value
  }
  const answers = {}
  await node.runtime.records.store.flush()
  for (const request of requests) {
    const [, method, path, json] = /^(\S+) (\S+) ?(.*)$/.exec(request)
    const { status, body } = await node.api(method, path, json ? JSON.parse(json) : undefined)
    if (status !== 200) throw new Error(`${request} was answered with ${status}: ${JSON.stringify(body)}`)
    answers[request] = JSON.parse(JSON.stringify(body, stored))
  }
  return answers
}
