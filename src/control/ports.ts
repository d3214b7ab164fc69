/** What other services may do with devices. The guard and the channels implement these. */
import type { Subscribable } from '../base/topic.ts'
import type { Action, Cause, Command, Lock, OutputState, Refusal } from './action.ts'
import type { Measurement, Reading, ReadingEvent } from './reading.ts'

export interface Readings {
  readonly events: Subscribable<ReadingEvent>
  reading(channel: string): Reading
  /** Returns the last good value while it is within `maxAge`, even if a read has failed since. */
  usable(channel: string): Measurement | undefined
  /** Reads the channel now, if its sensor allows. Played-back history cannot do this. */
  refresh?(channel: string, options: { urgent: true }): Promise<void>
}

/** The guard as the rules see it, since they judge the conditions that it enforces. */
export interface GuardedSwitches {
  /** Every action and refusal, at the moment it happens, those of the guard's own timers included. */
  readonly actions: Subscribable<Action>
  state(output: string): OutputState
  /** A move to safe happens before this returns. The promise waits for the record, and a refusal resolves it. */
  set(command: Command, cause: Cause): Promise<Action>
  /** The refusal that `set` would give now, without logging one. */
  wouldRefuse(command: Command): Refusal | undefined
  /** How long the present run has lasted. */
  awayMs(output: string): number | undefined
  /** Ends the present run, because what it `requires` is false or unknown. */
  block(output: string, refusal: Refusal): void
  /** Ends the present run, and refuses every start until `unlock`, across restarts. */
  lock(output: string, lock: Lock): void
  lockOf(output: string): Lock | undefined
  unlock(output: string): Promise<void>
  /** The id that the output had before, if the latest profile renamed it. */
  formerId(output: string): string | undefined
}

/** Who gives a command, as far as the order of precedence cares. */
export interface Manner {
  /** The command is the owner's own, so rules wait for it. */
  readonly manual: boolean
  /** The command overrules the stop rules that stand against it now. */
  readonly force?: boolean | undefined
}

export interface Commanded {
  readonly action: Action
  /** For how long rules now leave the output alone, or the causes of an alarm are silenced. */
  readonly manualMs?: number | undefined
}

/** What keeps rules from an output, other than the guard and stop rules. */
export interface Control {
  readonly manualLeftMs: number | undefined
  /** `shutsOut` has the rules that want the output meanwhile. */
  readonly pause: { readonly by: string; readonly leftMs: number; readonly shutsOut: string[] } | undefined
  /** The rules that may not sound this alarm for their present cause. */
  readonly silenced: string[]
  /** The silenced rules whose silence lasts as long as their cause, and not for a set time. */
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
  /** Clears the output's lock, and says whether it had one. */
  unlock(output: string): Promise<boolean>
  control(output: string): Control
  /** Returns the rules in force that can start the output. */
  startedBy(output: string): StartingRule[]
  /** Returns what the output's `requires` or a stop rule says against a start. */
  objection(command: Command): Refusal | undefined
}
