import type { AgentHost, Host, Running } from '../../host/module.ts'
import { gardenOnAgent, gardenOnHub, MAX_GARDEN_BODY_BYTES } from '../garden/api.ts'
import { type Route, Sent } from '../../server/route.ts'
import { CallsUnderWay } from './calls-under-way.ts'
import type { OfferTo } from './tool.ts'

const PATH = '/mcp'

export function onAgent(host: AgentHost): Running {
  return serving(host, async () => {
    const [{ agentOffer }, { call }] = [await import('./agent-offer.ts'), await host.need(gardenOnAgent)]
    return agentOffer({ ...host, callGarden: call })
  })
}

export function onHub(host: Host): Running {
  return serving(host, async () => {
    const [{ hubOffer }, { call }] = [await import('./hub-offer.ts'), await host.need(gardenOnHub)]
    return hubOffer({ call, audit: host.audit, title: host.profile().agent.name })
  })
}

/** The SDK, and whatever `load` imports, are loaded when a caller with a key first posts. */
function serving({ records: { log }, audit }: Host, load: () => Promise<OfferTo>): Running {
  const parts = { audit, log, calls: new CallsUnderWay() }
  const onlyPost = {
    code: 'METHOD_NOT_ALLOWED',
    message: 'MCP here has no stream and no session. Send a POST.',
  }
  const routes: Route[] = [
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
  return { routes }
}
