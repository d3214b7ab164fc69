/** What a kind of step declares. Rules and skill packages know steps only through this. */
import type { Message, Text } from '../../base/messages.ts'
import type { Severity } from '../../base/notices.ts'
import type { Field } from '../../base/profile/fields.ts'
import type { Names } from '../expressions/names.ts'

/** A step as plain data, in the shape of the file: `{ turnOn: 'pump', for: 20000 }`. */
export type Step = Readonly<Record<string, unknown>>

export interface Switching {
  readonly output: string
  readonly on: boolean
  readonly forMs?: number | undefined
  readonly level?: number | undefined
}

/** The owner's words, in which `{soil}` stands for that channel's value. */
export interface StepAlert {
  readonly en: string
  readonly ru?: string | undefined
  readonly severity: Severity
}

/**
 * A step acts only through this context, so its runner decides whose rights apply. A rule asks the arbiter,
 * and takes all of its steps at once. A package uses its caller's tools, and awaits each step.
 */
export interface StepContext {
  /** Throws for an output that the step's `switches` leaves out. */
  switch(switching: Switching): Promise<void> | void
  /** Sends the alert that the step's `raises` gives. */
  alert(): void
}

export interface StepKind<Input = Step, Context = StepContext> {
  /** A step is of this kind if it has this field. */
  readonly key: string
  /** How each field is read, the key among them. */
  readonly fields: { readonly [Name in keyof Input]-?: Field<Input[Name]> }
  /** The fields that name a device. A package writes one of its own names there. */
  readonly devices?: { readonly [Name in keyof Input]?: 'output' | 'channel' }
  /** The tool that a package must list to use this step. A step with none is for rules alone. */
  readonly tool?: string
  /** Throws a `HerculesError` if the step does not fit the profile. What it switches is checked already. */
  check?(step: Input, names: Names): void
  /** Everything that `run` may switch. Stop rules, warnings, backtests and `byModel` all rest on this. */
  switches?(step: Input): readonly Switching[]
  raises?(step: Input): StepAlert
  /** A phrase such as "turn on the pump for 20 s". It gets each field already worded. */
  describe(worded: { readonly [Name in keyof Input]: Text }): Message
  /** A rule does not await this, so under a rule only what comes before the first `await` is done. */
  run(step: Input, context: Context): Promise<void> | void
}
