import type { Caller } from '../../../access/caller.ts'
import { LOCAL_PERMISSIONS } from '../../../access/permissions.ts'
import { type Asker, proxiedSchema } from '../protocol/asker.ts'
import { agentId as agentIdSchema, type Item } from '../protocol/item.ts'
import { readLesson, writeLesson } from '../protocol/lesson.ts'
import { PROXY_MODES, RAW_LOG_ACCESS } from '../protocol/link.ts'
import { BASE_METHODS, dispatch, type Handlers, type HubMethod, type Input } from '../protocol/methods.ts'
import { privacyOf, PROXY_TIMEOUTS_MS, type ProxyRequest, type ProxyResponse } from '../protocol/proxy.ts'
import type { LinkCaller } from '../../sync/api.ts'
import { DEFAULT_TIMEOUT_MS } from '../../../base/protocol/limits.ts'
import { validate } from '../../../base/protocol/validate.ts'
import { HerculesError } from '../../../base/errors.ts'
import { traceIdIn } from '../../../base/trace-id.ts'
import { SerialQueue } from '../../../base/serial-queue.ts'
import { Answerer } from './answerer.ts'
import { takeDigest } from './digest.ts'
import { callHub, type Errand } from './hub-client.ts'
import type { AnswerLive } from './live-answer.ts'
import type { BaseParts } from './parts.ts'
import type { Proposal } from './proposal-table.ts'
import { Proposals } from './proposals.ts'
import { Publisher } from './publisher.ts'
import { listed } from './quoting.ts'
import { EVERYTHING } from '../readers.ts'
import { refuseSecrets, secretsInJson } from './secrets.ts'
import { Shelf } from '../shelf.ts'

const TIME_TO_REPLY_MS = 2000

/** An agent's own part of the garden. All of it but the digest and questions to others works with no hub. */
export class Base {
  readonly shelf: Shelf
  readonly publisher: Publisher
  readonly proposals: Proposals
  readonly #answerer: Answerer
  readonly #parts: BaseParts
  readonly #queue = new SerialQueue()

  constructor(parts: BaseParts, answerLive: AnswerLive) {
    this.#parts = parts
    this.shelf = new Shelf(parts)
    this.publisher = new Publisher(parts, this.shelf)
    this.proposals = new Proposals(parts, this.shelf)
    this.#answerer = new Answerer(parts, this.shelf, answerLive)
  }

  call(method: string, params: unknown, asker: Asker): Promise<object> {
    return dispatch({ table: BASE_METHODS, handlers: this.#handlers }, method, params, asker)
  }

  /** A question that the hub passes on. It gets only what both the hub and the asker are granted here. */
  answerProxied(params: unknown, hub: LinkCaller, callerOf: (id: string) => Caller): Promise<ProxyResponse> {
    const { request, viewer, traceparent } = validate(proxiedSchema, params)
    const asker = viewer.agent === undefined ? hub.caller : callerOf(`peer:${viewer.agent}`)
    const caller = asker.limitedTo(hub.caller.permissions).without(...LOCAL_PERMISSIONS)
    const deadline = this.#parts.clock.monotonic() + PROXY_TIMEOUTS_MS.agent - TIME_TO_REPLY_MS
    return this.#answerer.answer(request, { viewer, caller, deadline, traceId: traceIdIn(traceparent) })
  }

  /** One of the hub's methods, as this agent. What is asked leaves the device too, so it is checked first. */
  async askHub(method: HubMethod, params: object, errand: Errand = {}): Promise<object> {
    if ('privacy' in params && privacyOf({ privacy: String(params.privacy) }) === 'private')
      throw new HerculesError(
        'FORBIDDEN',
        'The request is private, so it stays on this device. Change its privacy to send it.',
      )
    refuseSecrets(secretsInJson(params, this.#parts.isOwnSecret))
    const timeoutMs = method === 'proxy_query' ? PROXY_TIMEOUTS_MS.hub : DEFAULT_TIMEOUT_MS
    return callHub(this.#parts.link, method, params, { timeoutMs, ...errand })
  }

  /** A request of the owner's, for this base or for the hub. */
  async proxy(request: ProxyRequest, owner: Asker): Promise<ProxyResponse> {
    const { agentId } = this.#parts
    const isOwn =
      request.target === undefined
        ? ['base', agentId].includes(request.to?.toLowerCase() ?? '')
        : [request.target].flat().join() === agentId
    return isOwn
      ? this.#answer(request, owner)
      : ((await this.askHub('proxy_query', request)) as ProxyResponse)
  }

  /** One at a time, so that two cannot each add their share. */
  takeDigest(): Promise<Proposal[]> {
    return this.#queue.run(() => takeDigest(this.#parts, this.proposals))
  }

  readonly #handlers: Handlers<typeof BASE_METHODS> = {
    publish_lesson: ({ lesson }) => this.publisher.publishLesson(lesson),
    receive_proposal: ({ proposal }, asker) => this.#receive(proposal, asker),
    accept_import: ({ proposal_id }) => this.proposals.decide(proposal_id, 'approve'),
    answer_proxy_query: ({ visibility_mode: mode, ...request }, asker) =>
      this.#answer({ ...request, mode }, asker),
    list_capabilities: () => {
      const introduction = this.#parts.introduction()
      const blocked_modes = [...PROXY_MODES, RAW_LOG_ACCESS].filter(
        mode => !introduction.allowed_modes.includes(mode),
      )
      return { agent_id: this.#parts.agentId, ...introduction, blocked_modes }
    },
    publish_skill: ({ name, visibility, friends, ...terms }) =>
      this.publisher.publishSkill(name, visibility, friends, terms),
    withdraw: ({ id }) => this.publisher.withdraw(id),
    list_lessons: search => ({
      lessons: this.shelf
        .search({ ...search, kind: 'lesson', loosely: true }, EVERYTHING)
        .map(hit => listed(hit, search.query)),
    }),
    get_lesson: ({ id }) => ({ lesson: writeLesson(this.shelf.find(id, EVERYTHING)) }),
    remove_lesson: ({ id }) => this.publisher.remove(this.shelf.find(id, EVERYTHING)),
    list_proposals: () => ({ proposals: this.proposals.list() }),
    get_proposal: ({ proposal_id }) => this.proposals.get(proposal_id),
    reject_import: ({ proposal_id }) => this.proposals.decide(proposal_id, 'reject'),
    fetch_digest: async () => ({ proposals: await this.takeDigest() }),
  }

  #answer(request: ProxyRequest, asker: Asker): Promise<ProxyResponse> {
    const deadline = this.#parts.clock.monotonic() + PROXY_TIMEOUTS_MS.agent
    return this.#answerer.answer(request, {
      viewer: asker,
      caller: asker.caller,
      deadline,
      traceId: asker.traceId,
    })
  }

  /** A peer can offer only what is its own. The owner and the hub are believed about the source. */
  #receive(
    { lesson, item, reason }: Input<typeof BASE_METHODS.receive_proposal>['proposal'],
    asker: Asker,
  ): Promise<Proposal> {
    if (!asker.caller.can('use_tool', 'accept_import'))
      throw new HerculesError(
        'FORBIDDEN',
        `The access rules here do not grant accept_import to ${asker.caller.id}.`,
      )
    const offered = item ?? typedItem(lesson ?? '')
    return this.proposals.receive({
      item: { ...offered, source_agent: asker.agent ?? offered.source_agent },
      reason: reason ?? `Offered by ${asker.caller.id}`,
      viaHub: asker.caller.id.startsWith('hub:'),
      again: asker.caller.can('manage_garden'),
    })
  }
}

function typedItem(markdown: string): Item {
  const { lesson, claimedSource = 'unknown' } = readLesson(markdown)
  return { ...lesson, source_agent: validate(agentIdSchema, claimedSource) }
}
