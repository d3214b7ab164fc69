import { answerFrom } from '../quoting.ts'
import { audiencesOf } from '../audiences.ts'
import type { Hit } from '../item-store.ts'
import { rootsOf } from '../../../base/words.ts'
import { type Asker, OUTSIDER, type Viewer } from '../protocol/asker.ts'
import { clipped } from '../../../base/clipped.ts'
import { ANSWER, LINK_TIMEOUT_MS, PROXY_MODES } from '../protocol/link.ts'
import {
  type Answer,
  answerSchema,
  noAnswer,
  privacyOf,
  PROXY_TIMEOUTS_MS,
  type ProxyRequest,
  type ProxyResponse,
  refusalOf,
} from '../protocol/proxy.ts'
import { validate } from '../../../base/protocol/validate.ts'
import { HerculesError } from '../../../base/errors.ts'
import { newTraceId, traceHeaders } from '../../../base/trace-id.ts'
import { compared, gathered } from './compare-answers.ts'
import type { HubGardenParts } from './parts.ts'

const CONSILIUM_SIZE = 5
const HITS_WEIGHED = 50
const ONLY_PUBLISHED = 'Quoted from what is already published. No agent was asked.'

/** Takes a question to the agents that can answer it, and brings back what each said. */
export class QueryRouter {
  readonly #parts: HubGardenParts

  constructor(parts: HubGardenParts) {
    this.#parts = parts
  }

  async query(given: ProxyRequest, asker: Asker): Promise<ProxyResponse> {
    const { hubId, clock, log } = this.#parts
    const request = { ...given, from_agent: asker.agent ?? asker.caller.id }
    const { mode, query, target = [] } = request
    const refusal = refusalOf(hubId, mode, PROXY_MODES)
    if (refusal) return refusal
    if (privacyOf(request) === 'private')
      return noAnswer(hubId, 'refused', 'The request is private, so it was not passed on.')
    const viewer = privacyOf(request) === 'public' ? OUTSIDER : { agent: asker.agent, member: asker.member }

    const named = [...new Set([target].flat())]
    if (named.length === 0 && mode === 'search-only') {
      const hits = this.#search(query, viewer).filter(({ item }) => !this.#refusal(item.source_agent, mode))
      return answerFrom(hubId, hits, query, ONLY_PUBLISHED)
    }
    const targets = named.length > 0 ? named : this.#choose(request, viewer, asker)
    if (targets.length === 0)
      return noAnswer(
        hubId,
        'nothing-found',
        `No agent that allows ${mode} has lessons or devices to do with this. Name a target.`,
      )

    const { traceId = newTraceId() } = asker
    const answers = await Promise.all(targets.map(agent => this.#ask(agent, request, viewer, traceId)))
    if (mode !== 'search-only') {
      const answered = answers.filter(({ status }) => status === 'answered').length
      log.info('Passed a question on', {
        traceId,
        caller: asker.caller.id,
        mode,
        asked: targets.length,
        answered,
      })
    }
    if (mode !== 'consilium')
      return answers[0] && answers.length === 1 ? answers[0] : gathered(hubId, answers)
    const deadline = clock.monotonic() + PROXY_TIMEOUTS_MS.comparison
    const model = this.#parts.modelFor(asker.caller)
    return compared(gathered(hubId, answers), { query, model, deadline, traceId })
  }

  /** Ranks agents by the lessons that the asker may see and by their devices. Those online come first. */
  #choose({ query, mode }: ProxyRequest, viewer: Viewer, asker: Asker): string[] {
    const [roots, hits] = [rootsOf(query), this.#search(query, viewer)]
    const best = hits[0]?.score ?? 1
    return this.#parts.members
      .list()
      .filter(({ id }) => id !== asker.agent && !this.#refusal(id, mode))
      .map(({ id, subjects }) => {
        const byLessons = (hits.find(({ item }) => item.source_agent === id)?.score ?? 0) / best
        const bySubjects = roots.filter(root => subjects.has(root)).length / Math.max(1, roots.length)
        // A base can only quote lessons, while an agent can also look at its devices.
        const score = (mode === 'ask-base' ? 4 : 1) * byLessons + 2 * bySubjects
        return { id, score, online: Number(this.#parts.links.isOnline(id)) }
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.online - a.online || b.score - a.score)
      .slice(0, mode === 'consilium' ? CONSILIUM_SIZE : 1)
      .map(({ id }) => id)
  }

  async #ask(agent: string, request: ProxyRequest, viewer: Viewer, traceId: string): Promise<Answer> {
    const { links } = this.#parts
    const { mode, query } = request
    if (!this.#parts.members.find(agent))
      return noAnswer(agent, 'no-answer', `No agent named ${agent} has joined this hub.`)
    const refusal = this.#refusal(agent, mode)
    if (refusal) return refusal
    if (mode === 'search-only')
      return answerFrom(agent, this.#search(query, viewer, agent), query, ONLY_PUBLISHED)
    if (!links.isOnline(agent))
      return noAnswer(agent, 'no-answer', `${agent} is offline. search-only reads what it has published.`)
    try {
      const params = { request: { ...request, target: agent }, viewer, ...traceHeaders(traceId) }
      const times = { timeoutMs: LINK_TIMEOUT_MS, answerWithinMs: PROXY_TIMEOUTS_MS.agent }
      const answer = validate(answerSchema, await links.call(agent, ANSWER, params, times))
      // The source and links are forced to this agent's own, so that it cannot speak for another.
      return { ...answer, source: agent, links: answer.links.filter(link => link.startsWith(`${agent}/`)) }
    } catch (error) {
      if (!(error instanceof HerculesError)) throw error
      return noAnswer(agent, 'no-answer', clipped(`${agent} did not answer: ${error.message}`, 500))
    }
  }

  /** This uses the modes that the agent last announced. The agent checks again itself. */
  #refusal(agent: string, mode: string): Answer | undefined {
    return refusalOf(agent, mode, this.#parts.members.find(agent)?.introduction.allowed_modes ?? [])
  }

  #search(query: string, viewer: Viewer, source?: string): Hit[] {
    return this.#parts.itemStore.search(
      { kind: 'lesson', query, source, limit: HITS_WEIGHED },
      audiencesOf(viewer),
    )
  }
}
