/** Debian's Prometheus, on what an agent and a hub serve and on the manual's own examples. */
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packagePath } from '../../src/base/package.ts'
import { samplesIn } from '../modules/metrics/scrape.ts'
import { eventually, startAgent, startHub } from '../support/mesh.ts'
import { startModelServer } from '../support/model-server.ts'
import { requireProgram } from '../support/namespaces.ts'
import { scratchFolder } from '../support/storage.ts'

await requireProgram('prometheus', 'promtool', '--version')

const section = (page, heading) =>
  readFileSync(packagePath(page), 'utf8')
    .split(/^## /m)
    .find(text => text.startsWith(heading))
const manual =
  section('docs/guides/connect-your-programs.md', 'Prometheus') +
  section('docs/reference/integrations.md', 'Metrics')

function passes(t, args: string[], options) {
  const { status, stdout, stderr } = spawnSync('promtool', args, { ...options, encoding: 'utf8' })
  t.equal(status, 0, `promtool ${args.join(' ')}`, { stdout, stderr })
}

t.test('the metrics pass, and the manual names exactly those that are served', async t => {
  const [hub, model] = [await startHub(t), await startModelServer(t)]
  const devices = { gap: { driver: 'ads1115', input: 1, unit: 'in"\\' }, lamp: { driver: 'pwm', gpio: 18 } }
  const llm = [model.provider(), model.provider()]
  const north = await startAgent(t, 'north', 'greenhouse', { hub, with: { devices, llm } })
  await north.api('PUT', '/api/outputs/lamp', { on: true, level: 0.5 })
  await eventually('a report', async () => (await hub.get('/metrics')).includes('fleet_sync_waiting'))
  const texts = [await north.get('/metrics'), await hub.get('/metrics')]
  for (const input of texts) passes(t, ['check', 'metrics'], { input })

  const served = [...texts.join('').matchAll(/^# TYPE (\S+)/gm)].map(([, name]) => name)
  t.same(
    served.filter(name => !manual.includes(`\`${name.replace('hercules_', '')}\``)),
    [],
  )
  const rows = [...manual.matchAll(/^\| (`.*?) \|/gm)].flatMap(([, names]) => names.match(/\w+/g))
  const used = [...manual.match(/hercules_\w+/g), ...rows.map(name => `hercules_${name}`)]
  t.same(
    used.filter(name => !served.includes(name)),
    [],
  )
  const lines = texts[0].split('\n').filter(line => /^\w/.test(line))
  t.equal(Object.keys(samplesIn(texts[0])).length, lines.length, 'no series is there twice')
})

t.test("Prometheus scrapes an agent with the manual's files, and notices a broken sensor", async t => {
  const access = { keys: { prometheus: { logs: true } } }
  const north = await startAgent(t, 'north', 'greenhouse', { with: { access } })
  await north.api('PUT', '/api/simulation/channels/soil', { fault: 'unplugged' })
  const cwd = scratchFolder()
  for (const [, name, text] of manual.matchAll(/```yaml\n# (\S+)\n(.*?)```/gs)) {
    const local = text.replace('north.local:8421', `127.0.0.1:${north.port}`).replace('30s', '1s')
    t.notMatch(local, /\.local/)
    writeFileSync(join(cwd, name), local)
  }
  writeFileSync(join(cwd, 'prometheus.key'), `${await north.addKey('prometheus')}\n`)
  passes(t, ['check', 'config', 'prometheus.yml'], { cwd })

  const flags = [
    '--config.file=prometheus.yml',
    '--storage.tsdb.path=data',
    '--web.listen-address=127.0.0.1:0',
  ]
  const server = spawn('prometheus', flags, { cwd, timeout: 120_000, killSignal: 'SIGKILL' })
  const ended = once(server, 'exit')
  t.teardown(() => (server.kill('SIGKILL'), ended))
  let log = ''
  server.stderr.on('data', text => (log += text))
  await eventually('Prometheus', () => log.includes('ready to receive') && log.includes('Listening on'))
  const [, address] = /"Listening on".* address=(\S+)/.exec(log)
  const found = async query => {
    const url = `http://${address}/api/v1/query?${new URLSearchParams({ query })}`
    return (await (await fetch(url)).json()).data.result[0]
  }
  const broken = /SensorNotReading, expr: '(.*?)'/.exec(manual)[1]
  t.has(await eventually('the broken sensor', () => found(broken)), { metric: { channel: 'soil' } })
  t.ok(await found('hercules_channel_value{unit="°C"}'))
  t.ok(await found('hercules_http_responses_total{code="401"} == 0'))
})
