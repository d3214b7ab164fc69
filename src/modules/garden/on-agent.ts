/** An agent loads its own part of the garden only when something first asks for it. */
import { Caller } from '../../access/caller.ts'
import { LOCAL_PERMISSIONS } from '../../access/permissions.ts'
import { maySeePrivate } from '../../assistant/models/privacy.ts'
import { once } from '../../base/once.ts'
import type { AgentHost, Host } from '../../host/module.ts'
import { packagesOnAgent } from '../skill-packages/api.ts'
import { syncOnAgent } from '../sync/api.ts'
import type { Adviser } from './agent/adviser.ts'
import type { Base } from './agent/base.ts'
import { holdingsOf } from './agent/holdings.ts'
import { HubVisits } from './agent/hub-visits.ts'
import { introductionOf } from './agent/introduction.ts'
import type { AnswerLive } from './agent/live-answer.ts'
import type { BaseParts } from './agent/parts.ts'
import { gardenTools } from './agent/tools.ts'
import { gardenSection } from './config.ts'
import type { Proxying } from './folder-part.ts'
import { THE_OWNER } from './protocol/asker.ts'
import type { Item } from './protocol/item.ts'
import { ANSWER, PROPOSE, WITHDRAWN } from './protocol/link.ts'
import { BASE_METHODS, type CallMethod, HUB_METHODS } from './protocol/methods.ts'
import { gardenRoutes } from './routes.ts'

export interface AgentGarden extends Proxying {
  readonly call: CallMethod
  /** Keeps a lesson that the agent drafted, and resolves to its Markdown. */
  readonly publishLesson: (lesson: Item) => Promise<string>
}

export async function open(host: AgentHost): Promise<AgentGarden> {
  const { link, publications, reportActivity } = await host.need(syncOnAgent)
  const packages = await host.need(packagesOnAgent)
  const { records, approvals, access } = host
  const parts: BaseParts = {
    ...records,
    agentId: access.credentials.id,
    approvals,
    audit: host.audit,
    isOwnSecret: host.isOwnSecret,
    link,
    publications,
    packages,
    config: () => host.config(gardenSection),
    introduction: () => introductionOf(host.agent.manifest('http://agent'), host.config(gardenSection)),
  }
  const base = once(
    async (): Promise<Base> => new (await import('./agent/base.ts')).Base(parts, liveAnswers(host)),
  )
  const adviser = once(async (): Promise<Adviser> => {
    const { Adviser } = await import('./agent/adviser.ts')
    return new Adviser(await base(), records.clock, () => firstModelSeesPrivate(host))
  })
  const call: CallMethod = async (...request) => (await base()).call(...request)
  const visits = new HubVisits(parts, {
    takeDigest: async () => (await base()).takeDigest(),
    reviewProposals: async () => (await base()).proposals.review(),
  })

  approvals.handle('import', async (id, decision) => {
    await (await base()).proposals.decide(String(id), decision)
  })
  reportActivity(async () => {
    const { ProposalTable } = await import('./agent/proposal-table.ts')
    return { proposals: new ProposalTable(parts).fromHub() }
  })
  link.opened.subscribe(() => visits.visit())
  link.handle(WITHDRAWN, () => visits.review().then(() => ({})))
  link.handle(ANSWER, async (params, hub) =>
    (await base()).answerProxied(params, hub, id => access.rules.caller(id)),
  )
  link.handle(PROPOSE, (params, { id, caller }) =>
    call('receive_proposal', params, {
      caller: new Caller(`hub:${id}`, caller.without(...LOCAL_PERMISSIONS).permissions),
      member: true,
    }),
  )

  return {
    routes: [
      ...gardenRoutes('base', BASE_METHODS, call),
      ...gardenRoutes(
        'hub',
        HUB_METHODS,
        async (method, params, { traceId }) =>
          (await base()).askHub(method, Object(params ?? {}) as object, { traceId }),
        'manage_garden',
      ),
    ],
    modelTools: context =>
      gardenTools({ ...holdingsOf(parts), adviser, hasHub: link.hubId !== undefined }, context),
    call,
    async publishLesson(lesson) {
      const markdown = (await import('./protocol/lesson.ts')).writeLesson(lesson)
      await (await base()).publisher.publishLesson(markdown)
      return markdown
    },
    advice: async context => (holdingsOf(parts).hasLessons ? (await adviser()).adviceOn(context) : undefined),
    ask: async request => (await base()).proxy(request, THE_OWNER),
    // The visit waits until the agent has made its new manifest.
    configure: () => queueMicrotask(() => visits.visit()),
    stop: () => visits.stop(),
  }
}

function liveAnswers(host: AgentHost): AnswerLive {
  return async question => {
    const [{ answerLive }, { plan }] = await Promise.all([
      import('./agent/live-answer.ts'),
      import('../../assistant/planner/planner.ts'),
    ])
    const { agent } = host
    return answerLive(
      {
        id: agent.id,
        skillContext: context => agent.skillContext(context),
        clock: host.records.clock,
        builtInSkill: text => agent.builtInSkill(text),
        modelFor: host.modelFor,
        plan: (model, task, skill) => plan(model, { ...task, earlier: [], elsewhere: [] }, skill),
      },
      question,
    )
  }
}

/** Only a guess at who will answer. What is private is marked so, and each provider is checked again. */
function firstModelSeesPrivate({ profile, model }: Host): boolean {
  const [first] = profile().llm ?? []
  return first ? maySeePrivate(first) : (model()?.names[0]?.startsWith('ollama') ?? false)
}
