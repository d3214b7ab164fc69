/** The garden's methods, each defined once. HTTP routes, the command line and the hub link derive from here. */
import * as v from 'valibot'
import { HerculesError } from '../../../base/errors.ts'
import { timeText, validate, withoutNulls } from '../../../base/protocol/validate.ts'
import type { Asker } from './asker.ts'
import { agentId, friendsSchema, itemSchema, MAX_LESSON_LENGTH, textUpTo } from './item.ts'
import { modeSchema, proxyRequestSchema, querySchema } from './proxy.ts'

/** This fits a lesson or a skill of the largest size, with every letter escaped. */
export const MAX_GARDEN_BODY_BYTES = 256 * 1024

/** A `member` is a trusted agent, a hub, or the owner. `anyone` also takes in outside clients with a key. */
type Access = 'manage_garden' | 'member' | 'anyone'

export interface Method<Entries extends v.ObjectEntries = v.ObjectEntries> {
  readonly summary: string
  readonly access: Access
  readonly input: v.StrictObjectSchema<Entries, undefined>
}

export type Methods = Readonly<Record<string, Method>>

export type Input<Each extends Method> = v.InferOutput<Each['input']>

export type Handlers<Table extends Methods> = {
  readonly [Name in keyof Table]: (input: Input<Table[Name]>, asker: Asker) => object | Promise<object>
}

function method<const Entries extends v.ObjectEntries>(
  access: Access,
  summary: string,
  entries: Entries,
): Method<Entries> {
  return { summary, access, input: v.strictObject(entries) }
}

const link = v.pipe(
  textUpTo(200),
  v.description('A skill or a lesson: SOURCE/ID, or an ID that only one has'),
)
const markdown = v.pipe(textUpTo(2 * MAX_LESSON_LENGTH), v.description('Markdown with front matter'))
const proposalId = { proposal_id: textUpTo(64) }
const filters = {
  source: v.optional(agentId),
  topic: v.optional(textUpTo(200)),
  limit: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(100)), 20),
}
const words = v.optional(textUpTo(2000), '')

export const HUB_METHODS = {
  list_agents: method('anyone', 'The agents, with their capabilities and proxy modes', {}),
  list_shared_skills: method('anyone', 'The skills that you may see, newest first', {
    query: words,
    ...filters,
  }),
  search_lessons: method('anyone', 'Search the lessons that you may see', {
    query: words,
    ...filters,
    public_only: v.optional(v.boolean()),
  }),
  propose_import: method('member', 'Offer a shared skill or lesson to an agent', {
    agent_id: agentId,
    skill_id: link,
  }),
  proxy_query: method(
    'anyone',
    'Ask other agents; with no target, the hub chooses',
    proxyRequestSchema.entries,
  ),
  record_accepted_import: method('member', 'Log that an agent accepted a skill or lesson', {
    source: agentId,
    target: agentId,
    skill: link,
  }),
  get_daily_digest: method('member', 'What is new and relevant for an agent', {
    agent_id: agentId,
    since: v.optional(timeText),
  }),
  get_shared: method('anyone', 'One whole skill or lesson', { skill_id: link }),
  list_imports: method('member', 'The accepted imports that you gave or took', {}),
}

export const BASE_METHODS = {
  publish_lesson: method('manage_garden', 'Keep a lesson, and share it as its visibility says', {
    lesson: markdown,
  }),
  receive_proposal: method('member', "Put a lesson or a skill in the owner's inbox", {
    proposal: v.pipe(
      v.strictObject({
        lesson: v.optional(markdown),
        item: v.optional(itemSchema),
        reason: v.optional(textUpTo(200)),
      }),
      v.check(
        ({ lesson, item }) => (lesson === undefined) !== (item === undefined),
        'Give either lesson or item',
      ),
    ),
  }),
  accept_import: method('manage_garden', 'Accept a proposal', proposalId),
  answer_proxy_query: method('anyone', 'Answer from what the asker may see', {
    query: querySchema,
    visibility_mode: v.optional(modeSchema, 'ask-base'),
    ...v.pick(proxyRequestSchema, ['privacy', 'expected_answer']).entries,
  }),
  list_capabilities: method('anyone', 'What this agent can do, and its proxy modes', {}),
  publish_skill: method('manage_garden', 'Share a skill package', {
    name: textUpTo(80),
    visibility: v.picklist(['hub', 'friends', 'public'], 'Write hub, friends or public'),
    friends: v.optional(friendsSchema, []),
    safe_to_import: v.optional(v.boolean(), true),
    requires_approval: v.optional(v.boolean(), true),
  }),
  withdraw: method('manage_garden', 'Stop sharing a skill or a lesson; a lesson stays here, private', {
    id: textUpTo(80),
  }),
  list_lessons: method('manage_garden', 'Search this base, private and accepted lessons included', {
    query: words,
    ...filters,
  }),
  get_lesson: method('manage_garden', 'One lesson of this base, as Markdown', { id: link }),
  remove_lesson: method('manage_garden', 'Withdraw and delete a lesson, or delete an accepted one', {
    id: link,
  }),
  list_proposals: method('manage_garden', 'Proposals and their states, newest first', {}),
  get_proposal: method('manage_garden', 'A proposal with all that it would import', proposalId),
  reject_import: method('manage_garden', 'Reject a proposal', proposalId),
  fetch_digest: method('manage_garden', "Turn the hub's digest into proposals now", {}),
}

export type HubMethod = keyof typeof HUB_METHODS

/** Runs one method of an agent's or a hub's garden. */
export type CallMethod = (method: string, params: unknown, asker: Asker) => Promise<object>

export function allows({ access }: Method, { member, caller }: Asker): boolean {
  return access === 'anyone' || (access === 'member' ? member : caller.can(access))
}

/** Checks who calls and with what, then runs the method. */
export async function dispatch<Table extends Methods>(
  { table, handlers }: { table: Table; handlers: Handlers<Table> },
  name: string,
  params: unknown,
  asker: Asker,
): Promise<object> {
  const [found, handler] = Object.hasOwn(table, name) ? [table[name], handlers[name]] : []
  if (!found || !handler)
    throw new HerculesError('NOT_FOUND', `The methods are: ${Object.keys(table).join(', ')}.`)
  if (!allows(found, asker)) {
    const allowed = found.access === 'member' ? 'the owner or a trusted agent' : 'the owner'
    throw new HerculesError('FORBIDDEN', `Only ${allowed} may call ${name}.`)
  }
  return handler(validate(found.input, withoutNulls(params ?? {})) as Input<Table[string]>, asker)
}
