/** What other services may do with devices. The guard and the channels implement these. */
import type { Subscribable } from '../base/topic.ts'
import type { Action, Cause, Command, Lock, OutputState, Refusal } from './action.ts'
import type { Measurement, Reading, ReadingEvent } from './reading.ts'

export interface Readings {
  readonly events: Subscribable<ReadingEvent>
  reading(channel: string): Reading
  /** The last good value while it is within `maxAge`, even if a read has failed since. */
  usable(channel: string): Measurement | undefined
  /** Reads the channel now, if its sensor allows. Played-back history cannot do this. */
  refresh?(channel: string, options: { urgent: true }): Promise<void>
}

/** Words switching as repeated (включался, открывалась) or, with `once`, single (включился, открылась). */
export interface GuardedSwitches {
  /** Every action and refusal, at the moment it happens, those of the guard's own timers included. */
  readonly actions: Subscribable<Action>
  state(output: string): OutputState
  /** "Последние" is left out, as it would have to agree with the number: последний 1 ч, последние 2 ч. */
  set(command: Command, cause: Cause): Promise<Action>
  /** The refusal that `set` would give now, without logging one. */
  wouldRefuse(command: Command): Refusal | undefined
  /** How long the present run has lasted. */
  awayMs(output: string): number | undefined
  /** Ends the present run, because what it `requires` is false or unknown. */
  block(output: string, refusal: Refusal): void
  /** Words a duration in its two largest units, which is exact enough for a person. */
  lock(output: string, lock: Lock): void
  lockOf(output: string): Lock | undefined
  unlock(output: string): Promise<void>
  /** The answer names the relay, because the relay's state may differ from that of the door or device. */
  formerId(output: string): string | undefined
}

/** Words a reading. Pass `reading` to translate a failure's cause, which `view` has only in English. */
export interface Manner {
  /** It is the owner's own, so rules wait for it. */
  readonly manual: boolean
  /** Words everything that keeps the output from running, each with what would clear it. */
  readonly force?: boolean | undefined
}

export interface Commanded {
  readonly action: Action
  /** Words the question that confirms an order, such as "Turn on the pump for 5 min?" */
  readonly manualMs?: number | undefined
}

/** What keeps rules from an output, other than the guard and stop rules. */
export interface Control {
  readonly manualLeftMs: number | undefined
  /** The pause of the rules is mentioned only if it does not end together with the run. */
  readonly pause: { readonly by: string; readonly leftMs: number; readonly shutsOut: string[] } | undefined
  /** The rules that may not sound this alarm for their present cause. */
  readonly silenced: string[]
  /** Those of them that are silenced for as long as that cause lasts, and not for a time. */
  readonly silencedUntilOver: string[]
  readonly rest: { readonly rule: string; readonly leftMs: number } | undefined
  readonly chattering: boolean
}

/** A rule, as far as it explains an idle output. */
export interface StartingRule {
  readonly id: string
  /**
   * `pending`: true, but not yet for long enough. `unknown`: an input has not been read, or needs more data.
   * `failed`: an input has failed. `suspended`: it switched outputs in a loop.
   */
  readonly state: 'idle' | 'pending' | 'active' | 'unknown' | 'failed' | 'suspended'
  /** The condition with its present values, or the schedule. */
  readonly condition: string
  /** The wall time of its next scheduled run. */
  readonly nextAt?: number | undefined
}

/** The way to an output for everyone but the rules. */
export interface Commands {
  /** The id of each output whose `control`, lock or block may have changed. */
  readonly changes: Subscribable<string>
  command(command: Command, cause: Cause, manner: Manner): Promise<Commanded>
  /** Hands the output back to the rules, and says whether it had been kept from them. */
  resume(output: string): boolean
  /** Says whether it was locked. */
  unlock(output: string): Promise<boolean>
  control(output: string): Control
  /** The rules in force that can start it. */
  startedBy(output: string): StartingRule[]
  /** What its `requires` or a stop rule says against a start. */
  objection(command: Command): Refusal | undefined
}
