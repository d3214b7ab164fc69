/** Turns answers, switchings and alerts into counts, as they happen. */
import type { Action } from '../../control/action.ts'
import { isScheduled, switchedBy } from '../../control/rules/rule-config.ts'
import { stem } from '../../base/stem.ts'
import { wordsOf } from '../../base/words.ts'
import { currentOf, type Package } from '../skill-packages/api.ts'
import { readingsOf, wordingsOf } from '../../assistant/triggers/trigger.ts'
import { hear } from '../../assistant/triggers/words.ts'
import type { Answered } from '../../assistant/agent.ts'
import { editionOf, type Measurements } from './measurements.ts'
import { outcomeOf, sourceOf } from './outcome.ts'
import type { ReflectorParts } from './parts.ts'
import { ruleIn, ruleKey } from '../../base/protocol/rule-keys.ts'

/** Anyone on the network can announce a manifest, so the work that they can cause is bounded. */
const UNLINKED_COMPARED = 8
const NAMES_COMPARED = 200
/** A start that waited for the disk is noted late, so the next can seem a little sooner than `repeat`. */
const REPEAT_SLACK = 0.9

export class Observer {
  readonly #parts: ReflectorParts
  readonly #measurements: Measurements
  /** When each rule last started each output, in monotonic time. */
  readonly #lastStarts = new Map<string, number>()

  constructor(parts: ReflectorParts, measurements: Measurements) {
    this.#parts = parts
    this.#measurements = measurements
  }

  answered(answered: Answered): void {
    const { context, response } = answered
    const { agent, skill = '', via = [] } = response
    const [source, outcome] = [sourceOf(answered), outcomeOf(answered)]
    const entry = source === 'peer' ? undefined : this.#parts.packages.installed.entryOf(skill)
    const version = currentOf(entry?.history)
    this.#measurements.keep({
      lane: version ? editionOf(skill, version) : context.caller.can('manage_skills') ? 'owner' : 'others',
      traceId: context.traceId,
      byOwner: Number(context.caller.can('manage_skills')),
      source,
      name: agent ?? skill,
      triggerAt: entry?.skill ? triggerAt(entry.skill.package, context.reason) : null,
      outcome,
    })
    if (context.effects.tokens > 0) {
      this.#measurements.count('tokens', '', 'spent', context.effects.tokens)
      this.#measurements.count('tokens', '', 'requests')
    }
    if (agent !== undefined && via.length > 1) this.#measurements.count('peer', agent, 'relayed')
    if (response.skill === undefined && source !== 'peer') this.#countWanted(context.reason)
  }

  acted({ by, output, on, changed, outcome }: Action): void {
    const rule = ruleIn(by)
    if (rule === undefined) return
    if (outcome === 'refused') return this.#measurements.count('rule', rule, 'refused')
    const safe = this.#parts.profile().outputs.find(({ id }) => id === output)?.safe
    if (changed && on !== safe) this.#started(rule, output)
  }

  /** Counts an alert as a start if its rule switches nothing. Other rules are counted by their outputs. */
  alerted(key: string): void {
    const rule = ruleIn(key)
    if (rule === undefined || key !== ruleKey(rule)) return
    const config = this.#parts.rules()[rule]
    if (config && switchedBy(config, this.#parts.profile()).length === 0) this.#started(rule, '')
  }

  #started(rule: string, output: string): void {
    const { clock, config, rules } = this.#parts
    const [key, now, settings] = [`${rule} ${output}`, clock.monotonic(), rules()[rule]]
    const since = now - (this.#lastStarts.get(key) ?? -Infinity)
    this.#lastStarts.set(key, now)
    this.#measurements.count('rule', rule, 'starts')
    // The owner chose the pace of a schedule or a `repeat`, so keeping to it is not chatter.
    if (!settings || isScheduled(settings)) return
    const tooSoon = Math.min(config().chatterWithin, (settings.repeat ?? Infinity) * REPEAT_SLACK)
    if (since < tooSoon) this.#measurements.count('rule', rule, 'tooSoon')
  }

  /** Counts each agent that cannot be asked, though the sentence names one of its devices. */
  #countWanted(sentence: string): void {
    const unlinked = this.#parts.unlinked().slice(0, UNLINKED_COMPARED)
    if (unlinked.length === 0) return
    const said = new Set(stemsOf(sentence))
    const isSaid = (name: string): boolean => {
      const stems = stemsOf(name)
      return stems.length > 0 && stems.every(it => said.has(it))
    }
    if (namesIn(this.#parts.profile()).some(isSaid)) return
    for (const { id, manifest } of unlinked) {
      const names = manifest?.vocabulary ? namesIn(manifest.vocabulary).slice(0, NAMES_COMPARED) : []
      if (names.some(isSaid)) this.#measurements.count('peer', id, 'wanted')
    }
  }
}

interface Named {
  readonly id: string
  readonly names: readonly string[]
}

function namesIn(devices: {
  readonly sensors: readonly (Named & { readonly channels: readonly Named[] })[]
  readonly outputs: readonly Named[]
}): string[] {
  const all = [...devices.outputs, ...devices.sensors.flatMap(sensor => [sensor, ...sensor.channels])]
  return all.flatMap(({ id, names }) => [id, ...names])
}

function stemsOf(text: string): string[] {
  return wordsOf(text).map(stem)
}

/** Slots match any words here, so several triggers can fit. The one with the most parts is chosen. */
function triggerAt({ triggers }: Package, sentence: string): number | null {
  const { words } = hear(sentence)
  const fits = triggers.flatMap((trigger, at) =>
    wordingsOf(trigger)
      .filter(wording => readingsOf(wording, words, () => [0]).length > 0)
      .map(({ parts }) => ({ at, size: parts.length })),
  )
  return fits.toSorted((a, b) => b.size - a.size)[0]?.at ?? null
}
