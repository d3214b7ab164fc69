/** The contract between the host and a module. docs/architecture.md follows one module through it. */
import type { Server } from 'node:http'
import type { FastifyInstance } from 'fastify'
import type { Access } from '../access/access.ts'
import type { Approvals } from '../access/approvals.ts'
import type { AuditLog } from '../access/audit-log.ts'
import type { Caller } from '../access/caller.ts'
import type { Card } from '../access/identity/card.ts'
import type { Agent, AgentOptions } from '../assistant/agent.ts'
import type { Delegate } from '../assistant/delegate.ts'
import type { ReplyChannel } from '../assistant/later-replies.ts'
import type { ModelService } from '../assistant/models/chain.ts'
import type { Model } from '../assistant/models/model.ts'
import type { Advise } from '../assistant/responder.ts'
import type { InstalledSkills } from '../assistant/skills/installed.ts'
import type { Tool, ToolContext } from '../assistant/tools/tool.ts'
import type { Declaration, OpenToolset } from '../assistant/toolsets/toolset.ts'
import type { Clock } from '../base/clock.ts'
import type { Check } from '../base/finding.ts'
import type { BaseProfile } from '../base/profile/profile.ts'
import type { NamedSection } from '../base/profile/section.ts'
import type { Address } from '../base/protocol/address.ts'
import type { Manifest, Presence } from '../base/protocol/manifest.ts'
import type { Starter } from '../base/starter.ts'
import type { Schema } from '../base/store/schema.ts'
import type { Subscribable } from '../base/topic.ts'
import type { Command } from '../cli/command.ts'
import type { Action } from '../control/action.ts'
import type { ControlLoop } from '../control/control-loop.ts'
import type { EntityKind } from '../control/entities/entity.ts'
import type { Installation } from '../control/entities/installation.ts'
import type { StepKind } from '../control/steps/kind.ts'
import type { Records } from '../control/records.ts'
import type { Route } from '../server/route.ts'
import type { KernelProfile, Profile } from './sections.ts'

/** What a module declares. It is always loaded, so it imports working code only inside `open` and `load`. */
export interface Module {
  readonly section?: NamedSection<unknown>
  /** The names and sentences of the module's tools, as `declareTools` gives them. */
  readonly tools?: Declaration
  /** Kinds of step for rules and skill packages. A profile is checked against them before anything opens. */
  readonly steps?: readonly StepKind[]
  readonly commands?: Readonly<Record<string, Command>>
  /** Tells the `check` command where else alerts go under this profile. */
  alertDestination?(profile: BaseProfile): string | undefined
  /** Gives the module's checks to the `doctor` command, by their names. */
  checks?(context: CheckContext): Promise<Record<string, Check>>
  /** What runs on an agent, and what on a hub. */
  readonly agent?: readonly Part<AgentHost>[]
  readonly hub?: readonly Part<Host>[]
}

export interface CheckContext {
  readonly profile: BaseProfile
  readonly folder: string
  /** This is the same as the agent's `--host`. */
  readonly host: string
  readonly clock: Clock
}

/** A piece of a module that is opened, started, reconfigured and stopped as one. */
export interface Part<Given extends Host = Host, Opened extends Running = Running> {
  /** While the part fails, the alert `part:NAME` says why. */
  readonly name: string
  /** Simulations and skill tests leave out a part that reaches outside the process. */
  readonly reachesOutside: boolean
  /** An early part takes part in control, so it opens before the first rule runs. Others open after. */
  readonly early?: true
  /** The part's tables exist whether or not it runs. */
  readonly schemas?: readonly Schema[]
  /**
   * While this gives `undefined`, the part is not loaded. When the value changes, the part is opened anew.
   * A part that must wait until others can reach this machine makes its settings depend on `address`.
   */
  settings?(profile: BaseProfile, address: Address | undefined): unknown
  /** Builds the part and subscribes it. Nothing may be sent before `start`. */
  open(host: Given): Promise<Opened>
}

/** What an open part adds to its agent or hub, and what it wants to be told. */
export interface Running {
  /** A server takes no new routes, so opening or stopping such a part later makes it anew and ends its connections. */
  readonly routes?: readonly Route[]
  /** Kinds of device, which the dashboard, MQTT, metrics, MCP and the manifest then show. */
  readonly entityKinds?: readonly EntityKind[]
  /** Gives the tools that the part's module declared. They are made anew for each profile. */
  toolset?(): OpenToolset
  /** Gives extra tools to the planner for one request. */
  modelTools?(context: ToolContext): Tool[]
  /** Skills that get the sentences which no built-in one understood. */
  readonly installed?: InstalledSkills
  readonly advice?: Advise
  /** Rules to run beside the profile's. They must fit that profile. */
  rules?(profile: Profile): Profile['rules']
  readonly delegate?: Delegate
  readonly replyChannel?: ReplyChannel
  /** Gives what the part adds to the manifest. */
  describe?(manifest: Manifest): Partial<Manifest>
  /** This is called when the manifest may have changed. */
  announce?(): void
  /** This is called when someone pings over TLS and says that they listen at this address. */
  pinged?(card: Card, address: Address): void
  /** Gives the host names, other than local ones, by which browsers may reach this machine. */
  hostNames?(): readonly string[]
  /** This is called with each HTTP server before it listens. */
  serve?(server: FastifyInstance): void
  /** This is called after the first attempt to listen, and again for as long as it throws. */
  start?(): Promise<void> | void
  /** This is called when a listener opens after the part started, as after a retry or a new server. */
  listening?(): Promise<void> | void
  /** This is called when a new profile is in force. */
  configure?(profile: Profile): Promise<void> | void
  /** `removed` means that the profile no longer has the part, so it should clear up after itself. */
  stop?(why: { readonly removed: boolean }): Promise<void> | void
}

export interface Loaded extends KernelProfile {
  /** The modules whose sections were read. */
  readonly modules: readonly Module[]
}

/** What every part is given. The functions give what is current. */
export interface Host {
  readonly records: Records
  readonly starter: Starter
  readonly access: Access
  /** What the network is told about this agent or hub. */
  readonly presence: () => Presence
  readonly approvals: Approvals
  readonly audit: AuditLog
  readonly folder: string | undefined
  /** Whether a text holds one of this machine's own keys, which nothing may publish. */
  readonly isOwnSecret: (text: string) => boolean
  readonly profile: () => Profile
  readonly config: <Config>(section: NamedSection<Config>) => Config
  readonly model: () => ModelService | undefined
  /** Gives the model, with its tokens counted against this caller. */
  readonly modelFor: (caller: Caller) => Model | undefined
  /** Where others reach this machine. It is undefined until the port is open and the identity can be used. */
  readonly address: () => Address | undefined
  /** The plain HTTP server, while it listens. */
  readonly listener: () => { readonly http: Server; readonly address: Address } | undefined
  /** Gives another part, opening it if need be. It throws if the profile or a simulation leaves it out. */
  readonly need: <Opened extends Running>(part: Part<never, Opened>) => Promise<Opened>
}

export interface AgentHost extends Host, Pick<AgentOptions, 'answered'> {
  readonly control: ControlLoop
  /** Takes a text out of every record that may quote it. It must be called inside a change of the store. */
  readonly eraseQuotes: (text: string) => void
  readonly agent: Agent
  readonly installation: () => Installation
  /** Gives every action since the start. A part that opens late is first told of those that it missed. */
  readonly actions: Subscribable<Action>
  /** Makes the manifest anew, and tells the network. */
  readonly announce: () => void
  /** Asks the parts for their rules again. */
  readonly applyRules: () => void
  /** The running profile with its drivers, for a trial on a simulated copy. */
  readonly loaded: () => Loaded
}

/** These infer what a part opens, so that `need` can give it with its type. */
export const agentPart = <Opened extends Running>(part: Part<AgentHost, Opened>): Part<AgentHost, Opened> =>
  part
export const hubPart = <Opened extends Running>(part: Part<Host, Opened>): Part<Host, Opened> => part
