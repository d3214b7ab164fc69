/** No route drops a field that it does not know. */
import t from 'tap'
import { envelopeOf, GREENHOUSE, startAgent, startHub } from '../../support/mesh.ts'

const [agent, hub] = await Promise.all([startAgent(t, 'north', GREENHOUSE), startHub(t)])

/** What peers send each other. A hub turns the first two away whole. */
const OPEN_TO_ADDITIONS = {
  north: ['/api/mesh/intent', '/api/mesh/callback', '/api/mesh/traces/{id}', '/api/mesh/facts'],
  hub: ['/api/mesh/intent', '/api/mesh/fan-out', '/api/fleet/{agentId}/intent', '/api/registry/lease'],
}

for (const node of [agent, hub]) {
  await t.test(`every route of ${node.id} refuses an unknown field in its query`, async t => {
    const { paths } = await node.get('/openapi.json')
    const taking = []
    for (const path of Object.keys(paths).filter(it => it.startsWith('/api/') && it !== '/api/mesh/ping')) {
      for (const method of Object.keys(paths[path])) {
        const { body } = await node.api(method.toUpperCase(), `${path.replace(/\{\w+\}/g, 'x')}?colour=red`)
        if (body.error?.message !== 'colour is not a known field. Remove it.') taking.push(path)
      }
    }
    t.strictSame(taking.sort(), OPEN_TO_ADDITIONS[node.id].sort())
  })
}

await t.test('an unknown field in a body is named, and nothing is done', async t => {
  agent.runtime.records.notices.raise({ key: 'test', severity: 'warning', message: 'Trouble' })
  const path = `/api/alerts/${(await agent.get('/api/alerts')).alerts.find(it => it.key === 'test').id}/acknowledge`
  t.match(await agent.api('POST', path, { note: 'Door shut' }), {
    status: 400,
    body: { error: { code: 'BAD_REQUEST', message: 'note is not a known field. Remove it.' } },
  })
  t.equal((await agent.get('/api/alerts')).alerts.find(it => it.key === 'test').acknowledgedAt, null)
  t.equal((await agent.api('POST', path, {})).status, 200)

  t.match(
    (await agent.api('POST', '/api/keys', { name: 'panel', readOnly: true })).body.error.message,
    'readOnly',
  )
  t.strictSame((await agent.get('/api/keys')).keys, [])
})

await t.test('an envelope of a later release is answered', async t => {
  const payload = { message: 'status', attachments: [] }
  t.equal((await agent.ask('', { payload, priority: 1 })).status, 'ok')
})

await t.test('a hub that is asked a sentence says whom to ask', async t => {
  const { body } = await hub.api('POST', '/api/mesh/intent', envelopeOf('status'))
  t.match(body.error.message, /^This is a hub.*--url/)
})
