/** What the survey's routes answer. Times are ISO 8601 in UTC. */
import type { Trace } from '../../../base/protocol/trace.ts'
import type { Page } from '../../../base/slice.ts'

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

/** `GET /api/traces/:id`. It holds none of the words that were said. */
export interface FleetTrace extends Trace, Pick<Gathered, 'withheld'> {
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
    /** How many were held for an approval or for a "yes". */
    readonly held: number
  }[]
}
