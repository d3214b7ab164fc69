import { parseDuration } from '../../base/duration.ts'
import type { Message, Text } from '../../base/messages.ts'
import { formatTimeOfDay } from '../../base/profile/fields.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { notesOf } from '../../base/profile/schema-parts.ts'
import { joined, ownersText } from '../../base/texts.ts'
import { Names } from '../../control/expressions/names.ts'
import {
  heldBy,
  isScheduled,
  makesSafe,
  type RuleConfig,
  type RuleStep,
  stepsOf,
} from '../../control/rules/rule-config.ts'
import { Voice } from '../wording/voice.ts'
import { conditionText } from './condition.ts'
import { texts } from './texts.ts'

type Part = Text | false | 0 | undefined

/** Puts a rule into words, covering every key that changes what the rule does. */
export class RuleDescriber {
  readonly #profile: BaseProfile
  readonly #names: Names

  constructor(profile: BaseProfile) {
    this.#profile = profile
    this.#names = new Names(profile)
  }

  rule(rule: RuleConfig): Message {
    const { at, cron, when, until, during, days, repeat, missed = 'skip', onFailure } = rule
    const steps = stepsOf(rule, this.#profile)
    const deeds = [...heldBy(rule).map(id => this.#hold(id, rule.level)), ...steps.map(it => this.#step(it))]
    const hours = during?.map(({ from, to }) => `${formatTimeOfDay(from)}-${formatTimeOfDay(to)}`)
    const firesOnce = !isScheduled(rule) && steps.some(step => !step.alert)
    return thosePresent(', ', [
      at && texts.at({ times: at.join(', ') }),
      cron && texts.cron({ pattern: cron }),
      when && texts.when({ condition: conditionText(oneLine(when), this.#names) }),
      rule.for && texts.trueFor({ time: this.time(rule.for) }),
      until && texts.until({ condition: conditionText(oneLine(until), this.#names) }),
      hours && texts.during({ hours: hours.join(', ') }),
      days && texts.days({ days }),
      texts.deeds({ deeds }),
      repeat ? texts.repeat({ time: this.time(repeat) }) : firesOnce && texts.once,
      missed !== 'skip' && texts.missed({ time: this.time(parseDuration(missed)) }),
      onFailure === 'keep' && texts.keepOnFailure,
      onFailure === 'act' && texts.actOnFailure,
    ])
  }

  output(id: string): Message {
    return this.#voiced(voice => voice.output(id).name)
  }

  time(ms: number): Message {
    return this.#voiced(voice => voice.duration(ms))
  }

  #hold(id: string, level: number | undefined): Message {
    return thosePresent(' ', [
      texts.keep({ output: this.#object(id), on: !this.#names.output(id).safe }),
      level !== undefined && texts.level({ share: percent(level) }),
      this.#limit(id),
      this.#blocks(id),
    ])
  }

  #step(step: RuleStep): Message {
    const worded = Object.entries(step.input).map(
      ([name, value]) => [name, this.#field(step, name, value)] as const,
    )
    const runs = step.switches.filter(it => !makesSafe(it, this.#names))
    return thosePresent(' ', [
      step.kind.describe(Object.fromEntries(worded)),
      ...runs.flatMap(({ output, forMs }) => [
        this.#limit(output, forMs) ?? (!forMs && texts.endless),
        this.#blocks(output),
      ]),
    ])
  }

  #field({ kind }: RuleStep, name: string, value: unknown): Text {
    const [device, field] = [kind.devices?.[name], kind.fields[name]]
    const { duration, share } = field ? notesOf(field) : {}
    if (device === 'output') return this.#object(String(value))
    if (device === 'channel') return this.#voiced(voice => voice.channel(String(value)))
    return duration ? this.time(Number(value)) : share ? percent(Number(value)) : oneLine(String(value))
  }

  /** Words the output's time limit, but only if the guard will allow less than the rule asks for. */
  #limit(id: string, wantedMs = Infinity): Message | undefined {
    const { maxOn, maxOff } = this.#names.output(id)
    const longest = maxOn ?? maxOff ?? Infinity
    return longest < wantedMs ? texts.limitedTo({ time: this.time(longest) }) : undefined
  }

  /** Words the output's interlocks, since a backtest may miss them: in summer no fan blocks a heater. */
  #blocks(id: string): Part {
    const { interlock } = this.#names.output(id)
    return interlock.length > 0 && texts.blocks({ outputs: interlock.map(other => this.#object(other)) })
  }

  #object(id: string): Message {
    return texts.object({ name: this.output(id) })
  }

  #voiced(say: (voice: Voice) => string): Message {
    return ownersText({ en: say(new Voice(this.#profile, 'en')), ru: say(new Voice(this.#profile, 'ru')) })
  }
}

export function thosePresent(by: string, parts: readonly Part[]): Message {
  return joined(
    parts.flatMap(part => part || []),
    by,
  )
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`
}

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
}
