/** Handles one POST to /mcp. There is no session, so each request sees the current profile and rights. */
import {
  type CallToolResult,
  createMcpHandler,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
} from '@modelcontextprotocol/server'
import * as v from 'valibot'
import type { AuditLog } from '../../access/audit-log.ts'
import { jsonSchemaOf } from '../../base/protocol/json-schema.ts'
import { parseJson, withoutNulls } from '../../base/protocol/validate.ts'
import { messageOf, throwIfCancelled } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import { VERSION } from '../../base/package.ts'
import { newTraceId, traceIdIn } from '../../base/trace-id.ts'
import { failureOf } from '../../server/errors.ts'
import { type Call, Sent } from '../../server/route.ts'
import type { CallsUnderWay } from './calls-under-way.ts'
import type { McpTool, Offer, Outcome } from './tool.ts'

/** Only these headers are passed to the SDK, which does not need the key. */
const PASSED_ON = /^(accept|content-type|mcp-.+)$/

const cancellation = v.object({
  method: v.literal('notifications/cancelled'),
  params: v.object({ requestId: v.union([v.string(), v.number()]) }),
})

export interface ExchangeParts {
  readonly calls: CallsUnderWay
  readonly audit: AuditLog
  readonly log: Log
}

export async function exchange(call: Call, offer: Offer, parts: ExchangeParts): Promise<Sent> {
  const { caller, headers, origin } = call
  let body: unknown
  try {
    body = parseJson(typeof call.body === 'string' ? call.body : '')
  } catch (error) {
    return refusal(ProtocolErrorCode.ParseError, messageOf(error))
  }
  // A batch would be many calls for the price of one under the rate limits. MCP has had none since 2025-06-18.
  if (Array.isArray(body))
    return refusal(ProtocolErrorCode.InvalidRequest, 'Send one message in each request.')
  if (v.is(cancellation, body)) parts.calls.cancel(caller.id, body.params.requestId)
  const handler = createMcpHandler(() => serverOf(offer, call, parts), { maxSubscriptions: 0 })
  const request = new Request(`${origin}/mcp`, {
    method: 'POST',
    headers: Object.entries(headers).flatMap(([name, value]) =>
      PASSED_ON.test(name) ? [[name, String(value)]] : [],
    ),
  })
  const response = await handler.fetch(request, { parsedBody: body })
  const type = response.headers.get('content-type')
  return new Sent(response.status, await response.text(), type === null ? {} : { 'content-type': type })
}

function refusal(code: ProtocolErrorCode, message: string): Sent {
  return new Sent(400, { jsonrpc: '2.0', id: null, error: { code, message } })
}

/** The SDK's low-level server, because the toolbox checks the arguments, and its errors name the fix. */
function serverOf(
  offer: Offer,
  { caller, headers, hungUp }: Call,
  { calls, audit, log }: ExchangeParts,
): Server {
  const { title, instructions } = offer
  const server = new Server(
    { name: 'hercules-edge', title, version: VERSION },
    { capabilities: { tools: {} }, instructions },
  )
  server.setRequestHandler('tools/list', () => ({ tools: offer.list().map(listed) }))
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const { name, arguments: input = {}, _meta: meta } = params
    const cancelled = calls.begin(caller.id, mcpReq.id, hungUp())
    const traceId = traceIdIn(meta?.traceparent) ?? traceIdIn(headers.traceparent) ?? newTraceId()
    try {
      throwIfCancelled(cancelled)
      return resultOf(await offer.call(name, withoutNulls(input), traceId, cancelled))
    } catch (thrown) {
      const { status, error } = failureOf(thrown)
      // The refusal is audited here, since the core never answered and the server sees a 200.
      const entry = { operation: 'POST /mcp', request: `MCP ${name}`, status: String(status), reply: '' }
      audit.add({ traceId, caller: caller.id, ...entry })
      if (error.code === 'NOT_FOUND') throw new ProtocolError(ProtocolErrorCode.InvalidParams, error.message)
      if (status === 500) log.error('A request failed', { route: '/mcp', traceId, error: messageOf(thrown) })
      return resultOf({
        failed: true,
        body: { status: 'error', text: error.message, data: { code: error.code }, traceId },
      })
    }
  })
  return server
}

function listed({ name, description, input, hints: { readOnly, destructive, openWorld } }: McpTool): Tool {
  return {
    name,
    description,
    inputSchema: { ...jsonSchemaOf(input), type: 'object' },
    // No write is safe to repeat: a second "on" can start a second run, or ask the owner twice.
    annotations: {
      readOnlyHint: readOnly,
      destructiveHint: destructive,
      idempotentHint: readOnly,
      openWorldHint: openWorld,
    },
  }
}

function resultOf({ failed, body }: Outcome): CallToolResult {
  return {
    content: [{ type: 'text', text: JSON.stringify(body) }],
    structuredContent: { ...body },
    isError: failed,
  }
}
