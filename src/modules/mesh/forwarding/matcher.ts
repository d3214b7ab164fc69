import { hash } from 'node:crypto'
import type { Intent } from '../../../assistant/grammar/intent.ts'
import { writes } from '../../../assistant/grammar/meaning.ts'
import { createUnderstander } from '../../../assistant/grammar/understand.ts'
import { triggerFinder } from '../../../assistant/triggers/advertised.ts'
import type { Manifest } from '../../../base/protocol/manifest.ts'
import type { Candidate } from './router.ts'

export interface Fit extends Pick<Candidate, 'match' | 'acts' | 'cost' | 'likeness'> {
  /** The topic under which the peer's past success is counted. */
  readonly topic: string
}

export interface Wanted {
  readonly text: string
  /** A capability's name, or `ask`. */
  readonly intent: string
  readonly mayUseModel: boolean
}

/** Tells from a manifest whether its agent would understand a sentence, by parsing it as that agent would. */
class Matcher {
  readonly #manifest: Manifest
  readonly #understand: (text: string) => Intent | undefined
  readonly #triggered: (text: string) => string | undefined
  readonly #likeness: string

  constructor(manifest: Manifest) {
    const { displayName, capabilities, vocabulary } = manifest
    this.#manifest = manifest
    this.#understand = vocabulary ? createUnderstander(vocabulary) : () => undefined
    this.#triggered = triggerFinder(manifest)
    const declared = JSON.stringify([displayName, capabilities, vocabulary?.sensors, vocabulary?.outputs])
    this.#likeness = hash('sha256', declared)
  }

  fit({ text, intent, mayUseModel }: Wanted): Fit {
    const { capabilities, gateway, models } = this.#manifest
    // `acts` is true by default, since a sentence that was not parsed here might change something.
    const fit = (match: Fit['match'], topic = intent, acts = true, cost = 0): Fit => ({
      match,
      topic,
      acts,
      cost,
      likeness: this.#likeness,
    })
    if (intent === 'ask' || capabilities.some(({ name }) => name === intent)) {
      const meant = this.#understand(text)
      if (meant && meant.kind !== 'unmeasured') return fit('devices', meant.kind, writes(meant))
      const triggered = this.#triggered(text)
      if (triggered) return fit('trigger', triggered)
      if (intent !== 'ask' && !gateway) return fit('capability')
    }
    if (gateway) return fit('gateway')
    if (!mayUseModel || intent !== 'ask' || models.primary === null) return fit(undefined)
    return fit('model', intent, true, models.primary.startsWith('ollama/') ? 0.5 : 1)
  }
}

const matchers = new WeakMap<Manifest, Matcher>()

export function fitOf(manifest: Manifest, wanted: Wanted): Fit {
  const matcher = matchers.get(manifest) ?? new Matcher(manifest)
  matchers.set(manifest, matcher)
  return matcher.fit(wanted)
}
