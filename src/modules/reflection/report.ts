/** The shape of a reflection's report. Rates are from 0 to 1, and null where there is no data. */
import type { Outcome, Source } from './outcome.ts'

/** Whole days before today that the figures cover. */
export const REPORT_DAYS = 7

export interface Finding {
  readonly kind: 'skill' | 'answers' | 'model' | 'rule' | 'sensor' | 'peer' | 'link'
  /** The name or id of what it is about. */
  readonly about: string
  readonly text: string
  /** What the owner should do about it. */
  readonly fix: string
  /** The proposal that waits in the owner's inbox. */
  readonly approval?: string
}

export interface AnswerFigures {
  readonly total: number
  readonly by: Readonly<Record<Source, number>>
  /** The share of requests that this agent's skills answered without a model. */
  readonly hitRate: number | null
  /** The count of each outcome other than `ok`. */
  readonly failures: Readonly<Partial<Record<Outcome, number>>>
  readonly good: number
  readonly bad: number
}

export interface TokenFigures {
  readonly spent: number
  /** The mean cost of a request that used a paid model, over all the days that are kept. */
  readonly perRequest: number | null
  /** An estimate: `perRequest` for each answer that a skill gave. */
  readonly saved: number | null
}

export interface SkillFigures {
  readonly name: string
  readonly runs: number
  readonly failed: number
  /** How many runs were stopped by something that is not the skill's fault. */
  readonly excused: number
  readonly good: number
  readonly bad: number
}

export interface RuleFigures {
  readonly id: string
  readonly starts: number
  readonly tooSoon: number
  readonly refused: number
}

export interface SensorFigures {
  readonly channel: string
  readonly status: 'ok' | 'stale' | 'failed'
  /** This is null if the log has no good read in the last 24 hours. */
  readonly reads: number | null
  readonly failed: number | null
}

export interface PeerFigures {
  readonly id: string
  readonly online: boolean
  readonly answers: number
  readonly bad: number
  /** These come from the router's track record, in which recent requests weigh most. */
  readonly successRate: number | null
  readonly latencyMs: number | null
  readonly wins: number
}

export interface DraftedLesson {
  readonly id: string
  readonly title: string
  readonly visibility: string
  readonly markdown: string
}

export interface Reflection {
  readonly at: string
  readonly simulated: boolean
  readonly answers: AnswerFigures
  readonly tokens: TokenFigures
  readonly skills: readonly SkillFigures[]
  readonly rules: readonly RuleFigures[]
  readonly sensors: readonly SensorFigures[]
  readonly peers: readonly PeerFigures[]
  readonly findings: readonly Finding[]
  readonly lessons: readonly DraftedLesson[]
}

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`
}
