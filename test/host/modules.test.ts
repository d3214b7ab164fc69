import t from 'tap'
import { goOnline } from '../../src/host/online.ts'
import { agentServer } from '../../src/host/servers.ts'
import { Teardown } from '../../src/host/teardown.ts'
import { route } from '../../src/server/route.ts'
import { eventually } from '../support/namespaces.ts'
import { startRig } from '../support/rig.ts'

const moduleOf = (...parts) => ({ agent: parts.map(part => ({ reachesOutside: false, ...part })) })

/** A part that writes down each step of its life. */
function recording(name, steps, more = {}) {
  const note = step => void steps.push(`${name} ${step}`)
  return {
    name,
    async open() {
      note('opened')
      return {
        start: () => note('started'),
        configure: () => note('configured'),
        stop: ({ removed }) => note(removed ? 'removed' : 'stopped'),
      }
    },
    ...more,
  }
}

t.test('a part that fails holds up no other, and its routes are served once it opens', async t => {
  const [teardown, steps] = [new Teardown(), []]
  let isBroken = true
  const hello = route({
    method: 'GET',
    path: '/hello',
    summary: 'Hello',
    access: 'public',
    handle: () => ({}),
  })
  const faulty = {
    name: 'faulty',
    async open() {
      if (isBroken) throw new Error('Plug it in.')
      return { routes: [hello], start: () => void steps.push('faulty started') }
    },
  }
  const rig = await startRig(t, 'mesh: { mdns: off }', {
    modules: [moduleOf(faulty, recording('sound', steps))],
  })
  const { runtime, folder } = rig
  const createServer = () => agentServer(runtime, { folder, env: {} })
  const { url } = await goOnline(runtime, createServer, { host: '127.0.0.1', port: 0 }, teardown)
  t.teardown(() => teardown.run())
  const status = () =>
    fetch(`${url}/hello`, { headers: { connection: 'close' } }).then(
      reply => reply.status,
      () => 0,
    )
  t.strictSame([steps, await status()], [['sound opened', 'sound started'], 404])
  t.strictSame(
    rig.alerts().map(({ key, message }) => [key, message]),
    [['part:faulty', 'The part "faulty" is not working. Plug it in.']],
  )
  isBroken = false
  await rig.advance('2s')
  await eventually('the new routes', async () => (await status()) === 200)
  t.strictSame([steps.at(-1), rig.alerts()], ['faulty started', []])
})

t.test('a part follows its settings through reloads', async t => {
  const steps = []
  const settings = ({ agent }) => agent.names?.[0]
  const rig = await startRig(t, 'agent: { name: Shed }', {
    modules: [moduleOf(recording('bot', steps, { settings }))],
  })
  await rig.runtime.modules.start()
  const stepsAfter = async agent => {
    await rig.reload(`agent: { ${agent} }`)
    await rig.advance(0)
    return steps.splice(0)
  }
  t.strictSame(steps, [], 'without settings it is not loaded')
  t.strictSame(await stepsAfter('names: [one]'), ['bot opened', 'bot started'])
  t.strictSame(await stepsAfter('names: [one], name: Barn'), ['bot configured'])
  t.strictSame(await stepsAfter('names: [two]'), ['bot stopped', 'bot opened', 'bot started'])
  t.strictSame(await stepsAfter('name: Barn'), ['bot removed'])
})

t.test('a part opens after those that it needs, and stops before them', async t => {
  const steps = []
  const store = { reachesOutside: false, ...recording('store', steps) }
  const user = recording('user', steps)
  const needing = { ...user, reachesOutside: false, open: host => host.need(store).then(() => user.open()) }
  const rig = await startRig(t, '', { modules: [{ agent: [needing, store] }] })
  await rig.stop()
  t.strictSame(steps, ['store opened', 'user opened', 'user stopped', 'store stopped'])
})

t.test('only an early part opens before the first rule, and a late one is told what it missed', async t => {
  const heard = {}
  const listener = (name, early) => ({
    name,
    early,
    async open({ control, actions }) {
      heard[name] = { rules: Object.keys(control.rules.configs()), actions: [] }
      actions.subscribe(({ output, on }) => heard[name].actions.push([output, on]))
      return {}
    },
  })
  const profile = `
devices:
  air: { driver: ds18b20 }
  heater: { driver: relay, gpio: 17, maxOn: 1h }
rules:
  frost: { when: air < 3, hold: heater }`
  await startRig(t, profile, {
    values: { air: 0 },
    modules: [moduleOf(listener('early', true), listener('late'))],
  })
  t.strictSame(heard, {
    early: { rules: [], actions: [['heater', true]] },
    late: { rules: ['frost'], actions: [['heater', true]] },
  })
})

t.test('a key that needs a restart is named, and the running profile stays', async t => {
  const rig = await startRig(t, 'mesh: { mdns: off }')
  const { body } = await rig.reload('mesh: { mdns: off, group: barn }\nagent: { id: other }')
  t.has(body.error ?? body, {
    code: 'NEEDS_RESTART',
    message: 'agent.id, mesh.group can change only with a restart.',
  })
})

t.test('an ordinary start makes the HTTP server once, and a part can wait for the address', async t => {
  const [teardown, steps] = [new Teardown(), []]
  const waiting = recording('waiting', steps, { settings: (_, address) => address })
  const rig = await startRig(t, 'mesh: { mdns: off }', { modules: [moduleOf(waiting)] })
  const { runtime, folder } = rig
  const createServer = () => {
    steps.push('server made')
    return agentServer(runtime, { folder, env: {} })
  }
  await goOnline(runtime, createServer, { host: '127.0.0.1', port: 0 }, teardown)
  t.teardown(() => teardown.run())
  await rig.advance('1m')
  t.strictSame(steps, ['server made', 'waiting opened', 'waiting started'])
})
