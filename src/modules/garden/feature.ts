/** Wires the garden. An agent loads its base only when something first asks for it. */
import { resolve } from 'node:path'
import { placesOf } from '../../assistant/manifest.ts'
import { meteredModel } from '../../assistant/models/metered-model.ts'
import type { Advice, Adviser } from './agent/adviser.ts'
import type { Base } from './agent/base.ts'
import { holdingsOf } from './agent/holdings.ts'
import { HubVisits } from './agent/hub-visits.ts'
import { introductionOf } from './agent/introduction.ts'
import type { AnswerLive } from './agent/live-answer.ts'
import type { BaseParts } from './agent/parts.ts'
import type { FolderOptions, RequestFolder } from './request-folder.ts'
import { baseSchema, shelfSchema } from './schema.ts'
import { gardenTools } from './agent/tools.ts'
import type { Garden } from './hub/garden.ts'
import { hubGardenSchema } from './hub/schema.ts'
import type { Model } from '../../assistant/models/model.ts'
import { maySeePrivate } from '../../assistant/models/privacy.ts'
import { type Caller, OWNER } from '../../access/caller.ts'
import type { Asker } from './protocol/asker.ts'
import { ANSWER, PROPOSE, WITHDRAWN } from './protocol/link.ts'
import type { Schema } from '../../base/store/schema.ts'
import type { ToolContext } from '../../assistant/tools/tool.ts'
import type { AgentHost, Feature, Host } from '../../host/feature.ts'
import type { SkillPackages } from '../skill-packages/feature.ts'
import type { AgentSync, HubSync } from '../sync/feature.ts'

export const agentGardenSchemas: readonly Schema[] = [shelfSchema, baseSchema]
export const hubGardenSchemas: readonly Schema[] = [shelfSchema, hubGardenSchema]

export interface AgentGarden extends Feature {
  readonly base: () => Promise<Base>
  /** The lessons that bear on a sentence which no skill understood. */
  advice(context: ToolContext): Promise<Advice | undefined>
}

export interface HubGarden extends Feature {
  readonly garden: () => Promise<Garden>
}

const THE_OWNER: Asker = { caller: OWNER, owner: true, member: true }

export function agentGarden(
  host: AgentHost,
  { link, publications }: AgentSync,
  packages: SkillPackages,
): AgentGarden {
  const { records, approvals, mesh } = host
  const parts: BaseParts = {
    ...records,
    agentId: mesh.credentials.id,
    approvals,
    audit: host.audit,
    isOwnSecret: host.isOwnSecret,
    link,
    publications,
    packages,
    config: () => host.profile().garden,
    introduction: () => introductionOf(host.agent().manifest('http://agent'), host.profile().garden),
  }
  const base = once(
    async (): Promise<Base> => new (await import('./agent/base.ts')).Base(parts, liveAnswers(host)),
  )
  const adviser = once(async (): Promise<Adviser> => {
    const { Adviser } = await import('./agent/adviser.ts')
    return new Adviser(await base(), records.clock, () => firstModelSeesPrivate(host))
  })
  const visits = new HubVisits(parts, {
    takeDigest: async () => (await base()).takeDigest(),
    reviewProposals: async () => (await base()).proposals.review(),
  })
  const folder = requestFolder(host, async request => (await base()).proxy(request, THE_OWNER))

  approvals.handle('import', async (id, decision) => {
    await (await base()).proposals.decide(String(id), decision)
  })
  link.opened.subscribe(() => visits.visit())
  link.handle(WITHDRAWN, () => visits.review().then(() => ({})))
  link.handle(ANSWER, async (params, hub) =>
    (await base()).answerProxied(params, hub, id => mesh.access.caller(id)),
  )
  link.handle(PROPOSE, async (params, { id, caller }) =>
    (await base()).call('receive_proposal', params, {
      caller: { ...caller, id: `hub:${id}` },
      owner: false,
      member: true,
    }),
  )

  return {
    async routes() {
      const [{ gardenRoutes }, { BASE_METHODS, HUB_METHODS }] = await loadRoutes()
      return [
        ...gardenRoutes('base', BASE_METHODS, async (...call) => (await base()).call(...call)),
        ...gardenRoutes(
          'hub',
          HUB_METHODS,
          async (method, params, { traceId }) =>
            (await base()).askHub(method, Object(params ?? {}) as object, { traceId }),
          {
            ownerOnly: true,
          },
        ),
      ]
    },
    modelTools: context =>
      gardenTools({ ...holdingsOf(parts), adviser, hasHub: link.hubId !== undefined }, context),
    base,
    advice: async context => (holdingsOf(parts).hasLessons ? (await adviser()).adviceOn(context) : undefined),
    start: folder.follow,
    configure() {
      // Once the agent has made its new manifest.
      queueMicrotask(() => visits.visit())
      return folder.follow()
    },
    stop() {
      visits.stop()
      folder.stop()
    },
  }
}

export function hubGarden(host: Host, { links, publications }: HubSync): HubGarden {
  const { records, mesh } = host
  const garden = once(async (): Promise<Garden> => {
    const { Garden } = await import('./hub/garden.ts')
    const made = new Garden({
      ...records,
      links,
      hubId: mesh.credentials.id,
      modelFor: caller => modelFor(host, caller),
    })
    made.listen(publications, records.log)
    return made
  })
  const folder = requestFolder(host, async request => (await garden()).proxy.query(request, THE_OWNER))
  return {
    // Routes are made before the listener opens, so the garden is there for the first agent that links.
    async routes() {
      const [made, [{ gardenRoutes }, { HUB_METHODS }]] = await Promise.all([garden(), loadRoutes()])
      return gardenRoutes('hub', HUB_METHODS, (...call) => made.call(...call))
    },
    garden,
    start: folder.follow,
    stop: folder.stop,
  }
}

const loadRoutes = () => Promise.all([import('./routes.ts'), import('./protocol/methods.ts')])

function liveAnswers(host: AgentHost): AnswerLive {
  return async question => {
    const [{ answerLive }, { plan }] = await Promise.all([
      import('./agent/live-answer.ts'),
      import('../../assistant/planner/planner.ts'),
    ])
    const { id, toolbox } = host.agent()
    return answerLive(
      {
        toolbox,
        places: placesOf(id, host.profile()),
        modelFor: caller => modelFor(host, caller),
        plan: (model, task, skill) => plan(model, { ...task, earlier: [], elsewhere: [] }, skill),
      },
      question,
    )
  }
}

/** Watches the folder that the profile names, if it names one. */
function requestFolder(
  host: Host,
  ask: FolderOptions['ask'],
): { follow: () => Promise<void>; stop: () => void } {
  let watched: { folder: string; watcher?: RequestFolder } | undefined
  const stop = (): void => {
    watched?.watcher?.stop()
    watched = undefined
  }
  const follow = async (): Promise<void> => {
    const named = host.profile().garden.folder
    const folder = named && host.folder && resolve(host.folder, named)
    if (folder === watched?.folder) return
    stop()
    if (!folder) return
    const mine: typeof watched = (watched = { folder })
    const { RequestFolder } = await import('./request-folder.ts')
    if (watched !== mine) return
    mine.watcher = new RequestFolder({ ...host.records, folder, source: host.mesh.credentials.id, ask })
    await mine.watcher.start().catch((error: unknown) => {
      if (watched === mine) stop()
      throw error
    })
  }
  return { follow, stop }
}

function modelFor({ model, mesh }: Host, caller: Caller): Model | undefined {
  const current = model()
  return current && meteredModel(current, mesh.meter, caller)
}

/** Only a guess at who will answer. What is private is marked so, and each provider is checked again. */
function firstModelSeesPrivate({ profile, model }: Host): boolean {
  const [first] = profile().llm ?? []
  return first ? maySeePrivate(first) : (model()?.names[0]?.startsWith('ollama') ?? false)
}

function once<Made>(make: () => Promise<Made>): () => Promise<Made> {
  let made: Promise<Made> | undefined
  return () => (made ??= make())
}
