import { isDeepStrictEqual } from 'node:util'
import type { Action } from '../devices/action.ts'
import type { Readings, Switches } from '../devices/ports.ts'
import type { BaseProfile } from '../profile/profile.ts'
import type { Cancel } from '../runtime/clock.ts'
import { MINUTE } from '../runtime/duration.ts'
import type { Log } from '../runtime/log.ts'
import type { Notices } from '../runtime/notices.ts'
import { RuleAlerts } from './alerts.ts'
import { ConditionalRule } from './conditional-rule.ts'
import { failureKey, Inputs, sourceOf } from './inputs.ts'
import { Names } from './names.ts'
import { Outputs } from './outputs.ts'
import { refusalKeys } from './refusals.ts'
import { heldBy, isScheduled, type RuleConfig, type RuleConfigs } from './rule-config.ts'
import type { Rule, RuleContext, RuleState } from './rule.ts'
import { Saved } from './saved.ts'
import { type SavedProgress, ScheduledRule } from './scheduled-rule.ts'
import type { Steward } from './steward.ts'
import type { TrendsOptions } from './trends.ts'
import { Turns } from './turns.ts'

export type { RuleState }

/** This many moves in a row, each caused by the one before and by nothing else, are a loop. */
const LONGEST_CHAIN = 16

export interface RulesOptions extends TrendsOptions {
  readonly readings: Readings
  readonly switches: Switches
  readonly notices: Notices
  readonly log: Log
}

/** Runs a profile's rules: hands each event to the rules that it concerns. */
export class Rules {
  readonly #options: RulesOptions
  readonly #context: RuleContext
  readonly #alerts: RuleAlerts
  readonly #progress: Saved<SavedProgress>
  #rules = new Map<string, Rule>()
  /** The rules that read each channel or output. */
  #readers = new Map<string, Rule[]>()
  #subscriptions: Cancel[] = []
  #cancelTick: Cancel | undefined

  constructor(options: RulesOptions) {
    const alerts = new RuleAlerts(options.notices, options.store)
    const turns = new Turns(() => outputs.settle(), options.log)
    const overdue = (channel: string): void => turns.take(() => this.#update(this.#readers.get(channel)))
    const inputs = new Inputs({ ...options, alerts, overdue })
    const outputs: Outputs = new Outputs({
      ...options,
      notices: alerts,
      turns,
      overrideEnded: steward => this.#resume(steward),
    })
    this.#options = options
    this.#alerts = alerts
    this.#context = { ...options, notices: alerts, inputs, outputs, turns }
    this.#progress = new Saved(options.store, 'schedule')
  }

  /** `rules` must have passed the section's check against this profile. */
  start(profile: BaseProfile, rules: RuleConfigs): void {
    const { readings, switches } = this.#options
    const { turns, inputs } = this.#context
    this.#subscriptions = [
      readings.events.subscribe(event =>
        turns.take(() => {
          inputs.record(event)
          this.#update(this.#readers.get(event.channel))
        }),
      ),
      switches.actions.subscribe(action => turns.take(() => this.#follow(action))),
    ]
    this.configure(profile, rules)
  }

  /** Call once channels and outputs follow the new profile. An unchanged rule carries on as it was. */
  configure(profile: BaseProfile, configs: RuleConfigs): void {
    const { turns, inputs, outputs } = this.#context
    turns.take(() => {
      const names = new Names(profile)
      outputs.configure(profile.outputs)
      const added = this.#replaceRules(configs)
      const rules = [...this.#rules.values()]
      for (const rule of rules) rule.bind(names, profile.agent.timezone)
      this.#index(rules)
      this.#progress.keepOnly(this.#rules)
      inputs.configure(profile.sensors, rules, names)
      this.#resolveOrphans(profile)
      this.#update(added)
      this.#tickEachMinute(rules.filter(({ config }) => isScheduled(config) || config.during || config.days))
    })
  }

  /** Leaves outputs as they are: the guard makes them safe. */
  stop(): void {
    for (const cancel of this.#subscriptions.splice(0)) cancel()
    this.#cancelTick?.()
    for (const rule of this.#rules.values()) rule.stop()
    this.#context.outputs.stop()
    this.#context.inputs.stop()
  }

  /** Has rules leave an output to its owner for `forMs`; 0 hands it back. Returns whether any rule switches it. */
  override(output: string, forMs: number): boolean {
    const used = [...this.#rules.values()].some(rule => rule.outputs.includes(output))
    if (used || forMs === 0) this.#context.outputs.override(output, forMs)
    return used
  }

  overrideLeft(output: string): number | undefined {
    return this.#context.outputs.overrideLeft(output)
  }

  /** Those in force, wherever they came from. */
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
    for (const [id, rule] of before) if (this.#rules.get(id) !== rule) rule.retire('reload')
    return [...this.#rules.values()].filter(rule => before.get(rule.id) !== rule)
  }

  #newRule(id: string, config: RuleConfig): Rule {
    return isScheduled(config)
      ? new ScheduledRule(id, config, this.#context, this.#progress)
      : new ConditionalRule(id, config, this.#context)
  }

  #index(rules: readonly Rule[]): void {
    this.#readers = new Map()
    for (const rule of rules) {
      for (const source of new Set(rule.terms.map(sourceOf))) {
        this.#readers.set(source, [...(this.#readers.get(source) ?? []), rule])
      }
    }
  }

  #resolveOrphans({ sensors }: BaseProfile): void {
    const lasting = [...this.#rules.values()].filter(rule => !isScheduled(rule.config))
    const owned = new Set([
      ...sensors.map(({ id }) => failureKey(id)),
      ...lasting.flatMap(({ alerts }) => alerts.map(({ key }) => key)),
      ...lasting.flatMap(({ id, outputs }) => outputs.flatMap(output => refusalKeys(id, output))),
    ])
    for (const key of this.#alerts.raisedKeys()) if (!owned.has(key)) this.#alerts.resolve(key)
  }

  #update(rules: readonly Rule[] = [], depth = 0): void {
    this.#context.outputs.atDepth(depth, () => {
      for (const rule of rules) rule.update()
    })
  }

  #follow(action: Action): void {
    if (action.outcome !== 'done') return
    const { outputs } = this.#context
    outputs.observe(action)
    if (!action.changed || action.code === 'SHUTDOWN') return
    const readers = this.#readers.get(action.output) ?? []
    const depth = outputs.depthOf(action)
    if (depth >= LONGEST_CHAIN) for (const rule of readers) this.#suspend(rule, action.output)
    this.#update(readers, depth)
  }

  #suspend(rule: Rule, output: string): void {
    if (rule.suspended || rule.outputs.length === 0) return
    rule.retire('loop')
    this.#alerts.raise({
      key: `rule:${rule.id}:loop`,
      severity: 'critical',
      message: `Rule ${rule.id} is suspended: it reads ${output}, which rules were switching in a loop. Add "for" or change the condition, then reload the profile.`,
    })
  }

  /** An output that a rule holds follows that rule again, on or off. Any other stays as its owner left it. */
  #resume(steward: Steward): void {
    const holder = [...this.#rules.values()].find(rule => heldBy(rule.config).includes(steward.output.id))
    if (holder) steward.takeOver(holder.id, `override ended, ${holder.state().condition}`)
  }

  /** Nothing tells of a step of the wall clock, so it is read afresh each minute and no long timer trusts it. */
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
