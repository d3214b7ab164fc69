import type { Clock } from '../../base/clock.ts'
import type { Log } from '../../base/log.ts'
import type { Notice, Wording } from '../../base/notices.ts'
import type { Timeline } from '../../base/store/timeline.ts'
import type { RuleAlerts } from './alerts.ts'
import type { Arbiter } from '../arbiter/arbiter.ts'
import type { Wish } from '../arbiter/claims.ts'
import type { OutputArbiter } from '../arbiter/output-arbiter.ts'
import type { Requester } from '../arbiter/requester.ts'
import {
  type Condition,
  explain,
  show,
  type Term,
  type Truth,
  truthOf,
  type Values,
} from '../expressions/expression.ts'
import type { Inputs } from './inputs.ts'
import type { Names } from '../expressions/names.ts'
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
import { inEnglish } from '../../base/messages.ts'
import { ruleKey } from '../../base/protocol/rule-keys.ts'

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
  readonly alerts: readonly Notice[]
  terms: readonly Term[] = []
  protected readonly context: RuleContext
  protected zone = 'UTC'
  protected when: Condition | undefined
  protected until: Condition | undefined
  #fill = (text: string): string => text
  #starts: readonly string[] = []
  #suspended = false

  constructor(id: string, config: RuleConfig, context: RuleContext) {
    this.id = id
    this.config = config
    this.context = context
    this.outputs = switchedBy(config)
    this.alerts = (config.then ?? [])
      .flatMap(({ alert: message, ru: russian, severity = 'warning' }) =>
        message === undefined ? [] : { message, russian, severity },
      )
      .map((alert, index) => ({ key: index === 0 ? ruleKey(id) : ruleKey(id, index + 1), ...alert }))
  }

  protected abstract evaluate(): void
  protected abstract describe(): Pick<RuleState, 'state' | 'condition' | 'nextAt' | 'missedAt'>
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
    const shown = (term: Term): string => show(term, this.context.inputs.valueOf(term), this.when?.root)
    this.#fill = text => text.replace(PLACEHOLDER, (_, name: string) => shown(names.term(name)))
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
      explain: () => this.describe().condition,
    }
  }

  get suspended(): boolean {
    return this.#suspended
  }

  update(): void {
    if (!this.#suspended) this.evaluate()
  }

  /** For good: releases all that it holds or started. */
  retire(reason: string): void {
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

  protected explain(condition: Condition, { negated = false } = {}): string {
    return explain(
      negated ? { ...condition, text: `not (${condition.text})` } : condition,
      this.context.inputs,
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
    for (const alert of alerts) {
      const { message, russian } = alert
      const worded = (): Wording => ({
        message: this.#fill(inEnglish(message)),
        russian: russian && this.#fill(russian),
      })
      if (!notices.isRaised(alert.key)) acted.set(this.id, clock.now(), 'defer')
      notices[how]({
        ...alert,
        ...worded(),
        current: () => (this.#suspended || this.context.inputs.stopped ? undefined : worded()),
      })
    }
  }

  protected withdraw(reason: string, runs: 'finish' | 'end'): void {
    for (const output of this.#arbiters()) output.withdraw(this.id, reason, runs)
  }

  #arbiters(): OutputArbiter[] {
    return this.outputs.flatMap(id => this.context.arbiter.output(id) ?? [])
  }
}
