import type { RefusalCode, StopCode } from '../../control/action.ts'
import type { NamedPeriod } from '../tools/periods.ts'
import type { ExplanationPhrases } from './explanations.ts'
import type { RestraintPhrases } from './restraints.ts'
import type { WritePhrases } from './writes.ts'

/** A thing that is on or off. `opens` is for valves and doors, which are open or closed instead. */
export interface Subject {
  readonly name: string
  readonly opens: boolean
}

interface ReleasePhrases {
  readonly offer: (subjects: readonly Subject[]) => string
  readonly done: (subject: Subject) => string
  readonly needless: (subject: Subject) => string
}

/** Every sentence that the agent says by itself, in one language. Values arrive already worded. */
export interface Phrases {
  readonly decimalMark: string
  readonly durationUnits: Readonly<Record<'d' | 'h' | 'm' | 's', string>>
  readonly units: Readonly<Record<string, string>>
  readonly yes: string
  readonly no: string
  readonly simulated: string

  readonly onOrOff: (subject: Subject, on: boolean) => string
  readonly is: (subject: Subject, on: boolean, level?: string) => string
  readonly isNow: (subject: Subject, on: boolean, level?: string) => string
  readonly isAlready: (subject: Subject, on: boolean, level?: string) => string
  readonly forTime: (time: string) => string
  readonly timeLeft: (time: string) => string
  readonly atItsLimit: string
  readonly rulesPaused: (time: string) => string
  readonly notSwitched: (subject: Subject, on: boolean, why: string) => string
  readonly refusal: (code: Exclude<RefusalCode, 'BLOCKED' | 'LOCKED'>, blockedBy: string) => string
  readonly restraints: RestraintPhrases
  readonly tryAgainIn: (time: string) => string
  readonly awaitsApproval: (what: string, id: string) => string
  readonly nothingSwitched: string
  readonly toSwitch: (subject: Subject, on: boolean, level?: string) => string
  readonly overruling: string
  readonly offerToAcknowledge: string
  readonly releases: Readonly<Record<'resume' | 'unlock', ReleasePhrases>>
  readonly allAutomatic: string
  readonly sayYes: string
  readonly declined: string
  readonly noQuestion: string
  readonly which: (names: string) => string

  readonly readAgo: (age: string) => string
  readonly stale: (value: string, age: string) => string
  readonly noReading: string
  /** Drivers give their reasons in English. */
  readonly sensorSays: (reason: string) => string
  readonly noDevices: string

  readonly remembered: (fact: string) => string
  readonly nothingRemembered: string
  readonly forgotten: (fact: string) => string
  readonly whichFact: string
  readonly writes: WritePhrases

  readonly noAlerts: string
  readonly alerts: (count: number) => string
  readonly acknowledgedMark: string
  readonly acknowledged: (count: number) => string

  readonly periods: Readonly<Record<NamedPeriod, string>>
  readonly inTheLast: (time: string) => string
  /** `day` is left out for today. */
  readonly at: (time: string, day?: string) => string
  readonly date: (year: number | undefined, month: number, day: number) => string
  readonly statistic: (which: 'min' | 'max' | 'mean', value: string, at?: string) => string
  readonly allTheTime: (state: string) => string
  readonly partOfTheTime: (state: string, percent: string) => string
  readonly noSamples: (name: string, period: string) => string
  readonly covered: (percent: number) => string
  readonly moves: (subject: Subject, on: boolean, count: number, atLeast: boolean, lastAt?: string) => string
  readonly timeSpent: (state: string, time: string) => string
  readonly used: (amount: string, resetAt?: string) => string
  readonly went: (from: string, to: string) => string
  readonly explanations: ExplanationPhrases
  readonly ran: (subject: Subject, on: boolean, time: string, runs: number, period: string) => string
  readonly someInterrupted: string
  readonly switchedAt: (subject: Subject, on: boolean, time: string, why: string) => string
  readonly notInLog: (subject: Subject, on: boolean, period?: string) => string
  readonly byRule: (rule: string, reason: string) => string
  readonly byCaller: (caller: string, reason: string) => string
  readonly byGuard: (code: StopCode) => string

  readonly notUnderstood: string
  readonly tryThese: (examples: readonly string[]) => string
  readonly example: (kind: 'read' | 'switch' | 'why', name: string) => string
  readonly otherExamples: readonly string[]
  readonly modelFailed: Readonly<Record<'timeout' | 'budget' | 'steps' | 'unavailable', string>>
  readonly outcomeUnknown: string
  readonly notAllowed: string
}
