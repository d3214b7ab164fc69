import { Caller } from '../../../access/caller.ts'
import { OUTSIDER, type Viewer } from '../protocol/asker.ts'
import { type Answer, noAnswer, privacyOf, type ProxyRequest, refusalOf } from '../protocol/proxy.ts'
import { grantedModes } from '../config.ts'
import type { AnswerLive } from './live-answer.ts'
import type { BaseParts } from './parts.ts'
import { answerFrom, CITED_AT_MOST, listed, worthCiting } from './quoting.ts'
import { passesOf } from '../readers.ts'
import { secretsIn } from './secrets.ts'
import type { Shelf } from '../shelf.ts'
import { newTraceId } from '../../../base/trace-id.ts'

export interface Asking {
  readonly viewer: Viewer
  readonly caller: Caller
  /** In monotonic time. */
  readonly deadline: number
  readonly traceId: string | undefined
}

/** Answers proxied queries. Every answer is made to leave the device, so none draws on anything private. */
export class Answerer {
  readonly #parts: BaseParts
  readonly #shelf: Shelf
  readonly #answerLive: AnswerLive

  constructor(parts: BaseParts, shelf: Shelf, answerLive: AnswerLive) {
    this.#parts = parts
    this.#shelf = shelf
    this.#answerLive = answerLive
  }

  async answer(request: ProxyRequest, asking: Asking): Promise<Answer> {
    const { agentId, audit, isOwnSecret, log } = this.#parts
    const { traceId = newTraceId() } = asking
    const found = await this.#compose(request, asking, traceId)
    const answer =
      secretsIn(found.answer, isOwnSecret).length > 0
        ? noAnswer(agentId, 'refused', 'The answer held what looks like a secret, so it was withheld.')
        : found
    const operation = `proxy_query ${request.mode}`
    audit.add({
      traceId,
      caller: asking.caller.id,
      operation,
      request: request.query,
      status: answer.status,
      reply: answer.answer,
    })
    log.info('Answered', { traceId, caller: asking.caller.id, operation, status: answer.status })
    return answer
  }

  async #compose(request: ProxyRequest, asking: Asking, traceId: string): Promise<Answer> {
    const { agentId, config } = this.#parts
    const { mode, query } = request
    const granted = grantedModes(config())
    const refusal = refusalOf(agentId, mode, granted)
    if (refusal) return refusal
    if (!asking.caller.can('use_tool', 'proxy_query'))
      return noAnswer(agentId, 'refused', `The access rules of ${agentId} do not grant you proxy_query.`)

    const viewer = privacyOf(request) === 'public' ? OUTSIDER : asking.viewer
    const hits = this.#shelf.search({ kind: 'lesson', query, limit: CITED_AT_MOST }, passesOf(viewer))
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
    const live = await this.#answerLive({ request, lessons, caller, traceId, deadline: asking.deadline })
    return typeof live === 'string' ? { ...fromBase, limitations: [live, ...fromBase.limitations] } : live
  }
}
