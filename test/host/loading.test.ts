import { existsSync, readFileSync } from 'node:fs'
import { register } from 'node:module'
import { join } from 'node:path'
import t from 'tap'
import { scratchFolder } from '../support/storage.ts'

const list = join(scratchFolder(), 'loaded')
const hook = `import { appendFileSync } from 'node:fs'
  export const load = (url, context, next) => (appendFileSync(${JSON.stringify(list)}, url + '\\n'), next(url, context))`
register(`data:text/javascript,${encodeURIComponent(hook)}`)
const { startRig } = await import('../support/rig.ts')

/** For each optional part, a file of its working code. */
const OPTIONAL = [
  'dashboard/https',
  'declared-tools/tools',
  'garden/request-folder',
  'grpc/gateway',
  'hub/fleet/fleet',
  'learning/learner',
  'mcp/exchange',
  'metrics/node-metrics',
  'mqtt/gateway',
  'nats/gateway',
  'telegram/gateway',
]
const loaded = () => OPTIONAL.filter(file => readFileSync(list, 'utf8').includes(`/src/modules/${file}.`))

t.test('a module is loaded only when the profile configures it, or somebody uses it', async t => {
  t.strictSame(
    OPTIONAL.filter(file => !existsSync(`src/modules/${file}.ts`)),
    [],
    'each is a real file',
  )
  const rig = await startRig(t, 'greenhouse')
  await rig.runtime.modules.start()
  await rig.say('status')
  t.strictSame(loaded(), [])
  await rig.get('/metrics')
  t.strictSame(loaded(), ['metrics/node-metrics'])
  await rig.reload('extends: greenhouse\ngarden: { folder: requests }')
  t.strictSame(loaded(), ['garden/request-folder', 'metrics/node-metrics'])
})
