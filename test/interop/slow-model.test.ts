import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { acquainted, eventually, GATEWAY, startAgent, startHub, envelopeOf } from '../support/mesh.ts'
import { startModelServer } from '../support/model-server.ts'
import { runCli } from '../support/process.ts'
import { fleetOf } from '../support/parts.ts'

const QUESTION = 'tell me about marigolds'

t.test('a model that takes 40 s is heard by the command line, a peer and a hub', async t => {
  const model = await startModelServer(t)
  model.always(() => sleep(40_000, { text: 'They like sun.' }))
  const hub = await startHub(t)
  const brain = await startAgent(t, 'brain', GATEWAY, {
    hub,
    with: { llm: [model.provider('ollama', { timeout: '10m' })] },
  })
  const gate = await startAgent(t, 'gate', GATEWAY, {
    peers: [brain],
    with: { mesh: { borrowModels: true } },
  })
  await acquainted(gate, brain)
  await eventually('the link', () => fleetOf(hub.runtime).links.isOnline('brain'))

  const [typed, forwarded, relayed] = await Promise.all([
    runCli(['ask', QUESTION, '--url', brain.url], { env: { HERCULES_API_KEY: brain.ownerKey } }),
    gate.ask(QUESTION),
    hub.api('POST', '/api/fleet/brain/intent', envelopeOf(QUESTION)),
  ])
  for (const text of [typed.stdout, forwarded.result.text, relayed.body.result?.text])
    t.match(text, /^They like sun/)
  t.equal(model.requests.length, 3, 'each is asked once')
})
