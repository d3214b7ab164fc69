/** What the dashboard's routes answer. Only types, so the browser's code can import it. Times are ISO 8601 in UTC. */
import type { RunTotals } from '../../base/protocol/devices.ts'
import type { Limits } from '../../base/protocol/excursion.ts'
import type { ControlAbout, Names } from '../../control/entities/about.ts'
import type { ChannelAbout } from '../../control/entities/sensor.ts'
import type { OutputAbout } from '../../control/entities/switch/about.ts'
import type { Listed } from '../garden/protocol/item.ts'
import type { Trace } from '../../base/protocol/trace.ts'

export type { ChannelAbout, OutputAbout }

/** `POST /api/sessions` with `{ key }`. */
export interface SessionView {
  readonly token: string
  readonly expiresAt: string
}

/** A page of a long list. */
export interface Page {
  /** The URL of the page that follows, if there is one. */
  readonly next: string | null
}

interface NodeAbout {
  readonly id: string
  readonly name: string
  readonly version: string
  readonly simulated: boolean
  readonly timezone: string
  /** By the server's clock, against which all its other times are to be measured. */
  readonly now: string
  readonly clockSynced: boolean
}

export interface AgentAbout extends NodeAbout {
  readonly role: 'agent'
  readonly hasModel: boolean
  readonly builtInSkills: readonly { readonly name: string; readonly triggers: readonly string[] }[]
  readonly channels: readonly ChannelAbout[]
  readonly outputs: readonly OutputAbout[]
  readonly controls?: readonly ControlAbout[] | undefined
}

export interface HubAbout extends NodeAbout {
  readonly role: 'hub'
}

/** `GET /api/about` */
export type About = AgentAbout | HubAbout

/** A stay away from the safe state. */
export interface RunView {
  readonly output: string
  readonly from: string
  /** Null while it lasts. */
  readonly to: string | null
  /** The agent went down during it. `to` is its last sign of life, so the run may have been longer. */
  readonly interrupted?: true
  /** While it lasts, who holds it: `owner`, `rule:ID`, `key:NAME`, `peer:ID` or `hub:ID`. */
  readonly by?: string | undefined
}

/** `GET /api/runs?from&to`, oldest first. With no period, only those that last. */
export interface Runs {
  readonly runs: readonly RunView[]
  /** By output, of all its runs in the period. */
  readonly totals: Readonly<Record<string, RunTotals>>
  /** False if an output ran more than 1,000 times, and its oldest runs are left out. */
  readonly complete: boolean
}

/** `GET /api/history/:channel/chart?from&to&points`. A step with no good sample has no bucket. */
export interface Chart {
  readonly from: string
  readonly to: string
  readonly buckets: readonly {
    from: string
    to: string
    min: number
    mean: number
    max: number
    limits?: Limits
  }[]
  /** Of the whole period, if it has a good sample. */
  readonly summary?: { readonly min: number; readonly mean: number; readonly max: number } | undefined
  readonly gaps: readonly { from: string; to: string | null; cause: string; detail?: string }[]
}

/** What `GET /api/fleet/:agentId` adds to each channel. Its chart is at `…/history/:channel/chart`, for up to 31 days. */
export interface MemberChannel {
  readonly labels: Names
  readonly opens: boolean
  /** The value is null if that read failed. */
  readonly latest: { readonly value: number | null; readonly at: string } | null
}

export type ChangeTopic =
  | 'about'
  | 'devices'
  | 'actions'
  | 'alerts'
  | 'approvals'
  | 'rules'
  | 'skills'
  | 'facts'
  | 'peers'
  | 'fleet'
  /** On a hub: traffic, traces, skill use, lessons and proposals are worth asking for again. */
  | 'activity'

/** The data of each kind of event on `GET /api/events`. The first is a heartbeat, and one follows every 5 s. */
export interface Events {
  readonly change: { readonly topics: readonly ChangeTopic[] }
  readonly heartbeat: { readonly now: string }
}

/** What a hub gathers from its agents, about the last 24 hours. */
interface Gathered {
  /** Agents that could not be asked. */
  readonly missing: readonly string[]
  /** Agents that do not grant the hub `logs`. They show no skill use, and no trace but of the hub's own requests. */
  readonly withheld: readonly string[]
}

export interface TrafficEdge {
  readonly from: string
  readonly to: string
  readonly count: number
  readonly failures: number
  readonly lastAt: string
}

/** `GET /api/traffic`. The id of the `clients` node stands for all people and programs together. */
export interface Traffic extends Gathered {
  readonly nodes: readonly {
    readonly id: string
    readonly name?: string | undefined
    /** A `peer` is an agent that others talk to, but that is not in this hub's fleet. */
    readonly role: 'hub' | 'agent' | 'peer' | 'clients'
    readonly online: boolean
  }[]
  readonly edges: readonly TrafficEdge[]
}

/** An agent or the hub, and those to whom it passed a request on. */
export interface CallTree {
  readonly agent: string
  readonly asked: readonly CallTree[]
}

/** `GET /api/traces/:id`, with no words. */
export interface FleetTrace extends Trace {
  readonly calls: readonly CallTree[]
}

export interface TraceSummary {
  readonly traceId: string
  readonly at: string
  readonly caller: string
  readonly operation: string
  readonly status: string
  /** The agents and the hub on its path, from the first. */
  readonly agents: readonly string[]
  readonly calls: readonly CallTree[]
}

/** `GET /api/traces?limit`, newest first. */
export interface Traces extends Gathered, Page {
  readonly traces: readonly TraceSummary[]
}

/** `GET /api/skill-use`, over the last week, the most used first. */
export interface SkillUse extends Gathered {
  /** `bySkills` counts only what a skill answered or did. */
  readonly totals: Readonly<Record<'count' | 'bySkills' | 'refused' | 'failures', number>>
  readonly uses: readonly {
    readonly agentId: string
    /** Null for what the model answered, `(none)` for what nothing understood, and `(private)` for private skills. */
    readonly skill: string | null
    readonly count: number
    readonly failures: number
    readonly refused: number
    /** Left for an approval, or for a "yes". */
    readonly held: number
  }[]
}

/** `GET /api/lessons?query&kind`. With no `kind`, `next` is of the lessons. `POST /api/hub/get_shared` gives a whole one. */
export interface Lessons extends Page {
  readonly lessons: readonly Listed[]
  readonly skills: readonly Listed[]
}

/** `GET /api/proposals`: what this hub has offered to agents, newest first. */
export interface Proposals extends Gathered, Page {
  readonly proposals: readonly {
    readonly agentId: string
    /** `SOURCE/ID` */
    readonly skillId: string
    /** As the agent got it. */
    readonly title?: string | undefined
    readonly state: 'queued' | 'pending' | 'accepted' | 'rejected' | 'expired' | 'withdrawn' | 'replaced'
    /** What has happened to the shared item, if the agent's copy is no longer the same as it. */
    readonly since?: 'changed' | 'withdrawn' | undefined
    readonly at: string
  }[]
}
