import type { Language } from '../base/language.ts'
import type { Reply } from '../base/protocol/envelope.ts'
import type { Vocabulary } from '../base/protocol/manifest.ts'
import type { Answer } from './skills/skill.ts'
import type { ToolContext } from './tools/tool.ts'

/** Somebody else who may answer a sentence that no local skill understood. It is asked before the model. */
export interface Delegate {
  /** Resolves to undefined if the delegate has no answer. */
  ask(
    context: ToolContext,
    asked: { language: Language; lacksModel: boolean },
  ): Promise<Delegated | undefined>
  /** Lists the outputs that the delegate can switch, so that a model's claims about them are checked. */
  outputs(): Vocabulary['outputs']
}

/** The delegate's reply, or why there is none. If the reply is a question, `sayYes` sends a yes back. */
export type Delegated =
  | { readonly reply: Reply; readonly sayYes: (context: ToolContext) => Promise<Delegated> }
  | Unanswered

export interface Unanswered {
  readonly answer: Answer
  /** When this is true, the model is not asked afterwards. */
  readonly final: boolean
}
