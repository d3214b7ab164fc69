import { Caller } from '../../../access/caller.ts'
import { OUTSIDER, type Viewer } from '../protocol/asker.ts'
import { type Answer, noAnswer, privacyOf, type ProxyRequest, refusalOf } from '../protocol/proxy.ts'
import { grantedModes } from '../config.ts'
import type { LoadedParts } from './parts.ts'
import { answerFrom, CITED_AT_MOST, listed, worthCiting } from '../quoting.ts'
import { audiencesOf } from '../audiences.ts'
import { secretsIn } from './secrets.ts'
import { newTraceId } from '../../../base/trace-id.ts'

interface Asking {
  readonly viewer: Viewer
  readonly caller: Caller
  /** This is in monotonic time. */
  readonly deadline: number
  readonly traceId: string | undefined
}

/** Answers a proxied query. The answer leaves the device, so it never uses anything private. */
export async function answerQuery(
  parts: LoadedParts,
  request: ProxyRequest,
  asking: Asking,
): Promise<Answer> {
  const { agentId, audit, isOwnSecret, log } = parts
  const { traceId = newTraceId() } = asking
  const found = await compose(parts, request, { ...asking, traceId })
  const answer =
    secretsIn(found.answer, isOwnSecret).length > 0
      ? noAnswer(agentId, 'refused', 'The answer held what looks like a secret, so it was withheld.')
      : found
  const operation = `proxy_query ${request.mode}`
  const entry = { traceId, caller: asking.caller.id, operation, status: answer.status }
  audit.add({ ...entry, request: request.query, reply: answer.answer })
  log.info('Answered', entry)
  return answer
}

async function compose(
  parts: LoadedParts,
  request: ProxyRequest,
  asking: Asking & { traceId: string },
): Promise<Answer> {
  const { agentId, config, itemStore } = parts
  const { mode, query } = request
  const { traceId, deadline } = asking
  const granted = grantedModes(config())
  const refusal = refusalOf(agentId, mode, granted)
  if (refusal) return refusal
  if (!asking.caller.can('use_tool', 'proxy_query'))
    return noAnswer(agentId, 'refused', `The access rules of ${agentId} do not grant you proxy_query.`)

  const viewer = privacyOf(request) === 'public' ? OUTSIDER : asking.viewer
  const hits = itemStore.search({ kind: 'lesson', query, limit: CITED_AT_MOST }, audiencesOf(viewer))
  const fromBase = answerFrom(
    agentId,
    hits,
    query,
    'Quoted from lessons that share words with the question. No model or sensor was asked.',
  )
  // A consilium must not be a way round a refusal of ask-agent.
  if ((mode !== 'ask-agent' && mode !== 'consilium') || !granted.includes('ask-agent')) return fromBase

  const caller = viewer.member ? asking.caller : new Caller(asking.caller.id)
  const lessons = worthCiting(hits).map(hit => listed(hit, query))
  const live = await parts.answerLive({ request, lessons, caller, traceId, deadline })
  return typeof live === 'string' ? { ...fromBase, limitations: [live, ...fromBase.limitations] } : live
}
