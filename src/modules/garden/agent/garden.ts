import { type Asker, proxiedSchema } from '../protocol/asker.ts'
import { agentId as agentIdSchema, type Item } from '../protocol/item.ts'
import { readLesson, writeLesson } from '../protocol/lesson.ts'
import { PROXY_MODES, RAW_LOG_ACCESS } from '../protocol/link.ts'
import { BASE_METHODS, dispatch, type Handlers, type Input } from '../protocol/methods.ts'
import { PROXY_TIMEOUTS_MS, type ProxyRequest, type ProxyResponse } from '../protocol/proxy.ts'
import type { LinkCaller } from '../../sync/api.ts'
import { validate } from '../../../base/protocol/validate.ts'
import { HerculesError } from '../../../base/errors.ts'
import { traceIdIn } from '../../../base/trace-id.ts'
import { SerialQueue } from '../../../base/serial-queue.ts'
import { Adviser } from './adviser.ts'
import { answerQuery } from './answer-query.ts'
import { takeDigest } from './digest.ts'
import { askHub } from './hub-client.ts'
import type { AgentGardenParts, LoadedParts } from './parts.ts'
import type { Proposal } from './proposal-table.ts'
import { ImportProposals } from './proposals.ts'
import { ItemPublisher } from './publisher.ts'
import { listed } from '../quoting.ts'
import { EVERYTHING } from '../audiences.ts'
import { ItemStore } from '../item-store.ts'

const TIME_TO_REPLY_MS = 2000

/** An agent's own part of the garden, which the API calls its base. Only digests and questions need a hub. */
export class AgentGarden {
  readonly adviser: Adviser
  readonly publisher: ItemPublisher
  readonly proposals: ImportProposals
  readonly #parts: LoadedParts
  readonly #queue = new SerialQueue()

  constructor(parts: AgentGardenParts) {
    this.#parts = { ...parts, itemStore: new ItemStore(parts) }
    this.publisher = new ItemPublisher(this.#parts)
    this.proposals = new ImportProposals(this.#parts)
    this.adviser = new Adviser(this.#parts)
  }

  call(method: string, params: unknown, asker: Asker): Promise<object> {
    return dispatch({ table: BASE_METHODS, handlers: this.#handlers }, method, params, asker)
  }

  /** Answers a question that the hub passes on, with only the rights that both hub and asker have here. */
  answerProxied(params: unknown, hub: LinkCaller): Promise<ProxyResponse> {
    const { request, viewer, traceparent } = validate(proxiedSchema, params)
    const asker = viewer.agent === undefined ? hub.caller : this.#parts.callerOf(`peer:${viewer.agent}`)
    const caller = asker.limitedTo(hub.caller.permissions)
    const deadline = this.#parts.clock.monotonic() + PROXY_TIMEOUTS_MS.agent - TIME_TO_REPLY_MS
    return answerQuery(this.#parts, request, { viewer, caller, deadline, traceId: traceIdIn(traceparent) })
  }

  /** Takes a request of the owner's to this base or to the hub. */
  async proxy(request: ProxyRequest, owner: Asker): Promise<ProxyResponse> {
    const { agentId } = this.#parts
    const isOwn =
      request.target === undefined
        ? ['base', agentId].includes(request.to?.toLowerCase() ?? '')
        : [request.target].flat().join() === agentId
    return isOwn
      ? this.#answer(request, owner)
      : ((await askHub(this.#parts, 'proxy_query', request)) as ProxyResponse)
  }

  /** Digests are taken one at a time, so that two together cannot exceed the limit on proposals. */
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
    publish_skill: terms => this.publisher.publishSkill(terms),
    withdraw: ({ id }) => this.publisher.withdraw(id),
    list_lessons: search => ({
      lessons: this.#parts.itemStore
        .search({ ...search, kind: 'lesson', loosely: true }, EVERYTHING)
        .map(hit => listed(hit, search.query)),
    }),
    get_lesson: ({ id }) => ({ lesson: writeLesson(this.#parts.itemStore.find(id, EVERYTHING)) }),
    remove_lesson: ({ id }) => this.publisher.remove(this.#parts.itemStore.find(id, EVERYTHING)),
    list_proposals: () => ({ proposals: this.proposals.list() }),
    get_proposal: ({ proposal_id }) => this.proposals.get(proposal_id),
    reject_import: ({ proposal_id }) => this.proposals.decide(proposal_id, 'reject'),
    fetch_digest: async () => ({ proposals: await this.takeDigest() }),
  }

  #answer(request: ProxyRequest, asker: Asker): Promise<ProxyResponse> {
    const { caller, traceId } = asker
    const deadline = this.#parts.clock.monotonic() + PROXY_TIMEOUTS_MS.agent
    return answerQuery(this.#parts, request, { viewer: asker, caller, deadline, traceId })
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
