/** What the dashboard's routes answer. Only types, so the browser's code can import it. Times are ISO 8601 in UTC. */
import type { RunTotals } from '../../base/protocol/devices.ts'
import type { Limits } from '../../base/protocol/excursion.ts'
import type { ControlAbout } from '../../control/entities/about.ts'
import type { ChannelAbout } from '../../control/entities/sensor.ts'
import type { OutputAbout } from '../../control/entities/switch/about.ts'

export type { ChannelAbout, OutputAbout }

/** `POST /api/sessions` with `{ key }`. */
export interface SessionView {
  readonly token: string
  readonly expiresAt: string
}

interface NodeAbout {
  readonly id: string
  readonly name: string
  readonly version: string
  readonly simulated: boolean
  readonly timezone: string
  /** The server's time. The page compares the server's other times with this, not with its own clock. */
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

/** A period in which an output was out of its safe state. */
export interface RunView {
  readonly output: string
  readonly from: string
  /** This is null while the run lasts. */
  readonly to: string | null
  /** The agent went down during the run. `to` is its last sign of life, so the run may have been longer. */
  readonly interrupted?: true
  /** Who holds a run that still lasts: `owner`, `rule:ID`, `key:NAME`, `peer:ID` or `hub:ID`. */
  readonly by?: string | undefined
}

/** `GET /api/runs?from&to`, oldest first. With no period it lists only the runs under way. */
export interface Runs {
  readonly runs: readonly RunView[]
  /** Each output's totals over all its runs in the period. */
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
  /** The figures for the whole period, if it has a good sample. */
  readonly summary?: { readonly min: number; readonly mean: number; readonly max: number } | undefined
  readonly gaps: readonly { from: string; to: string | null; cause: string; detail?: string }[]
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

/** The data of each event on `GET /api/events`. A heartbeat is sent first, and then every 5 s. */
export interface Events {
  readonly change: { readonly topics: readonly ChangeTopic[] }
  readonly heartbeat: { readonly now: string }
}
