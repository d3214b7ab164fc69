/** Debian's promtool, on what an agent and a hub serve and on the manual's own examples. */
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packagePath } from '../../src/runtime/package.ts'
import { samplesIn } from '../monitoring/scrape.ts'
import { eventually, startAgent, startHub } from '../support/mesh.ts'
import { startModelServer } from '../support/model-server.ts'
import { requireProgram } from '../support/namespaces.ts'
import { scratchFolder } from '../support/storage.ts'

await requireProgram('prometheus', 'promtool', '--version')

const manual = readFileSync(packagePath('docs/monitoring.md'), 'utf8')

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

t.test("the manual's scrape config and alert rules are valid", async t => {
  const cwd = scratchFolder()
  for (const [, name, text] of manual.matchAll(/```yaml\n# (\S+)\n(.*?)```/gs))
    writeFileSync(join(cwd, name), text)
  writeFileSync(join(cwd, 'prometheus.key'), 'a-key')
  passes(t, ['check', 'config', 'prometheus.yml'], { cwd })
  passes(t, ['check', 'rules', 'hercules.rules.yml'], { cwd })
})
