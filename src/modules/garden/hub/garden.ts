import * as v from 'valibot'
import { listed } from '../quoting.ts'
import { isSharedWith, audiencesOf, sharedWith } from '../audiences.ts'
import { type Search, ItemStore } from '../item-store.ts'
import { type Asker, OUTSIDER, type Viewer } from '../protocol/asker.ts'
import { introductionSchema } from '../protocol/introduction.ts'
import { agentId, isPrivate, type Item, itemId, itemSchema, linkTo, type Listed } from '../protocol/item.ts'
import { CALL_HUB, IMPORTED, INTRODUCE, LINK_TIMEOUT_MS, SHARED, WITHDRAWN } from '../protocol/link.ts'
import { dispatch, type Handlers, HUB_METHODS } from '../protocol/methods.ts'
import { isoTime, parseTime, validate } from '../../../base/protocol/validate.ts'
import { HerculesError, messageOf } from '../../../base/errors.ts'
import type { Positioned, Slice } from '../../../base/slice.ts'
import { traceIdIn } from '../../../base/trace-id.ts'
import type { Findings, FleetRecords, Survey } from '../../hub/api.ts'
import { digestFor } from './digest.ts'
import { Imports } from './imports.ts'
import { Members } from './members.ts'
import { type Offer, offersIn } from './offers.ts'
import type { HubGardenParts } from './parts.ts'
import { QueryRouter } from './query-router.ts'

/** An agent calls these by itself to keep up, so they do not count as its questions. */
const UPKEEP = ['get_daily_digest', 'get_shared']

const callSchema = v.object({ method: v.string(), params: v.unknown(), traceparent: v.optional(v.string()) })
const importedSchema = v.object({ source: agentId, id: itemId })

/** The hub's part of the garden. It holds only what bases have published, and shows each viewer its own share. */
export class HubGarden {
  readonly queries: QueryRouter
  readonly #parts: HubGardenParts
  readonly #imports: Imports

  constructor(parts: Omit<HubGardenParts, 'itemStore' | 'members'>) {
    this.#parts = { ...parts, itemStore: new ItemStore(parts), members: new Members(parts.store) }
    this.#imports = new Imports(this.#parts)
    this.queries = new QueryRouter(this.#parts)
  }

  listen(publications: FleetRecords, { questions }: Survey): void {
    const { links, log } = this.#parts
    publications.receive(SHARED, (agent, id, value) => {
      const before = this.#parts.itemStore.get(agent, id)
      this.#keep(agent, id, value)
      if (before) this.#tellFormerReaders(before, this.#parts.itemStore.get(agent, id))
    })
    publications.receive(IMPORTED, (agent, _, value) => {
      // A withdrawal is ignored: the import stays in the log, whatever becomes of the agent.
      if (value === null) return
      const { source, id } = validate(importedSchema, value)
      this.#imports.record(agent, { source_agent: source, id })
    })
    links.handle(CALL_HUB, (call, { id, caller }) => {
      const { method, params, traceparent } = validate(callSchema, call)
      // Whatever key it linked with, an agent is one member.
      const asker = { agent: id, member: true, caller, traceId: traceIdIn(traceparent) }
      const run = (): Promise<object> => this.call(method, params, asker)
      return UPKEEP.includes(method) ? run() : questions.count(id, run)
    })
    links.handle(INTRODUCE, (introduction, { id }) => {
      this.#parts.members.introduce(id, validate(introductionSchema, introduction))
      this.#imports
        .sendQueued(id)
        .catch((error: unknown) => log.error('An offer could not be sent', { error: messageOf(error) }))
      return {}
    })
  }

  call(method: string, params: unknown, asker: Asker): Promise<object> {
    return dispatch({ table: HUB_METHODS, handlers: this.#handlers }, method, params, asker)
  }

  browse(kind: Listed['kind'], query: string, viewer: Viewer, slice: Slice): Positioned<Listed>[] {
    return this.#parts.itemStore
      .slice(kind, query, audiencesOf(viewer), slice)
      .map(({ position, item }) => ({ position, item: listed(item, query) }))
  }

  offers(findings: Findings): Offer[] {
    return offersIn(findings, this.#parts)
  }

  readonly #handlers: Handlers<typeof HUB_METHODS> = {
    list_agents: (_, asker) => {
      const counts = this.#parts.itemStore.counts(audiencesOf(asker))
      const agents = this.#parts.members.list().map(({ id, introduction }) => ({
        agent_id: id,
        online: this.#parts.links.isOnline(id),
        lessons: counts.get(id)?.lesson ?? 0,
        skills: counts.get(id)?.skill ?? 0,
        ...introduction,
      }))
      return { agents }
    },
    list_shared_skills: (search, asker) => ({ skills: this.#search({ ...search, kind: 'skill' }, asker) }),
    search_lessons: ({ public_only, ...search }, asker) => ({
      lessons: this.#search({ ...search, kind: 'lesson' }, public_only ? OUTSIDER : asker),
    }),
    propose_import: ({ agent_id, skill_id }, asker) =>
      this.#imports.propose(this.#parts.members.get(agent_id).id, skill_id, asker),
    proxy_query: (request, asker) => this.queries.query(request, asker),
    record_accepted_import: async ({ source, target, skill }, asker) => {
      checkSpeaksFor(target, asker)
      const link = skill.startsWith(`${source}/`) ? skill : `${source}/${skill}`
      const item = this.#imports.find(link, this.#parts.members.get(target).id, asker)
      await this.#parts.store.commit(() => this.#imports.record(target, item))
      return { source, target, skill: linkTo(item) }
    },
    get_daily_digest: ({ agent_id, since }, asker) => {
      checkSpeaksFor(agent_id, asker)
      const parts = { ...this.#parts, imports: this.#imports }
      const items = digestFor(
        this.#parts.members.get(agent_id),
        since === undefined ? 0 : parseTime(since),
        parts,
      )
      return { agent_id, until: isoTime(this.#parts.clock.now()), items }
    },
    get_shared: ({ skill_id }, asker) => ({
      ...this.#parts.itemStore.find(skill_id, audiencesOf(asker)),
      friends: [],
    }),
    list_imports: (_, asker) => ({ imports: this.#imports.list(asker) }),
  }

  #search(search: Search, viewer: Viewer): Listed[] {
    return this.#parts.itemStore
      .search({ ...search, loosely: true }, audiencesOf(viewer))
      .map(hit => listed(hit, search.query))
  }

  /** Tells former readers to drop their proposals. An agent that misses this checks when it next links. */
  #tellFormerReaders(before: Item, after: Item | undefined): void {
    for (const { id } of this.#parts.members.list()) {
      if (isSharedWith(before, id) && !(after && isSharedWith(after, id)))
        this.#parts.links.call(id, WITHDRAWN, {}, { timeoutMs: LINK_TIMEOUT_MS }).catch(() => {})
    }
  }

  /** The item's source is the agent on the link, whatever the item claims. */
  #keep(agent: string, id: string, value: unknown): void {
    if (value === null) return this.#parts.itemStore.remove(agent, id)
    const item = validate(itemSchema, Object.assign({}, value, { id, source_agent: agent }))
    if (isPrivate(item)) throw new HerculesError('FORBIDDEN', 'A hub keeps nothing private.')
    this.#parts.itemStore.put(item, sharedWith(item))
  }
}

function checkSpeaksFor(agent: string, asker: Asker): void {
  if (!asker.caller.can('manage_garden') && asker.agent !== agent)
    throw new HerculesError('FORBIDDEN', `Only ${agent} itself or the hub's owner may do this.`)
}
