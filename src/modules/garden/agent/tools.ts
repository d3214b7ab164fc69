/** The planner's tools. Only their descriptions are here: the garden itself loads when one is called. */
import * as v from 'valibot'
import { PROXY_MODES } from '../protocol/link.ts'
import { MAX_MESSAGE_LENGTH } from '../../../base/protocol/limits.ts'
import { defineTool, type Tool, type ToolContext } from '../../../assistant/tools/tool.ts'
import { texts } from '../texts.ts'
import type { AgentGarden } from './garden.ts'
import type { AgentGardenParts } from './parts.ts'

/** Short enough for the owner to read all of it in the approval. */
const MAX_DRAFT_LENGTH = 3000

const text = (most: number): v.GenericSchema<string> => v.pipe(v.string(), v.minLength(1), v.maxLength(most))

const NO_PROPOSAL = v.pipe(
  v.string(),
  v.check(() => false, 'No proposal is waiting'),
)

export function hasLessons({ store }: AgentGardenParts): boolean {
  return store.get("SELECT 1 FROM garden_items WHERE kind = 'lesson' LIMIT 1") !== undefined
}

function pendingIds({ store, timeline }: AgentGardenParts): string[] {
  const sql = "SELECT id FROM garden_proposals WHERE state = 'pending' AND expiresSteady > ?"
  return store.all<{ id: string }>(sql, timeline.steady()).map(({ id }) => id)
}

/** Every tool costs tokens in every request, so one with nothing to work on is not offered. */
export function gardenTools(
  parts: AgentGardenParts,
  garden: () => Promise<AgentGarden>,
  { caller, request }: ToolContext,
): Tool[] {
  const [hasHub, pendingProposals] = [parts.link.hubId !== undefined, pendingIds(parts)]
  const searchLessons = defineTool({
    name: 'search_lessons',
    description: 'Searches lessons, which are advice from this agent and others, by a few words.',
    triggers: [],
    hints: { openWorld: true },
    input: v.strictObject({
      query: text(MAX_MESSAGE_LENGTH),
      source: v.optional(text(64)),
      topic: v.optional(text(200)),
    }),
    run: async (search, context) => (await garden()).adviser.search(search, context),
  })
  const proxyQuery = defineTool({
    name: 'proxy_query',
    description:
      'Asks other agents for their experience through the hub, which picks one if there is no target. ask-base quotes its lessons, ask-agent asks the agent itself, and consilium compares several.',
    triggers: [],
    sendsAway: true,
    input: v.strictObject({
      query: text(MAX_MESSAGE_LENGTH),
      target: v.optional(text(64)),
      mode: v.optional(v.picklist(PROXY_MODES), 'ask-base'),
    }),
    run: async (request, context) => (await garden()).adviser.proxy(request, context),
  })
  const publishLesson = defineTool({
    name: 'publish_lesson',
    description: 'Asks the owner to keep or share a lesson. Use it only when told to.',
    triggers: [],
    sendsAway: true,
    input: v.strictObject({
      lesson: v.pipe(
        text(MAX_DRAFT_LENGTH),
        v.description(
          'Markdown after front matter with topic, visibility (private, hub or public) and safe_to_import',
        ),
      ),
    }),
    write: {
      summary: ({ lesson }) => texts.publish({ lesson: JSON.stringify(lesson) }),
      byModel: () => 'confirm',
    },
    run: async ({ lesson }) => (await garden()).publisher.publishLesson(lesson),
  })
  const acceptImport = defineTool({
    name: 'accept_import',
    description: 'Asks the owner to accept a proposed lesson or skill.',
    triggers: [],
    input: v.strictObject({
      proposal_id: pendingProposals.length > 0 ? v.picklist(pendingProposals) : NO_PROPOSAL,
    }),
    write: {
      summary: ({ proposal_id }) => texts.accept({ id: proposal_id }),
      byModel: () => 'confirm',
    },
    run: async ({ proposal_id }) => (await garden()).proposals.decide(proposal_id, 'approve'),
  })
  // A model outside this agent keeps its list of tools, and a proposal can arrive at any time.
  const mayAccept = pendingProposals.length > 0 || request.origin?.byModel
  return [
    ...(hasHub || hasLessons(parts) ? [searchLessons] : []),
    ...(hasHub ? [proxyQuery] : []),
    ...(caller.can('manage_garden') ? [publishLesson] : []),
    ...(caller.can('manage_garden') && mayAccept ? [acceptImport] : []),
  ]
}
