/** A toolset declares a few related tools, the sentences that ask for them, and how results are worded. */
import type { Language } from '../../base/language.ts'
import type { Text } from '../../base/messages.ts'
import type { Order } from '../grammar/change.ts'
import type { Intent, Intents } from '../grammar/intent.ts'
import type { Matcher } from '../grammar/match.ts'
import type { Rules } from '../grammar/pattern.ts'
import type { Question } from '../grammar/question.ts'
import type { Sentence } from '../grammar/tokens.ts'
import type { Answer, SkillContext, Telling } from '../skills/skill.ts'
import type { Tool } from '../tools/tool.ts'
import type { Tools } from '../tools/toolbox.ts'

/**
 * Rules in the notation of grammar/pattern.ts. All toolsets share one grammar, and add to these rules of it:
 *
 *     asked          a question, which may follow "tell me"     order        an order, which may follow "could you"
 *     fetched        in English, what may follow "get"          terse-order  an order with no verb: "fan on"
 *     loosely-asked  a question whose words have any order      question     what takes no "tell me": "help"
 *
 * `<output>` and `<channel>` are the owner's names, and `@thermostat <entity>` is one of that kind of entity.
 * A Russian order tags its imperative `@direct`. In English the grammar does that.
 */
export type Sentences = Readonly<Record<Language, Rules> & { shared?: Rules }>

/** The part of a toolset that is known even where it does not run. A hub needs it to route a sentence. */
export interface Declaration {
  /** The tools that a profile can grant. */
  readonly names: readonly string[]
  /** Other names that a model may be offered. No tool of the owner's may take one. */
  readonly reserved?: readonly string[]
  readonly sentences?: Sentences
  /** `questions` and `orders` are keyed by a sentence's tag. An order's tag is also its intent's kind. */
  readonly questions?: Readonly<Record<string, Question>>
  readonly orders?: Readonly<Record<string, Order>>
  /** Reads sentences that hold free text. `writing` lists the kinds of these that change something. */
  readonly freeText?: {
    readonly writing: readonly Intent['kind'][]
    meaning(sentence: Sentence, matcher: Matcher): Intent | undefined
  }
}

export interface SkillEntry<Kind extends keyof Intents = keyof Intents> {
  /** The tool that the skill calls and is named after in replies. It may be an entity kind's `set_` tool. */
  readonly tool: string
  answer(intent: Intent<Kind>, skill: SkillContext, tool: Tool): Promise<Answer> | Answer
  /** The question that a doubtful order gets. By default it quotes the sentence. */
  offer?(intent: Intent<Kind>, skill: SkillContext): Text
  /** `answer` is given doubtful orders too, and must ask before it acts. */
  readonly asksItself?: true
}

type Tellings = {
  readonly [Key in keyof Tools]?: Tools[Key] extends Tool<infer Input, infer Result>
    ? Telling<Input, Result>
    : never
}

export interface Toolset<Needs> extends Declaration {
  /** Makes the tools, in the order in which the manifest lists them. */
  readonly tools: { readonly [Key in keyof Tools]?: (needs: Needs) => Tools[Key] }
  readonly skills: { readonly [Kind in keyof Intents]?: SkillEntry<Kind> }
  /** Words each call for adding to a model's answer. A write that is not listed here uses its summary. */
  readonly told?: Tellings
  /** Words a read. It is added only if the model's claims about records had to be removed. */
  readonly recited?: Tellings
}

/** The tools that these functions make, for a toolset to add to `Tools`. */
export type ToolsMadeBy<Makers> = {
  readonly [Key in keyof Makers]: Makers[Key] extends (needs: never) => infer Result ? Result : never
}

export type WordedTool = Tool & Partial<Readonly<Record<'told' | 'recited', Telling>>>

export interface OpenToolset extends Pick<Toolset<never>, 'skills'> {
  readonly tools: Readonly<Record<string, WordedTool>>
}

export function openToolset<Needs>(toolset: Toolset<Needs>, needs: Needs): OpenToolset {
  const { names, skills, told, recited } = toolset
  const tools = (Object.keys(toolset.tools) as (keyof Tools)[]).map(key => {
    const tool = { ...toolset.tools[key]?.(needs), told: told?.[key], recited: recited?.[key] } as WordedTool
    if (!names.includes(tool.name)) throw new TypeError(`Add ${tool.name} to the names of its toolset.`)
    return [key, tool] as const
  })
  return { tools: Object.fromEntries(tools), skills }
}

export const moduleDeclarations: Declaration[] = []

/** A module calls this as it loads, because the program has one grammar and it is compiled only once. */
export function declareTools(declaration: Declaration): Declaration {
  moduleDeclarations.push(declaration)
  return declaration
}
