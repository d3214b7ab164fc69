/** Runs a package's steps through the toolbox, and words the answer. */
import type { Answer, SkillContext } from '../../assistant/skills/skill.ts'
import { outputOf } from '../../assistant/tools/choices.ts'
import type { SwitchInput } from '../../assistant/toolsets/devices/tools.ts'
import type { Value, Values } from '../../assistant/triggers/trigger.ts'
import { replies } from '../../assistant/wording/texts.ts'
import { capitalised, type Voice } from '../../assistant/wording/voice.ts'
import { formatDuration, MINUTE } from '../../base/duration.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { ChannelView } from '../../base/protocol/devices.ts'
import { fill, namesIn } from '../../base/template.ts'
import { amountText } from '../../base/texts.ts'
import { type Truth, truthOf } from '../../control/expressions/expression.ts'
import { Names } from '../../control/expressions/names.ts'
import type { Switching } from '../../control/steps/kind.ts'
import { checkDeclared } from '../../control/steps/kinds.ts'
import type { AnswerContext } from './answer-steps.ts'
import { conditionOf } from './conditions.ts'
import type { Package } from './package.ts'
import type { Parameter } from './schema.ts'
import { inputOf } from './steps.ts'
import { asStatements, channelReadIn, plainText } from './template.ts'
import { texts } from './texts.ts'

/** Whether a text says what an output did. `strict` is for the answer to an order, where "Done!" says so too. */
export async function claimsSwitching(profile: BaseProfile, text: string, strict: boolean): Promise<boolean> {
  const { ClaimFilter } = await import('../../assistant/planner/claims.ts')
  return new ClaimFilter(profile).vet(text, strict).removed.has('output')
}

/** A step skill's `result.data`. */
export interface RunData {
  readonly parameters: Readonly<Record<string, Value>>
  readonly channels: Readonly<Record<string, ChannelView>>
  /** The commands that the run gave the guard. Their outcomes are in the reply's `actions`. */
  readonly commands: readonly SwitchInput[]
}

export function spoken(type: Parameter['type'] | undefined, value: Value | undefined, voice: Voice): string {
  if (type === 'channel') return voice.channel(String(value))
  if (type === 'output') return voice.output(String(value)).name
  return type === 'duration' ? voice.duration(Number(value)) : voice.say(amountText(Number(value), ''))
}

/** One request's pass through the steps. */
export class SkillRun {
  readonly #skill: Package
  readonly #values: Values
  readonly #asked: SkillContext
  /** The readings taken so far, by channel id. */
  readonly #readings = new Map<string, ChannelView>()
  readonly #commands: SwitchInput[] = []
  readonly #told: string[] = []
  /** This is set once a command is refused or has to wait for approval. */
  #halted = false

  constructor(skill: Package, values: Values, asked: SkillContext) {
    this.#skill = skill
    this.#values = values
    this.#asked = asked
  }

  async answer(): Promise<Answer> {
    const { names, private: isPrivate } = this.#skill
    const { context, voice, profile } = this.#asked
    if (isPrivate) context.effects.privateUses++
    const steps = this.#skill.steps.map(step => ({
      ...step,
      input: inputOf(step, name => plainText(names.get(name), this.#values.get(name))),
    }))
    for (const { kind, input } of steps) kind.check?.(input, new Names(profile))
    for (const step of steps) {
      const { kind, input } = step
      const wanted = this.#holds(step.if)
      if (wanted) await kind.run(input, this.#contextFor(kind.switches?.(input) ?? []))
      // A condition with no current reading ends the run: doing the step or skipping it could be wrong.
      if (wanted !== undefined && !this.#halted) continue
      const cutShort = wanted === undefined || step !== steps.at(-1)
      const lines = [...this.#readingLines([]), ...(cutShort ? [voice.say(texts.stepsLeft)] : [])]
      return { ...this.#conclude(lines), ...(wanted === undefined && { status: 'error' }) }
    }
    return this.#conclude(await this.#ownWords())
  }

  #contextFor(declared: readonly Switching[]): AnswerContext {
    const { toolbox, context } = this.#asked
    return {
      switch: async switching => {
        checkDeclared(switching, declared)
        if (!this.#halted && !(await this.#switch(switching))) this.#halted = true
      },
      alert() {
        throw new Error('A package answers its caller, and raises no alert.')
      },
      read: async channel => {
        this.#readings.set(channel, await toolbox.use(toolbox.tools.readChannel, { channel }, context))
      },
      tell: async skill => {
        this.#told.push(...(await skill(this.#asked)).lines)
      },
    }
  }

  /** Resolves to whether the guard carried out the command. */
  async #switch({ output, on, forMs, level }: Switching): Promise<boolean> {
    const { toolbox, context } = this.#asked
    const command = { output, on, for: forMs === undefined ? undefined : formatDuration(forMs), level }
    this.#commands.push(command)
    // A model may have written an imported skill. The import satisfies `byModel: confirm`, but not `deny`.
    const isDenied =
      this.#skill.local.imported && outputOf(this.#asked.profile, command.output).byModel === 'deny'
    const logged = context.effects.actions.length
    try {
      const caused = isDenied ? { ...context, byModel: true } : context
      return (await toolbox.use(toolbox.tools.setOutput, command, caused)).outcome === 'done'
    } catch (error) {
      if (context.effects.actions.length === logged) throw error
      return false
    }
  }

  /** Returns the template's text, if truthful, and a built-in sentence for each reading that it omits. */
  async #ownWords(): Promise<string[]> {
    const { voice } = this.#asked
    const { answer, names, switchesOutputs } = this.#skill
    const allCurrent = [...this.#readings.values()].every(({ value }) => value !== null)
    const template = allCurrent ? answer.find(it => this.#holds(it.if))?.[voice.language] : undefined
    if (template === undefined) return this.#readingLines([])
    const textOf = (slot: string): string => {
      const channel = channelReadIn(slot)
      return channel ? this.#valueOf(channel) : spoken(names.get(slot)?.type, this.#values.get(slot), voice)
    }
    // The template was checked at installation, but the profile may have gained outputs since then.
    if (await claimsSwitching(this.#asked.profile, fill(asStatements(template), textOf), switchesOutputs))
      return this.#readingLines([])
    return [capitalised(fill(template, textOf)), ...this.#readingLines(namesIn(template).map(channelReadIn))]
  }

  #valueOf(name: string): string {
    const { voice } = this.#asked
    const { value, ageMs = 0 } = this.#readingOf(name) ?? {}
    const text = voice.value(String(this.#values.get(name)), Number(value))
    return ageMs < MINUTE ? text : `${text} (${voice.say(replies.readAgo({ age: voice.duration(ageMs) }))})`
  }

  #readingLines(except: readonly (string | undefined)[]): string[] {
    const { voice, sensors } = this.#asked
    return [...this.#readings].flatMap(([id, view]) => {
      // A template cannot say that a value is outside its limits, so the agent adds its own sentence.
      const isOutside = view.value !== null && voice.breaches(id, view.value, view.value).length > 0
      return except.some(name => name && this.#values.get(name) === id) && !isOutside
        ? []
        : voice.reading(id, view, sensors.reading(id))
    })
  }

  #conclude(lines: readonly string[]): Answer {
    const untouched = this.#skill.switchesOutputs && this.#commands.length === 0
    const data: RunData = {
      parameters: Object.fromEntries(this.#values),
      channels: Object.fromEntries(this.#readings),
      commands: this.#commands,
    }
    return {
      lines: [
        ...lines,
        ...this.#told,
        ...(untouched ? [this.#asked.voice.say(replies.nothingSwitched)] : []),
      ],
      data,
    }
  }

  /** Evaluates a step's condition. The result is undefined if it needs a reading that is not current. */
  #holds(text: string | undefined): Truth {
    if (text === undefined) return true
    const condition = conditionOf(text, name => this.#skill.names.get(channelReadIn(name) ?? name))
    return truthOf(condition, {
      valueOf: term => {
        const name = term.text.slice(1, -1)
        const channel = channelReadIn(name)
        return channel ? (this.#readingOf(channel)?.value ?? undefined) : Number(this.#values.get(name))
      },
    })
  }

  #readingOf(name: string): ChannelView | undefined {
    return this.#readings.get(String(this.#values.get(name)))
  }
}
