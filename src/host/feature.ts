import type { FastifyInstance } from 'fastify'
import type { Agent, AgentOptions } from '../assistant/agent.ts'
import type { Approvals } from '../access/approvals.ts'
import type { Route } from '../server/route.ts'
import type { AuditLog } from '../access/audit-log.ts'
import type { Fleet } from '../modules/hub/fleet/fleet.ts'
import type { Hub } from '../modules/hub/hub.ts'
import type { Links } from '../modules/hub/links.ts'
import type { ModelService } from '../assistant/models/chain.ts'
import type { Facts } from '../modules/memory/facts.ts'
import type { Mesh } from '../modules/mesh/mesh.ts'
import type { Tool, ToolContext } from '../assistant/tools/tool.ts'
import type { ControlLoop } from '../control/control-loop.ts'
import type { Loaded, Profile } from './profile.ts'
import type { Records } from '../control/records.ts'
import type { Starter } from './starter.ts'

/** A part that an agent or a hub works without. Making one is cheap, and starts nothing. */
export interface Feature {
  /** Loaded with the HTTP server, after the outputs are safe. */
  routes?(): Promise<Route[]>
  /** Given the HTTP server before it listens. */
  serve?(app: FastifyInstance): void
  /** Tools that it lends to the planner for one request. */
  modelTools?(context: ToolContext): Tool[]
  /** Rules to run beside the profile's. They must fit that profile. */
  rules?(profile: Profile): Profile['rules']
  /** Called after the first attempt to listen and to join the mesh, and again for as long as it fails. */
  start?(): Promise<void> | void
  configure?(profile: Profile): Promise<void> | void
  stop?(): Promise<void> | void
}

/** What an agent's and a hub's features are both made from. The functions give what is current. */
export interface Host {
  readonly records: Records
  readonly starter: Starter
  readonly mesh: Mesh
  readonly approvals: Approvals
  readonly audit: AuditLog
  readonly folder: string | undefined
  /** Whether a text holds one of this machine's own keys, which nothing may publish. */
  readonly isOwnSecret: (text: string) => boolean
  readonly profile: () => Profile
  readonly model: () => ModelService | undefined
}

export interface AgentHost extends Host, Pick<AgentOptions, 'neighbours' | 'answered'> {
  readonly control: ControlLoop
  readonly facts: Facts
  /** Not yet there while features are being made. */
  readonly agent: () => Agent
  /** Makes the manifest anew, and tells the network. */
  readonly announce: () => void
  /** Asks the features for their rules again. */
  readonly applyRules: () => void
  /** The running profile with its drivers, for a trial on a simulated copy. */
  readonly loaded: () => Loaded
}

export interface HubHost extends Host {
  readonly hub: Hub
  readonly fleet: Fleet
  readonly links: Links
}
