import type { Status } from '../../base/protocol/envelope.ts'
import type { ToolContext } from '../tools/tool.ts'
import type { Toolbox } from '../tools/toolbox.ts'
import type { Installation } from '../../control/entities/installation.ts'
import type { Intent, Intents } from '../grammar/intent.ts'
import type { Voice } from '../wording/voice.ts'

/** A skill's answer. It leaves out what was switched, which is worded from the request's effects. */
export interface Answer {
  readonly lines: readonly string[]
  /** If this is absent, the status is derived from the request's effects. */
  readonly status?: Status
  readonly data?: unknown
  /** Makes the lines a question. This runs if the asker's next sentence is a yes, with the rights they have then. */
  readonly onYes?: (skill: SkillContext) => Promise<Answer> | Answer
}

export interface SkillContext extends Installation {
  readonly toolbox: Toolbox
  readonly context: ToolContext
  readonly voice: Voice
}

export type Skill<Kind extends keyof Intents> = (
  intent: Intent<Kind>,
  skill: SkillContext,
) => Promise<Answer> | Answer

/** Words a call that a model made, from the request's record of it. The model's own account is not trusted. */
export type Telling<Input = unknown, Result = unknown> = (
  call: { readonly input: Input; readonly result: Result },
  skill: SkillContext,
) => Promise<string[]> | string[]
