import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'

export const CURRENT = { versionNegotiation: { mode: 'auto' } }

/** The official client on a node's /mcp. `call` resolves to a tool's result, with `isError` beside its fields. */
export async function connect(
  t,
  node,
  { key = node.ownerKey, headers = {}, options = CURRENT, sdk = {} } = {},
) {
  const classes = { Client, StreamableHTTPClientTransport, ...sdk }
  const client = new classes.Client({ name: 'test', version: '1.0.0' }, options)
  const requestInit = { headers: { authorization: `Bearer ${key}`, ...headers } }
  const transport = new classes.StreamableHTTPClientTransport(new URL(`${node.url}/mcp`), { requestInit })
  await client.connect(transport)
  t.teardown(() => client.close())
  return {
    client,
    transport,
    tools: async () => Object.fromEntries((await client.listTools()).tools.map(tool => [tool.name, tool])),
    call: async (name, input = {}, _meta?) => {
      const { isError, content } = await client.callTool({ name, arguments: input, _meta })
      return { isError, ...JSON.parse(content[0].text) }
    },
  }
}
