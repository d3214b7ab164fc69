import { isDeepStrictEqual } from 'node:util'
import type { Action } from '../action.ts'
import type { Commands, GuardedSwitches, Readings } from '../ports.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { Cancel } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'
import { RuleAlerts } from './alerts.ts'
import { Arbiter } from '../arbiter/arbiter.ts'
import { ConditionalRule, type SavedPhase } from './conditional-rule.ts'
import { bySource, Inputs, sourceOf } from './inputs.ts'
import { Names } from '../expressions/names.ts'
import { isScheduled, type RuleConfig, type RuleConfigs } from './rule-config.ts'
import type { Rule, RuleContext, RuleState } from './rule.ts'
import { Safeguards } from '../safeguards/safeguards.ts'
import { dropDamagedValues, SavedValues } from './saved.ts'
import { type SavedProgress, ScheduledRule } from './scheduled-rule.ts'
import type { TrendsOptions } from '../expressions/trends.ts'
import { TurnQueue } from './turn-queue.ts'
import { ruleIn, ruleKey } from '../../base/protocol/rule-keys.ts'
import { texts } from './texts.ts'
import { deviceText } from '../../base/texts.ts'
import type { Uses } from '../../base/services.ts'
import { SENSOR_TROUBLE } from '../sensors/sensors.ts'

export type { RuleState }

/** This many moves in a row, each caused by the one before and by nothing else, are a loop. */
const LONGEST_CHAIN = 16

export interface RulesOptions extends TrendsOptions, Uses<'notices' | 'log'> {
  readonly readings: Readings
  readonly switches: GuardedSwitches
}

/** Runs a profile's rules: hands each event to the safeguards, and then to the rules that it concerns. */
export class Rules {
  readonly arbiter: Arbiter
  readonly commands: Commands
  readonly #options: RulesOptions
  readonly #context: RuleContext
  readonly #safeguards: Safeguards
  readonly #progress: SavedValues<SavedProgress>
  readonly #phases: SavedValues<SavedPhase>
  #rules = new Map<string, Rule>()
  /** The rules that read each channel or output. */
  #readers = new Map<string, Rule[]>()
  #subscriptions: Cancel[] = []
  #cancelTick: Cancel | undefined

  constructor(options: RulesOptions) {
    const { store } = options
    dropDamagedValues(store, options.notices)
    const notices = new RuleAlerts(options.notices, store)
    const turns = new TurnQueue(() => arbiter.settle(), options.log)
    const overdue = (channel: string): void => turns.take(() => this.#updateReaders(channel))
    const inputs = new Inputs({ ...options, alerts: notices, overdue })
    const parts = { ...options, notices, inputs, turns }
    const arbiter: Arbiter = new Arbiter({
      ...parts,
      stopsAgainst: output =>
        [...this.#rules.values()]
          .filter(rule => rule.stops.includes(output) && rule.wouldStop)
          .map(({ id }) => id),
      restEnded: id => turns.take(() => this.#rules.get(id)?.update()),
    })
    const safeguards = new Safeguards({ ...parts, changed: output => arbiter.output(output)?.reconsider() })
    this.arbiter = arbiter
    this.commands = {
      changes: arbiter.settled,
      command: (command, cause, manner) => arbiter.command(command, cause, manner),
      resume: output => arbiter.resume(output),
      control: output => arbiter.control(output),
      startedBy: output =>
        (arbiter.output(output)?.requesters ?? []).flatMap(({ id }) => this.#rules.get(id)?.state() ?? []),
      unlock: output => safeguards.unlock(output),
      objection: command => safeguards.refusal(command.output) ?? arbiter.refusal(command),
    }
    this.#options = options
    this.#safeguards = safeguards
    this.#context = { ...parts, arbiter, acted: new SavedValues(store, 'acted') }
    this.#progress = new SavedValues(store, 'schedule')
    this.#phases = new SavedValues(store, 'phase')
  }

  /** `rules` must have passed the section's check against this profile. */
  start(profile: BaseProfile, rules: RuleConfigs): void {
    const { readings, switches } = this.#options
    const { turns, inputs } = this.#context
    this.#subscriptions = [
      readings.events.subscribe(event =>
        turns.take(() => {
          inputs.record(event)
          this.#updateReaders(event.channel)
        }),
      ),
      switches.actions.subscribe(action => turns.take(() => this.#follow(action))),
    ]
    this.configure(profile, rules)
  }

  /** Call once channels and outputs follow the new profile. An unchanged rule carries on as it was. */
  configure(profile: BaseProfile, configs: RuleConfigs): void {
    const { turns, inputs, acted } = this.#context
    turns.take(() => {
      const names = new Names(profile)
      this.#safeguards.configure(profile.outputs, names)
      this.arbiter.configure(profile.outputs)
      const added = this.#replaceRules(configs)
      const rules = [...this.#rules.values()]
      for (const rule of rules) rule.bind(names, profile.agent.timezone)
      this.arbiter.serve(rules.map(rule => rule.requester))
      this.#readers = bySource(rules, rule => rule.terms.map(sourceOf))
      for (const saved of [this.#progress, this.#phases, acted]) saved.keepOnly(this.#rules)
      inputs.configure(profile.sensors, [...rules, ...this.#safeguards.readers], names)
      this.#withdrawOrphans(profile)
      for (const rule of added) rule.adoptAlerts()
      this.#safeguards.update()
      this.#update(rules.filter(rule => added.includes(rule) || rule.stops.length > 0))
      this.#tickEachMinute(rules.filter(({ config }) => isScheduled(config) || config.during || config.days))
    })
  }

  /** Leaves outputs as they are: the guard makes them safe. */
  stop(): void {
    for (const cancel of this.#subscriptions.splice(0)) cancel()
    this.#cancelTick?.()
    for (const rule of this.#rules.values()) rule.stop()
    this.#safeguards.stop()
    this.arbiter.stop()
    this.#context.inputs.stop()
  }

  /** The rules in force, wherever they came from. */
  configs(): RuleConfigs {
    return Object.fromEntries([...this.#rules].map(([id, { config }]) => [id, config]))
  }

  list(): RuleState[] {
    return [...this.#rules.values()].map(rule => rule.state())
  }

  /** Returns the rules that are new or changed. */
  #replaceRules(configs: RuleConfigs): Rule[] {
    const before = this.#rules
    const kept = (id: string, config: RuleConfig): Rule | undefined => {
      const rule = before.get(id)
      return rule && !rule.suspended && isDeepStrictEqual(rule.config, config) ? rule : undefined
    }
    this.#rules = new Map(
      Object.entries(configs).map(([id, config]) => [id, kept(id, config) ?? this.#newRule(id, config)]),
    )
    for (const [id, rule] of before)
      if (this.#rules.get(id) !== rule) rule.retire({ reason: 'reload', why: texts.reloaded })
    return [...this.#rules.values()].filter(rule => before.get(rule.id) !== rule)
  }

  #newRule(id: string, config: RuleConfig): Rule {
    return isScheduled(config)
      ? new ScheduledRule(id, config, this.#context, this.#progress)
      : new ConditionalRule(id, config, this.#context, this.#phases.slot(id))
  }

  /** Withdraws, and does not resolve, the alerts whose rule or device has gone: nothing was mended. */
  #withdrawOrphans({ sensors }: BaseProfile): void {
    const lasting = [...this.#rules.values()].filter(rule => !isScheduled(rule.config))
    const owned = new Set([
      ...sensors.map(({ id }) => SENSOR_TROUBLE + id),
      ...lasting.flatMap(({ alerts }) => alerts.map(({ key }) => key)),
      ...this.arbiter.alertKeys,
      ...this.#safeguards.alertKeys,
    ])
    const { notices } = this.#context
    for (const key of notices.raisedKeys()) if (!owned.has(key)) notices.withdraw(key)
  }

  #updateReaders(source: string, depth = 0): void {
    this.#safeguards.update(source)
    this.#update(this.#readers.get(source), depth)
  }

  #update(rules: readonly Rule[] = [], depth = 0): void {
    this.arbiter.atDepth(depth, () => {
      for (const rule of rules) rule.update()
    })
  }

  #follow(action: Action): void {
    if (action.outcome !== 'done') return
    this.arbiter.observe(action)
    if (!action.changed || action.code === 'SHUTDOWN') return
    const by = ruleIn(action.by)
    if (by !== undefined) this.#context.acted.set(by, action.at, 'defer')
    const readers = this.#readers.get(action.output) ?? []
    const depth = this.arbiter.depthOf(action)
    if (depth >= LONGEST_CHAIN) for (const rule of readers) this.#suspend(rule, action.output)
    this.#updateReaders(action.output, depth)
  }

  #suspend(rule: Rule, output: string): void {
    // A stop rule is never suspended: it may be the output's only protection, and cannot loop by itself.
    if (rule.suspended || rule.outputs.length === 0 || rule.stops.length > 0) return
    rule.retire({ reason: 'loop', why: texts.looped })
    this.#context.notices.raise({
      key: ruleKey(rule.id, 'loop'),
      severity: 'critical',
      message: texts.loop({ rule: rule.id, output: deviceText({ id: output }) }),
    })
  }

  /** No event reports a jump of the wall clock, so rules read it each minute instead of using long timers. */
  #tickEachMinute(rules: readonly Rule[]): void {
    const { clock, turns } = this.#context
    this.#cancelTick?.()
    if (rules.length === 0) return
    this.#cancelTick = clock.after(MINUTE - (clock.now() % MINUTE), () => {
      this.#tickEachMinute(rules)
      turns.take(() => this.#update(rules))
    })
  }
}
