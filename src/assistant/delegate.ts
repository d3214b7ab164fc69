import type { Language } from '../base/language.ts'
import type { Reply } from '../base/protocol/envelope.ts'
import type { Vocabulary } from '../base/protocol/manifest.ts'
import type { Answer } from './skills/skill.ts'
import type { ToolContext } from './tools/tool.ts'

/** Somebody else who may answer a sentence that no local skill understood. It is asked before the model. */
export interface Delegate {
  /** Resolves to undefined if it has nothing to say. */
  ask(
    context: ToolContext,
    asked: { language: Language; lacksModel: boolean },
  ): Promise<Delegated | undefined>
  /** The outputs that it can switch, so that a model's claims about them are checked too. */
  outputs(): Vocabulary['outputs']
}

/** Its own reply, or why there is none. If the reply is a question, `sayYes` takes the answer to whoever asked. */
export type Delegated =
  | { readonly reply: Reply; readonly sayYes: (context: ToolContext) => Promise<Delegated> }
  | Unanswered

export interface Unanswered {
  readonly answer: Answer
  /** Unless this is set, the model may still try. */
  readonly final: boolean
}
