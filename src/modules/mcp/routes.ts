import { MAX_GARDEN_BODY_BYTES } from '../garden/api.ts'
import { type Route, Sent } from '../../server/route.ts'
import { CallsUnderWay } from './calls-under-way.ts'
import type { ExchangeParts } from './exchange.ts'
import type { OfferTo } from './tool.ts'

const PATH = '/mcp'

/** The SDK, and whatever `load` imports, are loaded when a caller with a key first posts. */
export function mcpRoutes(load: () => Promise<OfferTo>, given: Omit<ExchangeParts, 'calls'>): Route[] {
  const parts = { ...given, calls: new CallsUnderWay() }
  const onlyPost = {
    code: 'METHOD_NOT_ALLOWED',
    message: 'MCP here has no stream and no session. Send a POST.',
  }
  return [
    {
      method: 'POST',
      path: PATH,
      summary: 'The Model Context Protocol, over Streamable HTTP',
      access: 'caller',
      audited: true,
      textBody: true,
      maxBodyBytes: MAX_GARDEN_BODY_BYTES,
      async handle(call) {
        const [{ exchange }, offerTo] = await Promise.all([import('./exchange.ts'), load()])
        return exchange(call, offerTo(call.caller), parts)
      },
    },
    ...(['GET', 'DELETE'] as const).map((method): Route => ({
      method,
      path: PATH,
      summary: 'Always 405: MCP here has no stream and no session',
      access: 'caller',
      handle: () => new Sent(405, { error: onlyPost }, { allow: 'POST' }),
    })),
  ]
}
