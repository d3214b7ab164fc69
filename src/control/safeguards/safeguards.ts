import type { Lock, Refusal } from '../action.ts'
import type { GuardedSwitches, Readings } from '../ports.ts'
import type { Expectation, OutputConfig } from '../../base/profile/profile.ts'
import { digestOf } from '../../base/digest.ts'
import { asIfRunning, type Condition, explain, truthOf, type Values } from '../expressions/expression.ts'
import { bySource, type Reader, sourceOf } from '../rules/inputs.ts'
import type { Names } from '../expressions/names.ts'
import { parseCondition } from '../expressions/parser.ts'
import { SavedValues } from '../rules/saved.ts'
import type { TurnQueue } from '../rules/turn-queue.ts'
import { EffectWatch, type Wait } from './effect-watch.ts'
import { effectOf } from './effect.ts'
import { texts } from '../texts.ts'
import { deviceText, durationText } from '../../base/texts.ts'
import type { Uses } from '../../base/services.ts'

interface SafeguardsOptions extends Uses<'notices' | 'store' | 'clock'> {
  readonly inputs: Values
  readonly readings: Readings
  readonly switches: GuardedSwitches
  readonly turns: TurnQueue
  /** What the output requires has become true, false or unknown, or its lock is gone. */
  readonly changed: (output: string) => void
}

interface Watched extends Reader {
  readonly config: OutputConfig
  readonly requires: readonly Condition[]
  readonly effects: readonly EffectWatch[]
  standing?: 'met' | 'unmet' | 'unknown'
}

const lockKey = (output: string): string => `lock:${output}`
const effectKey = (output: string, index: number): string =>
  `expect:${output}${index > 0 ? `:${index + 1}` : ''}`
/** The id includes a digest, so that an edited expectation starts afresh. */
const waitId = (output: string, expectation: Expectation): string => `${output} ${digestOf(expectation)}`

/** Judges what outputs require and expect, for the guard, which enforces the result. */
export class Safeguards {
  readonly #options: SafeguardsOptions
  readonly #waits: SavedValues<Wait>
  #outputs = new Map<string, Watched>()
  /** The outputs that each channel or output bears on. */
  #bySource = new Map<string, Watched[]>()

  constructor(options: SafeguardsOptions) {
    this.#options = options
    this.#waits = new SavedValues(options.store, 'expect')
  }

  get readers(): Reader[] {
    return [...this.#outputs.values()]
  }

  get alertKeys(): string[] {
    return [...this.#outputs].flatMap(([id, { effects }]) => [
      lockKey(id),
      ...effects.map((_, index) => effectKey(id, index)),
    ])
  }

  /** Call `update` once the inputs follow the new profile too. */
  configure(configs: readonly OutputConfig[], names: Names): void {
    this.stop()
    this.#outputs = new Map(configs.map(config => [config.id, this.#watch(config, names)]))
    this.#waits.keepOnly(new Set(configs.flatMap(({ id, expect }) => expect.map(each => waitId(id, each)))))
    this.#bySource = bySource(this.#outputs.values(), it => [it.config.id, ...it.terms.map(sourceOf)])
  }

  /** Judges the outputs that depend on `source`, or all of them. */
  update(source?: string): void {
    const { switches, changed } = this.#options
    for (const output of source === undefined ? this.#outputs.values() : (this.#bySource.get(source) ?? [])) {
      const { id } = output.config
      const refusal = this.refusal(id)
      if (refusal && switches.awayMs(id) !== undefined) switches.block(id, refusal)
      for (const effect of output.effects) effect.update()
      if (source === undefined) this.#tellOfLock(id)
      const before = output.standing
      output.standing = refusal ? (refusal.unknown ? 'unknown' : 'unmet') : 'met'
      if (output.standing !== before) changed(id)
    }
  }

  /** Why the output may not run, unless all that it requires is known to be true. */
  refusal(id: string): Refusal | undefined {
    const { inputs } = this.#options
    const values = asIfRunning(inputs, new Map([[id, 1]]))
    const requires = this.#outputs.get(id)?.requires ?? []
    const unmet = requires.find(condition => truthOf(condition, values) === false)
    const failing = unmet ?? requires.find(condition => truthOf(condition, values) === undefined)
    return (
      failing && { code: 'BLOCKED', condition: explain(failing, inputs), unknown: unmet ? undefined : true }
    )
  }

  /** Clears the output's lock, and returns whether it had one. */
  async unlock(id: string): Promise<boolean> {
    const { switches, changed } = this.#options
    if (!switches.lockOf(id)) return false
    const saved = switches.unlock(id)
    this.#tellOfLock(id)
    changed(id)
    await saved
    return true
  }

  stop(): void {
    for (const { effects } of this.#outputs.values()) for (const effect of effects) effect.stop()
  }

  #watch(config: OutputConfig, names: Names): Watched {
    const { id } = config
    const { switches, notices } = this.#options
    const requires = config.requires.map(text => parseCondition(text, names))
    const expected = config.expect.map(expectation => ({ expectation, effect: effectOf(expectation, names) }))
    const effects = expected.map(({ expectation, effect }, index) => {
      const formerId = switches.formerId(id)
      this.#waits.rename(formerId && waitId(formerId, expectation), waitId(id, expectation))
      const key = effectKey(id, index)
      const onMissed = (missed: Lock): void => {
        if (expectation.otherwise === 'alert')
          return notices.raise({
            key,
            severity: 'warning',
            message: texts.noEffect(missedEffect(id, missed)),
          })
        switches.lock(id, missed)
        this.#tellOfLock(id)
      }
      const saved = this.#waits.slot(waitId(id, expectation))
      const watched = { output: id, effect, withinMs: expectation.within, saved }
      return new EffectWatch({ ...this.#options, ...watched, onSeen: () => notices.resolve(key), onMissed })
    })
    const terms = [...requires, ...expected.map(({ effect }) => effect)].flatMap(each => each.terms)
    return { id: texts.guardOf({ output: id }), terms, alerts: [], config, requires, effects }
  }

  #tellOfLock(id: string): void {
    const { switches, notices } = this.#options
    const lock = switches.lockOf(id)
    if (lock)
      notices.raise({ key: lockKey(id), severity: 'critical', message: texts.locked(missedEffect(id, lock)) })
    else notices.resolve(lockKey(id))
  }
}

function missedEffect(id: string, { condition, withinMs }: Lock): Parameters<typeof texts.locked>[0] {
  return { output: deviceText({ id }), time: durationText(withinMs), condition }
}
