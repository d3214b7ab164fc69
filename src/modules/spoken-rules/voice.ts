import { formatTimeOfDay } from '../../base/profile/fields.ts'
import type { BaseProfile, OutputConfig } from '../../base/profile/profile.ts'
import { parseDuration } from '../../base/duration.ts'
import type { Language } from '../../base/language.ts'
import { formatLocal } from '../../base/local-format.ts'
import { Voice } from '../../assistant/wording/voice.ts'
import { outputOf } from '../../assistant/tools/choices.ts'
import {
  heldBy,
  isScheduled,
  type RuleConfig,
  type Step,
  switchedBy,
} from '../../control/rules/rule-config.ts'
import { type Backtest, LIMITS } from './backtest.ts'
import { RULE_PHRASES, type RulePhrases } from './phrases.ts'

/** A warm-up that takes less of the period than this is not worth a sentence. */
const NOTABLE_SHARE = 0.01

/** Puts a rule and its backtest into one language. Every key that changes what the rule does is told. */
export class RuleVoice {
  readonly phrases: RulePhrases
  readonly #profile: BaseProfile
  readonly #voice: Voice

  constructor(profile: BaseProfile, language: Language) {
    this.phrases = RULE_PHRASES[language]
    this.#profile = profile
    this.#voice = new Voice(profile, language)
  }

  rule(rule: RuleConfig): string {
    const { phrases } = this
    const { at, cron, when, until, during, days, then = [], repeat, missed = 'skip' } = rule
    const { onFailure = 'release' } = rule
    const deeds = [...heldBy(rule).map(id => this.#hold(id, rule.level)), ...then.map(it => this.#step(it))]
    const firesOnce = !isScheduled(rule) && then.some(step => step.alert === undefined)
    return joined(', ', [
      at && phrases.at(at.join(', ')),
      cron && phrases.cron(cron),
      when && phrases.when(oneLine(when)),
      rule.for && phrases.trueFor(this.#time(rule.for)),
      until && phrases.until(oneLine(until)),
      during &&
        phrases.during(during.map(it => `${formatTimeOfDay(it.from)}-${formatTimeOfDay(it.to)}`).join(', ')),
      days && phrases.days(days),
      deeds.join(` ${phrases.and} `),
      repeat ? phrases.repeat(this.#time(repeat)) : firesOnce && phrases.once,
      missed !== 'skip' && phrases.missed(this.#time(parseDuration(missed))),
      onFailure !== 'release' && phrases.onFailure[onFailure],
    ])
  }

  findings(rule: RuleConfig, backtest: Backtest): string {
    const { phrases } = this
    const { from, to, coverage, warmUpMs, usage } = backtest
    if (from === to) return phrases.noHistory
    return joined(' ', [
      `${[this.#deeds(rule, backtest), ...this.#limits(backtest)].join('; ')}.`,
      ...usage.map(({ output, withMs, withoutMs }) =>
        phrases.usage(
          this.#name(output),
          !this.#output(output).safe,
          this.#time(withMs),
          this.#time(withoutMs),
        ),
      ),
      coverage !== null && phrases.coverage(Math.floor(coverage * 100)),
      warmUpMs > (to - from) * NOTABLE_SHARE && phrases.warmUp(this.#time(warmUpMs)),
      switchedBy(rule).length > 0 && phrases.caveat,
    ])
  }

  #deeds(rule: RuleConfig, { from, to, complete, runCount, totalMs, stops, alerts }: Backtest): string {
    const { phrases } = this
    const steps = rule.then ?? []
    const ending = steps.filter(step => step.alert === undefined && !this.#startsRun(step)).length
    const length = this.#time(to - from)
    return phrases.wouldHave(
      complete
        ? phrases.inTheLast(length)
        : phrases.inTheFirst(length, formatLocal(from, this.#profile.agent.timezone)),
      joined(`, ${phrases.and} `, [
        switchedBy(rule).length > ending && phrases.ran(runCount, this.#time(totalMs)),
        ending > 0 && phrases.stopped(stops),
        steps.some(step => step.alert !== undefined) && phrases.alerted(alerts),
      ]),
    )
  }

  #limits({ limits }: Backtest): string[] {
    return LIMITS.flatMap(limit => (limits[limit] ? this.phrases.limited(limit, limits[limit]) : []))
  }

  #hold(id: string, level: number | undefined): string {
    const { safe } = this.#output(id)
    return joined(' ', [
      this.phrases.keep(this.#name(id), !safe),
      this.#level(level),
      this.#limit(id),
      this.#blocks(id),
    ])
  }

  #step(step: Step): string {
    const { phrases } = this
    const { turnOn, turnOff, for: forMs, alert = '', severity = 'warning' } = step
    const id = turnOn ?? turnOff
    // Quoted so that no wording of an alert can pass for a part of the backtest.
    if (id === undefined) return phrases.alert(JSON.stringify(oneLine(alert)), severity)
    return joined(' ', [
      phrases.turn(this.#name(id), turnOn !== undefined),
      this.#level(step.level),
      forMs && phrases.runFor(this.#time(forMs)),
      this.#startsRun(step) && (this.#limit(id, forMs) ?? (!forMs && phrases.endless)),
      this.#startsRun(step) && this.#blocks(id),
    ])
  }

  /** Only where the guard will give less than the rule asks for. */
  #limit(id: string, wantedMs = Infinity): string | undefined {
    const { maxOn, maxOff } = this.#output(id)
    const longest = maxOn ?? maxOff ?? Infinity
    return longest < wantedMs ? this.phrases.limitedTo(this.#time(longest)) : undefined
  }

  /** A summer's backtest would not show what a fan takes from the heater in a frost. */
  #blocks(id: string): string | false {
    const { interlock } = this.#output(id)
    return interlock.length > 0 && this.phrases.blocks(interlock.map(other => this.#name(other)))
  }

  #level(level: number | undefined): string | undefined {
    return level === undefined ? undefined : this.phrases.level(Math.round(level * 100))
  }

  #startsRun({ turnOn, turnOff }: Step): boolean {
    return (turnOn !== undefined) !== this.#output(turnOn ?? turnOff ?? '').safe
  }

  #output(id: string): OutputConfig {
    return outputOf(this.#profile, id)
  }

  #name(id: string): string {
    return this.#voice.output(id).name
  }

  #time(ms: number): string {
    return this.#voice.duration(ms)
  }
}

function joined(separator: string, parts: readonly (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join(separator)
}

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
}
