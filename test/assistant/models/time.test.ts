import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { startGreenhouse } from '../support.ts'
import { eventually } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'

async function start(t, settings) {
  const model = await startModelServer(t)
  const rig = await startGreenhouse(t, `llm: [${JSON.stringify(model.provider('ollama', settings))}]`)
  return { model, rig }
}

t.test("each of a model's replies has the time that the profile gives it", async t => {
  const { model, rig } = await start(t, { timeout: '10m' })
  const after = (time, step) => () => rig.advance(time).then(() => step)
  model.script(after('9m', { call: ['get_status', {}] }), after('9m', { text: 'Marigolds like sun.' }))
  t.equal(await rig.say('tell me about marigolds'), 'Marigolds like sun.')
  t.strictSame([model.requests.map(({ body }) => body.keep_alive), model.loads], [[1800, 1800], []])
})

t.test("a caller's own time still ends the wait", async t => {
  const { model, rig } = await start(t, { timeout: '10m' })
  model.script(() => rig.advance('6s').then(() => ({ hang: true })))
  t.has(await rig.ask('tell me about marigolds', { timeoutMs: 5000 }), { status: 'timeout' })
})

t.test('a model that is too slow to load goes on loading, once, until the agent stops', async t => {
  const { model, rig } = await start(t, { timeout: '40s', keepAlive: '2h' })
  model.always(() => rig.advance('40s').then(() => ({ hang: true })))
  for (const _ of [1, 2]) t.has(await rig.ask('tell me about marigolds'), { status: 'timeout' })
  const { body, response } = await eventually('the load', () => model.loads[0])
  t.has(body, { model: 'scripted', keep_alive: 7200, options: model.requests[0].body.options })
  await rig.advance('5m')
  await sleep(20)
  t.strictSame([model.loads.length, response.destroyed], [1, false])
  await rig.stop()
  await eventually('the load to end', () => response.destroyed)
})
