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
  type RuleConfig,
  type RuleStep,
  startedBy,
  stepsOf,
  switchedBy,
} from './rule-config.ts'
import type { SavedValues } from './saved.ts'
import type { TurnQueue } from './turn-queue.ts'
import { ruleKey } from '../../base/protocol/rule-keys.ts'
import { ownersText } from '../../base/texts.ts'
import type { Reason } from '../action.ts'
import { reasonOf, valueText } from './reasons.ts'
import { type Message, word } from '../../base/messages.ts'
import { fill } from '../../base/template.ts'
import type { StepAlert, StepContext } from '../steps/kind.ts'
import { checkDeclared } from '../steps/kinds.ts'
import { messageOf } from '../../base/errors.ts'
import type { Uses } from '../../base/services.ts'
import type { StartingRule } from '../ports.ts'

export interface RuleContext extends Uses<'clock' | 'timeline' | 'log'> {
  readonly inputs: Inputs
  readonly arbiter: Arbiter
  /** When each rule last moved an output or raised an alert. */
  readonly acted: SavedValues<number>
  readonly notices: RuleAlerts
  readonly turns: TurnQueue
}

export interface RuleState extends StartingRule {
  readonly outputs: readonly string[]
  /** The outputs that the rule wants, but that the guard, a stop rule, a pause or another run withholds. */
  readonly waitingFor: readonly string[]
  /** These are wall times. `firedAt` is when the rule last moved an output or raised an alert. */
  readonly firedAt?: number | undefined
  readonly missedAt?: number | undefined
}

/** What every rule has: inputs to read, and steps to take. Subclasses decide when. */
export abstract class Rule {
  readonly id: string
  readonly config: RuleConfig
  outputs: readonly string[] = []
  alerts: readonly (StepAlert & { readonly key: string; readonly step: RuleStep })[] = []
  terms: readonly Term[] = []
  protected readonly context: RuleContext
  protected steps: readonly RuleStep[] = []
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
  }

  protected abstract evaluate(): void
  protected abstract describe(): Pick<RuleState, 'state' | 'nextAt' | 'missedAt'>
  /** Gives the rule's condition with the present values, or its schedule. */
  protected abstract standing(): Reason
  /** Forgets its timers, and leaves outputs as they are. */
  abstract stop(): void

  /** This is called for each profile, since units and the zone can change under an unchanged rule. */
  bind(names: Names, zone: string): void {
    const { when, until } = this.config
    this.zone = zone
    this.steps = stepsOf(this.config, names)
    this.outputs = switchedBy(this.config, names)
    this.alerts = this.steps
      .flatMap(step => (step.alert ? { ...step.alert, step } : []))
      .map((alert, index) => ({
        ...alert,
        key: index === 0 ? ruleKey(this.id) : ruleKey(this.id, index + 1),
      }))
    this.#starts = startedBy(this.config, names)
    this.when = when === undefined ? undefined : parseCondition(when, names)
    this.until = until === undefined ? undefined : parseCondition(until, names)
    this.terms = [...(this.when?.terms ?? []), ...(this.until?.terms ?? [])]
    this.#names = names
  }

  /** The outputs for which this is a stop rule. */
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

  /** Ends the rule for good, and releases all that it holds or started. */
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

  /** The values on which the rule's condition is judged. */
  protected get values(): Values {
    return this.context.inputs
  }

  protected truthOf(condition: Condition | undefined, otherwise: boolean): Truth {
    return condition ? truthOf(condition, this.values) : otherwise
  }

  protected explain(condition: Condition, { negated = false } = {}): Reason {
    const text = negated ? `not (${condition.text})` : condition.text
    return reasonOf({ ...condition, text }, this.context.inputs, this.#names)
  }

  protected get blind(): boolean {
    return this.context.inputs.anyAre('failed', this.terms)
  }

  protected get onFailure(): NonNullable<RuleConfig['onFailure']> {
    return this.config.onFailure ?? 'release'
  }

  protected hold(reason: Wish['reason']): void {
    for (const id of heldBy(this.config)) {
      this.context.arbiter.output(id)?.want({ rule: this.id, kind: 'hold', level: this.config.level, reason })
    }
  }

  /** Takes the steps all at once. One that fails keeps no other from being taken. */
  protected take(steps: readonly RuleStep[], wish: Pick<Wish, 'reason' | 'startBy' | 'repeated'>): void {
    let isOver = false
    const contextOf = (step: RuleStep): StepContext => ({
      switch: switching => {
        // A wish that came later could outlast the rule's condition.
        if (isOver) throw new Error('A step of a rule tried to switch after waiting.')
        checkDeclared(switching, step.switches)
        const { output, forMs, level } = switching
        // A stop rule keeps this output safe for as long as it lasts, so the step needs no wish.
        if (this.stops.includes(output)) return
        const kind = makesSafe(switching, this.#names) ? 'end' : 'run'
        this.context.arbiter.output(output)?.want({ ...wish, rule: this.id, kind, forMs, level })
      },
      alert: () => {
        const own = this.alerts.filter(alert => alert.step === step)
        if (!wish.repeated) this.#tell(isScheduled(this.config) ? 'announce' : 'raise', own)
      },
    })
    const run = async (step: RuleStep): Promise<void> => step.kind.run(step.input, contextOf(step))
    for (const step of steps)
      run(step).catch((error: unknown) =>
        this.context.log.error('A rule failed', { rule: this.id, error: messageOf(error) }),
      )
    isOver = true
  }

  /** Takes over alerts from before a restart or an edit, to quote present values without awaiting `for`. */
  adoptAlerts(): void {
    const raised = this.alerts.filter(({ key }) => this.context.notices.isRaised(key))
    this.#tell('raise', raised)
  }

  #tell(how: 'raise' | 'announce', alerts: Rule['alerts']): void {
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
    return fill(text, name => {
      const term = this.#names.term(name)
      return word(valueText(term, this.context.inputs.valueOf(term), this.when?.root), language)
    })
  }

  #arbiters(): OutputArbiter[] {
    return this.outputs.flatMap(id => this.context.arbiter.output(id) ?? [])
  }
}
