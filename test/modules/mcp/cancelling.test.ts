import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import t from 'tap'
import { httpRequest } from '../../../src/base/http-client.ts'
import { eventually, GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { connect } from './clients.ts'

const ASK = { name: 'ask', arguments: { message: 'make the beds wetter' } }

for (const [name, how, call] of [
  ['closing the request', {}, (client, signal) => client.callTool(ASK, { signal })],
  [
    'a notification',
    { options: {}, sdk: { Client, StreamableHTTPClientTransport } },
    (client, signal) => client.callTool(ASK, undefined, { signal }),
  ],
] as const) {
  t.test(`${name} stops the model, and nothing is switched`, async t => {
    const model = await startModelServer(t)
    const agent = await startAgent(t, 'north', GREENHOUSE, { with: { llm: [model.provider()] } })
    const { client } = await connect(t, agent, how)
    const stop = new AbortController()
    model.script(async ({ closed }) => {
      stop.abort()
      await closed
      return { call: ['set_output', { output: 'pump', on: true }] }
    })
    await t.rejects(call(client, stop.signal))
    await model.requests[0].closed
    await eventually('the request to end', () => agent.runtime.agent.ping.load === 0)
    t.strictSame([model.requests.length, await agent.isOn('pump')], [1, false])
    t.strictSame(agent.runtime.records.notices.active(), [], 'the model is not blamed')
  })
}

t.test('no tool writes for a caller who has gone', async t => {
  const node = await startAgent(t, 'north', GREENHOUSE)
  const occasion = {
    caller: node.access.callerNamed('owner'),
    reason: 'test',
    cancelled: AbortSignal.abort(),
  }
  const { result } = await node.runtime.agent.useForModel(
    'set_output',
    { output: 'pump', on: true },
    occasion,
  )
  t.strictSame([result.data, await node.isOn('pump')], [{ code: 'CANCELLED' }, false])
})

t.test("malformed JSON gets JSON-RPC's own error", async t => {
  const agent = await startAgent(t, 'north', GREENHOUSE)
  for (const body of ['{"jsonrpc":', '']) {
    const headers = { 'x-api-key': agent.ownerKey, 'content-type': 'application/json', connection: 'close' }
    const signal = AbortSignal.timeout(30_000)
    const response = await httpRequest(`${agent.url}/mcp`, { method: 'POST', headers, body, signal })
    t.has(
      [response.status, JSON.parse(response.body)],
      [400, { jsonrpc: '2.0', id: null, error: { code: -32700 } }],
    )
  }
})
