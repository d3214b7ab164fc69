import type { Clock } from '../../base/clock.ts'
import type { Log } from '../../base/log.ts'
import type { Notice } from '../../base/notices.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import type { RuleAlerts } from './alerts.ts'
import type { Arbiter } from '../arbiter/arbiter.ts'
import type { Wish } from '../arbiter/claims.ts'
import type { OutputArbiter } from '../arbiter/output-arbiter.ts'
import type { Requester } from '../arbiter/requester.ts'
import { type Condition, type Term, type Truth, truthOf, type Values } from '../expressions/expression.ts'
import type { Inputs } from './inputs.ts'
import { Names } from '../expressions/names.ts'
import { parseCondition } from '../expressions/parser.ts'
import {
  heldBy,
  isScheduled,
  makesSafe,
  PLACEHOLDER,
  type RuleConfig,
  startedBy,
  type Step,
  switchedBy,
} from './rule-config.ts'
import type { Saved } from './saved.ts'
import type { Turns } from './turns.ts'
import { ruleKey } from '../../base/protocol/rule-keys.ts'
import { ownersText } from '../../base/texts.ts'
import type { Reason } from '../action.ts'
import { reasonOf, valueText } from './reasons.ts'
import { type Message, word } from '../../base/messages.ts'

export interface RuleContext {
  readonly inputs: Inputs
  readonly arbiter: Arbiter
  /** When each rule last moved an output or raised an alert. */
  readonly acted: Saved<number>
  readonly notices: RuleAlerts
  readonly turns: Turns
  readonly clock: Clock
  readonly timeline: Timeline
  readonly log: Log
}

export interface RuleState {
  readonly id: string
  /**
   * `pending`: true, but not yet for long enough. `unknown`: an input has not been read, or needs more data.
   * `failed`: an input has failed. `suspended`: it switched outputs in a loop.
   */
  readonly state: 'idle' | 'pending' | 'active' | 'unknown' | 'failed' | 'suspended'
  /** The condition with its present values, or the schedule. */
  readonly condition: string
  readonly outputs: readonly string[]
  /** Outputs that it wants, but that the guard, a stop rule, a pause or someone else's run keeps from it. */
  readonly waitingFor: readonly string[]
  /** Wall times. `firedAt` is when it last moved an output or raised an alert. */
  readonly firedAt?: number | undefined
  readonly nextAt?: number | undefined
  readonly missedAt?: number | undefined
}

/** What every rule has: inputs to read, and steps to take. Subclasses decide when. */
export abstract class Rule {
  readonly id: string
  readonly config: RuleConfig
  readonly outputs: readonly string[]
  /** Each has the owner's words, with their placeholders. */
  readonly alerts: readonly (Pick<Notice, 'key' | 'severity'> & { en: string; ru?: string | undefined })[]
  terms: readonly Term[] = []
  protected readonly context: RuleContext
  protected zone = 'UTC'
  protected when: Condition | undefined
  protected until: Condition | undefined
  #names = new Names({ sensors: [], outputs: [] })
  #starts: readonly string[] = []
  #suspended = false

  constructor(id: string, config: RuleConfig, context: RuleContext) {
    this.id = id
    this.config = config
    this.context = context
    this.outputs = switchedBy(config)
    this.alerts = (config.then ?? [])
      .flatMap(({ alert: en, ru, severity = 'warning' }) => (en === undefined ? [] : { en, ru, severity }))
      .map((alert, index) => ({ key: index === 0 ? ruleKey(id) : ruleKey(id, index + 1), ...alert }))
  }

  protected abstract evaluate(): void
  protected abstract describe(): Pick<RuleState, 'state' | 'nextAt' | 'missedAt'>
  /** Its condition with the present values, or its schedule. */
  protected abstract standing(): Reason
  /** Forgets its timers, and leaves outputs as they are. */
  abstract stop(): void

  /** Called for each profile, since units and the zone can change under an unchanged rule. */
  bind(names: Names, zone: string): void {
    const { when, until } = this.config
    this.zone = zone
    this.#starts = startedBy(this.config, names)
    this.when = when === undefined ? undefined : parseCondition(when, names)
    this.until = until === undefined ? undefined : parseCondition(until, names)
    this.terms = [...(this.when?.terms ?? []), ...(this.until?.terms ?? [])]
    this.#names = names
  }

  /** The outputs for which it is a stop rule. */
  get stops(): readonly string[] {
    return []
  }

  get wouldStop(): boolean {
    return false
  }

  get requester(): Requester {
    return {
      id: this.id,
      starts: this.#starts,
      holds: heldBy(this.config),
      scheduled: isScheduled(this.config),
      channels: this.terms.flatMap(term => (term.kind === 'output' ? [] : term.channel)),
      alertKeys: this.alerts.map(({ key }) => key),
      explain: () => this.standing(),
    }
  }

  get suspended(): boolean {
    return this.#suspended
  }

  update(): void {
    if (!this.#suspended) this.evaluate()
  }

  /** For good: releases all that it holds or started. */
  retire(reason: Reason): void {
    this.#suspended = true
    this.stop()
    this.withdraw(reason, 'end')
  }

  state(): RuleState {
    const waitingFor = this.#arbiters()
      .filter(output => output.waits(this.id))
      .map(({ config }) => config.id)
    const state = {
      id: this.id,
      ...this.describe(),
      condition: this.standing().reason,
      outputs: this.outputs,
      waitingFor,
      firedAt: this.context.acted.get(this.id),
    }
    return this.#suspended ? { ...state, state: 'suspended' } : state
  }

  /** What its condition is judged on. */
  protected get values(): Values {
    return this.context.inputs
  }

  protected truthOf(condition: Condition | undefined, otherwise: boolean): Truth {
    return condition ? truthOf(condition, this.values) : otherwise
  }

  protected explain(condition: Condition, { negated = false } = {}): Reason {
    return reasonOf(
      negated ? { ...condition, text: `not (${condition.text})` } : condition,
      this.context.inputs,
      this.#names,
    )
  }

  protected get blind(): boolean {
    return this.context.inputs.anyFailed(this.terms)
  }

  protected get onFailure(): NonNullable<RuleConfig['onFailure']> {
    return this.config.onFailure ?? 'release'
  }

  protected hold(reason: Wish['reason']): void {
    for (const id of heldBy(this.config)) {
      this.context.arbiter.output(id)?.want({ rule: this.id, kind: 'hold', level: this.config.level, reason })
    }
  }

  protected switchOutputs(steps: readonly Step[], wish: Pick<Wish, 'reason' | 'startBy' | 'repeated'>): void {
    for (const step of steps) {
      const output = this.context.arbiter.output(step.turnOn ?? step.turnOff ?? '')
      const kind = output && makesSafe(step, output.config) ? 'end' : 'run'
      output?.want({ ...wish, rule: this.id, kind, forMs: step.for, level: step.level })
    }
  }

  /** An alert left by an earlier run, or by the rule before its edit, quotes present values without waiting for `for`. */
  adoptAlerts(): void {
    const raised = this.alerts.filter(({ key }) => this.context.notices.isRaised(key))
    this.tell('raise', raised)
  }

  protected tell(how: 'raise' | 'announce', alerts = this.alerts): void {
    const { notices, acted, clock } = this.context
    for (const { key, severity, en, ru } of alerts) {
      const worded = (): Message => ownersText({ en: this.#fill(en, 'en'), ru: ru && this.#fill(ru, 'ru') })
      if (!notices.isRaised(key)) acted.set(this.id, clock.now(), 'defer')
      notices[how]({
        key,
        severity,
        message: worded(),
        current: () => (this.#suspended || this.context.inputs.stopped ? undefined : worded()),
      })
    }
  }

  protected withdraw(reason: Reason, runs: 'finish' | 'end'): void {
    for (const output of this.#arbiters()) output.withdraw(this.id, reason, runs)
  }

  #fill(text: string, language: string): string {
    return text.replace(PLACEHOLDER, (_, name: string) => {
      const term = this.#names.term(name)
      return word(valueText(term, this.context.inputs.valueOf(term), this.when?.root), language)
    })
  }

  #arbiters(): OutputArbiter[] {
    return this.outputs.flatMap(id => this.context.arbiter.output(id) ?? [])
  }
}
