/** A package bound to this agent's devices. It matches sentences and says how to answer them. */
import type { Matched } from '../../assistant/skills/installed.ts'
import type { Answer } from '../../assistant/skills/skill.ts'
import { advertised } from '../../assistant/triggers/advertised.ts'
import { type Slot, SlotReading } from '../../assistant/triggers/slots.ts'
import { readingsOf, type SlotReader, type Value, type Values } from '../../assistant/triggers/trigger.ts'
import type { Said } from '../../assistant/triggers/words.ts'
import { replies } from '../../assistant/wording/texts.ts'
import type { Voice } from '../../assistant/wording/voice.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { Capability } from '../../base/protocol/manifest.ts'
import { bind, type Binding, candidatesFor, noDevice } from './binding.ts'
import type { Package } from './package.ts'
import type { Message } from '../../base/messages.ts'
import { fill } from '../../base/template.ts'
import { SkillRun, spoken } from './run.ts'
import { isNeed } from './schema.ts'
import { describeSteps, outputsSwitchedBy } from './steps.ts'
import { NAME_IN_PROMPT, plainText } from './template.ts'
import { texts } from './texts.ts'

export class BoundSkill {
  readonly package: Package
  readonly profile: BaseProfile
  readonly binding: Binding
  readonly #slots = new Map<string, Slot>()
  readonly #read: SlotReader
  /** The values known before any sentence: the bound devices, and the defaults of optional parameters. */
  readonly #preset: Map<string, Value>

  /** Throws if the profile lacks a device that the package needs, or the owner has to choose one. */
  constructor(skill: Package, profile: BaseProfile, before?: Binding) {
    this.package = skill
    this.profile = profile
    this.binding = bind(skill, profile, before)
    this.#preset = new Map(Object.entries(this.binding))
    for (const [name, parameter] of skill.names) {
      if (isNeed(parameter)) {
        const bound = this.#preset.get(name)
        const among = bound ? [String(bound)] : candidatesFor(parameter, profile).map(({ id }) => id)
        if (among.length === 0) throw noDevice(name, parameter)
        this.#slots.set(name, { type: parameter.type, among })
      } else if (parameter.default !== undefined) this.#preset.set(name, parameter.default)
    }
    const reading = new SlotReading(profile)
    this.#read = (name, words, language) => reading.read(this.#slotOf(name), words, language)
  }

  get capability(): Capability {
    const { name, triggers } = this.package
    return { name, triggers: triggers.map(trigger => advertised(trigger, slot => this.#slotOf(slot))) }
  }

  /** The package's names for the outputs that its steps switch. */
  get switched(): string[] {
    return this.package.steps.flatMap(outputsSwitchedBy)
  }

  describe(textOf: (name: string) => string): Message {
    return describeSteps(this.package.steps, textOf)
  }

  /** The devices that a name may stand for, or the ends of its range. */
  choicesFor(name: string): readonly Value[] {
    const [slot, parameter] = [this.#slotOf(name), this.package.names.get(name)]
    if (parameter && !isNeed(parameter)) return [parameter.min, parameter.max]
    return ('among' in slot && slot.among) || []
  }

  /** Each different meaning that the sentence has for this skill. */
  meaningsOf({ words, isQuestion }: Said): Values[] {
    const { wordings, switchesOutputs, names } = this.package
    if (isQuestion && switchesOutputs) return []
    const meanings = wordings
      .flatMap(wording => readingsOf(wording, words, this.#read))
      .map(values => new Map([...this.#preset, ...values]))
    return [...new Map(meanings.map(it => [[...names.keys()].map(name => it.get(name)).join(), it])).values()]
  }

  match(said: Said): Matched | undefined {
    const { name, prompt, tools, names, private: isPrivate } = this.package
    const [values, ...others] = this.meaningsOf(said)
    if (!values) return undefined
    if (others.length > 0) return { name, run: async ({ voice }) => this.#askWhich(values, others, voice) }
    for (const [slot, parameter] of names) {
      const value = Number(values.get(slot))
      if (isNeed(parameter) || (value >= parameter.min && value <= parameter.max)) continue
      return { name, run: async ({ voice }) => outOfRange(parameter, value, voice) }
    }
    if (prompt === undefined)
      return { name, run: asked => new SkillRun(this.package, values, asked).answer() }
    const filled = fill(prompt, slot => plainText(names.get(slot), values.get(slot)), NAME_IN_PROMPT)
    return { name, prompt: filled, tools, private: isPrivate }
  }

  #askWhich(first: Values, others: readonly Values[], voice: Voice): Answer {
    const differing = [...this.package.names].find(([name]) =>
      others.some(it => it.get(name) !== first.get(name)),
    )
    const [name = '', parameter] = differing ?? []
    const choices = new Set(
      [first, ...others].map(values => spoken(parameter?.type, values.get(name), voice)),
    )
    return unclear(
      voice,
      choices.size > 1 ? voice.say(replies.which({ names: [...choices].join(', ') })) : undefined,
    )
  }

  #slotOf(name: string): Slot {
    return this.#slots.get(name) ?? { type: this.package.names.get(name)?.type ?? 'number' }
  }
}

/** Asks before a doubtful match runs. A prompt skill need not ask, as its switches wait for approval. */
export function askingFirst(matched: Matched): Matched {
  if (!('run' in matched)) return matched
  const { name, run } = matched
  return {
    name,
    run: async skill => {
      const { toolbox, context, voice } = skill
      if (!toolbox.allows(toolbox.tools.setOutput, context)) return run(skill)
      return { lines: [voice.say(texts.run({ name }))], onYes: run }
    },
  }
}

export function unclear(voice: Voice, question = voice.say(texts.unclear)): Answer {
  return { status: 'ambiguous', lines: [question, voice.say(replies.nothingSwitched)] }
}

function outOfRange(
  { type, min, max }: { type: 'number' | 'duration'; min: number; max: number },
  value: number,
  voice: Voice,
): Answer {
  const say = (amount: number): string => spoken(type, amount, voice)
  const line = voice.say(texts.outOfRange({ value: say(value), min: say(min), max: say(max) }))
  return {
    status: 'refused',
    lines: [line, voice.say(replies.nothingSwitched)],
    data: { code: 'OUT_OF_RANGE' },
  }
}
