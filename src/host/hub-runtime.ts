import type { FastifyInstance } from 'fastify'
import { Approvals, approvalsSchema } from '../access/approvals.ts'
import { alertsSchema } from '../control/alerts/alert-table.ts'
import { meshRoutes } from '../modules/mesh/routes.ts'
import { registryRoutes } from '../modules/hub/registry-routes.ts'
import { createServer } from '../server/server.ts'
import { upkeepRoutes } from '../server/routes/upkeep.ts'
import { acceptLinks } from '../modules/hub/accept-links.ts'
import { AuditLog, auditSchema } from '../access/audit-log.ts'
import { Hub } from '../modules/hub/hub.ts'
import { Registry, registrySchema } from '../modules/hub/registry.ts'
import { llmSchema } from '../assistant/models/budget.ts'
import { Mesh } from '../modules/mesh/mesh.ts'
import { meshSchema } from '../access/schema.ts'
import { outboxSchema } from '../base/outbox/outbox.ts'
import type { Environment } from '../base/profile/environment.ts'
import type { Clock } from '../base/clock.ts'
import type { Log } from '../base/log.ts'
import type { Sync } from '../base/store/connection.ts'
import { allowancesSchema } from '../base/store/allowance.ts'
import type { Schema } from '../base/store/schema.ts'
import { timelineSchema } from '../base/store/timeline.ts'
import type { Feature, Host } from './feature.ts'
import { FeatureSet } from './feature-set.ts'
import { dashboardSchemas, hubDashboard } from '../modules/dashboard/feature.ts'
import { hubGarden, hubGardenSchemas } from '../modules/garden/feature.ts'
import { type HubFleet, hubSync, hubSyncSchemas } from '../modules/hub/feature.ts'
import { hubMcp } from '../modules/mcp/feature.ts'
import { hubMonitoring } from '../modules/metrics/feature.ts'
import { hubTelegram, telegramSchemas } from '../modules/telegram/feature.ts'
import { ModelPart } from '../assistant/models/configured-model.ts'
import type { Profile } from './profile.ts'
import { openRecords, type Records } from '../control/records.ts'
import { ownSecretsIn, rotateMeshKey, type Secrets } from '../access/secrets.ts'
import { Starter } from './starter.ts'

/** Every table of a hub's database. */
export const hubSchemas: readonly Schema[] = [
  timelineSchema,
  alertsSchema,
  outboxSchema,
  approvalsSchema,
  auditSchema,
  meshSchema,
  registrySchema,
  llmSchema,
  ...hubSyncSchemas,
  ...hubGardenSchemas,
  ...dashboardSchemas,
  ...telegramSchemas,
  allowancesSchema,
]

export interface HubOptions {
  readonly profile: Profile
  readonly secrets: Secrets
  readonly folder: string
  readonly clock: Clock
  readonly log: Log
  readonly env: Environment
  readonly sync?: Sync | undefined
}

/** A whole hub but for its listener. */
export class HubRuntime {
  readonly hub: Hub
  readonly mesh: Mesh
  readonly records: Records
  readonly sync: HubFleet
  readonly starter: Starter
  readonly featureSet: FeatureSet
  readonly #options: HubOptions
  readonly #host: Host
  readonly #model: ModelPart

  static async start(options: HubOptions): Promise<HubRuntime> {
    const { agent, alerts: config } = options.profile
    const sender = { ...agent, id: agent.id ?? `hub-${options.secrets.identity.suffix}`, simulated: false }
    const records = await openRecords({ ...options, schemas: hubSchemas }, alerts =>
      alerts.configure(config, sender),
    )
    const runtime = new HubRuntime(sender.id, options, records)
    records.timeline.start()
    return runtime
  }

  private constructor(id: string, options: HubOptions, records: Records) {
    const { profile, secrets, folder, env } = options
    const { identity, ownerKey, meshKey } = secrets
    const [approvals, audit] = [new Approvals(records), new AuditLog(records)]
    const mesh = new Mesh({
      ...records,
      id,
      role: 'hub',
      privateKey: identity.privateKey,
      ownerKey,
      meshKey,
      settings: profile,
      approvals,
    })
    this.records = records
    this.mesh = mesh
    this.hub = new Hub(mesh, profile.agent)
    this.#options = options
    this.starter = new Starter(records)
    this.#model = new ModelPart(records, env, this.starter)
    this.#model.configure(profile)
    const isOwnSecret = ownSecretsIn(options)
    this.#host = {
      records,
      starter: this.starter,
      mesh,
      approvals,
      audit,
      folder,
      isOwnSecret,
      profile: () => profile,
      model: () => this.#model.current,
    }
    this.sync = hubSync(this.#host)
    const host = { ...this.#host, hub: this.hub, fleet: this.sync.fleet, links: this.sync.links }
    const garden = hubGarden(host, this.sync)
    const features = {
      garden,
      dashboard: hubDashboard(host, garden),
      telegram: hubTelegram(host),
      mcp: hubMcp(host, garden),
      metrics: hubMonitoring(host),
      sync: this.sync,
    }
    this.featureSet = new FeatureSet(features, this.starter, records.log)
  }

  get features(): readonly Feature[] {
    return this.featureSet.all
  }

  async createServer(): Promise<FastifyInstance> {
    const { hub, mesh, records } = this
    const { profile, folder, env } = this.#options
    const app = createServer({
      title: 'Hercules Edge hub',
      routes: [
        ...meshRoutes({
          ...this.#host,
          node: hub,
          rotateMeshKey: key => rotateMeshKey(mesh, folder, env, key),
        }),
        ...upkeepRoutes({
          agentId: hub.id,
          simulated: false,
          store: records.store,
          partlyRunning: () => this.starter.partlyRunning,
        }),
        ...registryRoutes(new Registry({ ...records, trust: mesh.trust })),
        ...(await this.featureSet.routes()),
      ],
      authenticator: mesh.authenticator,
      audit: this.#host.audit,
      log: records.log,
      hosts: () => profile.dashboard.hosts,
    })
    for (const feature of this.features) feature.serve?.(app)
    acceptLinks(app.server, hub.id, this.sync.links)
    return app
  }

  async stop(): Promise<void> {
    const { store, timeline, outbox, notices } = this.records
    await this.starter.stop()
    this.#model.close()
    await this.featureSet.stop()
    notices.stop()
    outbox.stop()
    timeline.stop()
    await Promise.all([this.mesh.leave(), store.close()])
  }
}
