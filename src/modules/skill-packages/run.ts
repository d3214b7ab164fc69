/** Runs a package's steps through the toolbox, and words the answer. */
import type { Answer, SkillContext } from '../../assistant/skills/skill.ts'
import { outputOf } from '../../assistant/tools/choices.ts'
import { tellAlerts } from '../../assistant/toolsets/alerts/skills.ts'
import { readStates } from '../../assistant/toolsets/devices/readings.ts'
import { tellStatus } from '../../assistant/toolsets/devices/skills.ts'
import type { SwitchInput } from '../../assistant/toolsets/devices/tools.ts'
import { tellRuntime } from '../../assistant/toolsets/history/skills.ts'
import { tellStatistic } from '../../assistant/toolsets/history/statistics.ts'
import { slotsIn, type Value, type Values } from '../../assistant/triggers/trigger.ts'
import { replies } from '../../assistant/wording/texts.ts'
import { capitalised, type Voice } from '../../assistant/wording/voice.ts'
import { MINUTE } from '../../base/duration.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { ChannelView } from '../../base/protocol/devices.ts'
import { amountText } from '../../base/texts.ts'
import type { Package } from './package.ts'
import { PACKAGE_PHRASES } from './phrases.ts'
import type { Parameter, Step } from './schema.ts'
import { asStatements, channelReadIn, conditionOf, fill, fillForTool, levelOf, periodOf } from './template.ts'

/** Whether a text says what an output did. `strict` is for the answer to an order, where "Done!" says so too. */
export type Claims = (profile: BaseProfile, text: string, strict: boolean) => Promise<boolean>

/** A step skill's `result.data`. */
export interface RunData {
  readonly parameters: Readonly<Record<string, Value>>
  readonly channels: Readonly<Record<string, ChannelView>>
  /** What it asked of the guard. What came of that is in the reply's `actions`. */
  readonly commands: readonly SwitchInput[]
}

export function spoken(type: Parameter['type'] | undefined, value: Value | undefined, voice: Voice): string {
  if (type === 'channel') return voice.channel(String(value))
  if (type === 'output') return voice.output(String(value)).name
  return type === 'duration' ? voice.duration(Number(value)) : voice.say(amountText(Number(value), ''))
}

/** One request's pass through the steps. */
export class Run {
  readonly #skill: Package
  readonly #values: Values
  readonly #asked: SkillContext
  /** By the package's names for the channels. */
  readonly #readings = new Map<string, ChannelView>()
  readonly #commands: SwitchInput[] = []
  readonly #told: string[] = []

  constructor(skill: Package, values: Values, asked: SkillContext) {
    this.#skill = skill
    this.#values = values
    this.#asked = asked
  }

  async answer(claims: Claims): Promise<Answer> {
    const { steps, private: isPrivate } = this.#skill
    const { context, voice } = this.#asked
    if (isPrivate) context.effects.privateUses++
    for (const step of steps) {
      const wanted = this.#holds(step.if)
      // With no current reading, neither doing a step nor skipping it is known to be right.
      const goesOn = wanted === false || (wanted === true && (await this.#take(step)))
      if (goesOn) continue
      const cutShort = wanted === undefined || step !== steps.at(-1)
      const lines = [
        ...this.#readingLines([]),
        ...(cutShort ? [PACKAGE_PHRASES[voice.language].stepsLeft] : []),
      ]
      return { ...this.#conclude(lines), ...(wanted === undefined && { status: 'error' }) }
    }
    return this.#conclude(await this.#ownWords(claims))
  }

  /** Resolves to whether the next step may follow. */
  async #take(step: Step): Promise<boolean> {
    if (step.tool === 'set_output') return this.#switch(step)
    const { toolbox, context } = this.#asked
    if (step.tool === 'read_channel') {
      const view = await toolbox.use(
        toolbox.tools.readChannel,
        { channel: this.#fill(step.channel) },
        context,
      )
      this.#readings.set(step.channel.slice(1, -1), view)
    } else this.#told.push(...(await this.#tell(step)).lines)
    return true
  }

  /** The past and the state of outputs are always told in the agent's words. */
  #tell(step: Exclude<Step, { tool: 'set_output' | 'read_channel' }>): Promise<Answer> | Answer {
    const asked = this.#asked
    if (step.tool === 'get_status') return tellStatus({ kind: 'status' }, asked)
    if (step.tool === 'list_alerts') return tellAlerts({ kind: 'alerts' }, asked)
    if (step.tool === 'read_output')
      return readStates({ kind: 'state', outputs: [this.#fill(step.output)] }, asked)
    const period = periodOf(this.#fill(step.period))
    return step.tool === 'output_history'
      ? tellRuntime({ kind: 'runtime', output: this.#fill(step.output), period }, asked)
      : tellStatistic(
          { kind: 'statistic', channels: [this.#fill(step.channel)], statistic: 'range', period },
          asked,
        )
  }

  async #switch(step: Extract<Step, { tool: 'set_output' }>): Promise<boolean> {
    const { toolbox, context } = this.#asked
    const command = {
      output: this.#fill(step.output),
      on: step.on,
      for: step.for && this.#fill(step.for),
      level: step.level === undefined ? undefined : levelOf(this.#fill(step.level)),
    }
    this.#commands.push(command)
    // A model may have written an imported skill. Importing it was the owner's answer to `confirm`, not to `deny`.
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

  /** The template's text if it can be truthful, and the agent's own sentence for each reading that it leaves out. */
  async #ownWords(claims: Claims): Promise<string[]> {
    const { voice } = this.#asked
    const { answer, names, switchesOutputs } = this.#skill
    const allCurrent = [...this.#readings.values()].every(({ value }) => value !== null)
    const template = allCurrent ? answer.find(it => this.#holds(it.if))?.[voice.language] : undefined
    if (template === undefined) return this.#readingLines([])
    const textOf = (slot: string): string => {
      const channel = channelReadIn(slot)
      return channel ? this.#valueOf(channel) : spoken(names.get(slot)?.type, this.#values.get(slot), voice)
    }
    // It was checked when it was taken, but the profile may have named new outputs since.
    if (await claims(this.#asked.profile, fill(asStatements(template), textOf), switchesOutputs))
      return this.#readingLines([])
    return [capitalised(fill(template, textOf)), ...this.#readingLines(slotsIn(template).map(channelReadIn))]
  }

  #valueOf(name: string): string {
    const { voice } = this.#asked
    const { value, ageMs = 0 } = this.#readings.get(name) ?? {}
    const text = voice.value(String(this.#values.get(name)), Number(value))
    return ageMs < MINUTE ? text : `${text} (${voice.say(replies.readAgo({ age: voice.duration(ageMs) }))})`
  }

  #readingLines(except: readonly (string | undefined)[]): string[] {
    const { voice } = this.#asked
    return [...this.#readings].flatMap(([name, view]) => {
      const id = String(this.#values.get(name))
      // A template gives a value, but not that it is outside its limits.
      const isOutside = view.value !== null && voice.breaches(id, view.value, view.value).length > 0
      return except.includes(name) && !isOutside ? [] : voice.reading(id, view)
    })
  }

  #conclude(lines: readonly string[]): Answer {
    const untouched = this.#skill.switchesOutputs && this.#commands.length === 0
    const data: RunData = {
      parameters: Object.fromEntries(this.#values),
      channels: Object.fromEntries(
        [...this.#readings].map(([name, view]) => [String(this.#values.get(name)), view]),
      ),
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

  /** Undefined if the reading that it compares is not current. */
  #holds(text: string | undefined): boolean | undefined {
    if (text === undefined) return true
    const condition = conditionOf(text)
    const reading = this.#readings.get(condition.channel)?.value
    return typeof reading === 'number' ? condition.holds(reading, this.#values) : undefined
  }

  #fill(template: string): string {
    return fillForTool(template, this.#skill.names, this.#values)
  }
}
