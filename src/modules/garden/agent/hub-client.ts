import { CALL_HUB, LINK_TIMEOUT_MS } from '../protocol/link.ts'
import type { HubMethod } from '../protocol/methods.ts'
import type { Uplink } from '../../sync/api.ts'
import { DEFAULT_TIMEOUT_MS } from '../../../base/protocol/limits.ts'
import { HerculesError } from '../../../base/errors.ts'
import { traceHeaders } from '../../../base/trace-id.ts'
import { privacyOf, PROXY_TIMEOUTS_MS } from '../protocol/proxy.ts'
import type { AgentGardenParts } from './parts.ts'
import { refuseSecrets, secretsInJson } from './secrets.ts'

export interface HubCallOptions {
  readonly timeoutMs?: number
  readonly traceId?: string | undefined
}

/** Calls one of the hub's methods as this agent. */
export async function callHub(
  link: Uplink,
  method: HubMethod,
  params: object,
  { timeoutMs = LINK_TIMEOUT_MS, traceId }: HubCallOptions = {},
): Promise<object> {
  if (link.hubId === undefined)
    throw new HerculesError(
      'NO_HUB',
      'This agent has no link to a hub now. Check hub.url in its profile, and that the hub runs.',
    )
  const times = { timeoutMs: Math.min(timeoutMs, DEFAULT_TIMEOUT_MS), answerWithinMs: timeoutMs }
  const reply = await link.call(CALL_HUB, { method, params, ...traceHeaders(traceId) }, times)
  if (typeof reply === 'object' && reply !== null) return reply
  throw new HerculesError('NO_HUB', 'What the hub answered makes no sense. Update both to the same version.')
}

/** Passes on what a person or a model asks. The question leaves the device too, so it is checked first. */
export async function askHub(
  parts: AgentGardenParts,
  method: HubMethod,
  params: object,
  options: HubCallOptions = {},
): Promise<object> {
  if ('privacy' in params && privacyOf({ privacy: String(params.privacy) }) === 'private')
    throw new HerculesError(
      'FORBIDDEN',
      'The request is private, so it stays on this device. Change its privacy to send it.',
    )
  refuseSecrets(secretsInJson(params, parts.isOwnSecret))
  const timeoutMs = method === 'proxy_query' ? PROXY_TIMEOUTS_MS.hub : DEFAULT_TIMEOUT_MS
  return callHub(parts.link, method, params, { timeoutMs, ...options })
}
