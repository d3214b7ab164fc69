/** An agent loads its own part of the garden only when something first asks for it. */
import { maySeePrivate } from '../../assistant/models/privacy.ts'
import { once } from '../../base/once.ts'
import type { AgentHost, Host } from '../../host/module.ts'
import { packagesOnAgent } from '../skill-packages/api.ts'
import { syncOnAgent } from '../sync/api.ts'
import type { AgentGarden } from './agent/garden.ts'
import { HubCheckIns, introductionOf } from './agent/check-ins.ts'
import type { AgentGardenParts } from './agent/parts.ts'
import { gardenTools, hasLessons } from './agent/tools.ts'
import { gardenSection } from './config.ts'
import type { Proxying } from './request-folder.ts'
import { type Asker, askerOf, THE_OWNER } from './protocol/asker.ts'
import type { Item } from './protocol/item.ts'
import { ANSWER, PROPOSE, WITHDRAWN } from './protocol/link.ts'
import { BASE_METHODS, type CallMethod, HUB_METHODS, type HubMethod } from './protocol/methods.ts'
import { gardenRoutes } from './routes.ts'

export interface GardenOnAgent extends Proxying {
  readonly call: CallMethod
  /** Keeps a lesson that the agent drafted, and resolves to its Markdown. */
  readonly publishLesson: (lesson: Item) => Promise<string>
}

export async function open(host: AgentHost): Promise<GardenOnAgent> {
  const { link, publications, reportActivity } = await host.need(syncOnAgent)
  const { packages } = await host.need(packagesOnAgent)
  const { records, approvals, access } = host
  const parts: AgentGardenParts = {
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
    callerOf: id => access.rules.caller(id),
    answerLive: async question => (await import('./agent/live-answer.ts')).answerLive(host, question),
    modelSeesPrivate: () => firstModelSeesPrivate(host),
  }
  const garden = once(
    async (): Promise<AgentGarden> => new (await import('./agent/garden.ts')).AgentGarden(parts),
  )
  const call: CallMethod = async (...request) => (await garden()).call(...request)
  const passToHub = async (method: HubMethod, params: unknown, { traceId }: Asker): Promise<object> => {
    const { askHub } = await import('./agent/hub-client.ts')
    return askHub(parts, method, Object(params ?? {}) as object, { traceId })
  }
  const checkIns = new HubCheckIns(parts, garden)

  approvals.handle('import', async (id, decision) => {
    await (await garden()).proposals.decide(String(id), decision)
  })
  reportActivity(async () => {
    const { ProposalTable } = await import('./agent/proposal-table.ts')
    return { proposals: new ProposalTable(parts).fromHub() }
  })
  link.opened.subscribe(() => checkIns.checkIn())
  link.handle(WITHDRAWN, () => checkIns.review().then(() => ({})))
  link.handle(ANSWER, async (params, hub) => (await garden()).answerProxied(params, hub))
  link.handle(PROPOSE, (params, { caller }) => call('receive_proposal', params, askerOf(caller)))

  return {
    routes: [
      ...gardenRoutes('base', BASE_METHODS, call),
      ...gardenRoutes('hub', HUB_METHODS, passToHub, 'manage_garden'),
    ],
    modelTools: context => gardenTools(parts, garden, context),
    call,
    async publishLesson(lesson) {
      const markdown = (await import('./protocol/lesson.ts')).writeLesson(lesson)
      await (await garden()).publisher.publishLesson(markdown)
      return markdown
    },
    advice: async context => (hasLessons(parts) ? (await garden()).adviser.adviceOn(context) : undefined),
    ask: async request => (await garden()).proxy(request, THE_OWNER),
    // The check-in waits until the agent has made its new manifest.
    configure: () => queueMicrotask(() => checkIns.checkIn()),
    stop: () => checkIns.stop(),
  }
}

/** This only guesses which model will answer. Private text is marked, and checked again for each one. */
function firstModelSeesPrivate({ profile, model }: Host): boolean {
  const [first] = profile().llm ?? []
  return first ? maySeePrivate(first) : (model()?.names[0]?.startsWith('ollama') ?? false)
}
