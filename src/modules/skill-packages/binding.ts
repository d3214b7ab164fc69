/** Finds this agent's devices for a package that knows only their kinds. */
import type { BaseProfile, ChannelConfig, OutputConfig } from '../../base/profile/profile.ts'
import { HerculesError } from '../../base/errors.ts'
import { fold } from '../../base/language.ts'
import { channelsOf } from '../../assistant/tools/choices.ts'
import type { Package } from './package.ts'
import type { Need } from './schema.ts'
import { texts } from './texts.ts'
import type { Message } from '../../base/messages.ts'

/** These kinds do not say what a device is for: the only "switch" may be a door lock. */
const VAGUE_KINDS = ['switch', 'state', 'other']

/** The id of a device for each entry under `devices`. */
export type Binding = Readonly<Record<string, string>>

export function candidatesFor(need: Need, profile: BaseProfile): (ChannelConfig | OutputConfig)[] {
  if (need.type === 'output') {
    return profile.outputs.filter(
      it => (need.kind?.includes(it.kind) ?? true) && (it.dimmable || !need.dimmable),
    )
  }
  return channelsOf(profile).filter(
    it => (need.kind?.includes(it.quantity) ?? true) && (need.unit ?? it.unit) === it.unit,
  )
}

/** Prefers the owner's choice, then the last version's device, so a skill never changes device unasked. */
export function bind(skill: Package, profile: BaseProfile, before: Binding = {}): Binding {
  const kept = new Map([...Object.entries(before), ...skill.local.devices])
  const pairs = [...skill.devices].map(
    ([name, need]) => [name, deviceFor(name, need, kept.get(name), profile)] as const,
  )
  const twice = pairs.find(([, id], at) => pairs.findIndex(([, other]) => other === id) < at)
  if (!twice) return Object.fromEntries(pairs)
  throw choose(twice[0], texts.usedTwice({ id: twice[1] }))
}

function deviceFor(name: string, need: Need, chosen: string | undefined, profile: BaseProfile): string {
  const candidates = candidatesFor(need, profile)
  const ids = candidates.map(({ id }) => id)
  if (ids.length === 0) throw noDevice(name, need)
  if (chosen !== undefined) {
    if (ids.includes(chosen)) return chosen
    throw choose(name, texts.wrongDevice({ name, chosen, need: described(need), ids }))
  }
  const isTelling = need.kind?.every(kind => !VAGUE_KINDS.includes(kind))
  const called = candidates.filter(({ id, names }) => [id, ...names].some(it => fold(it) === fold(name)))
  const [only, another] = isTelling && ids.length === 1 ? candidates : called
  if (only && !another) return only.id
  throw choose(name, texts.severalFit({ name, need: described(need), ids }))
}

export function noDevice(name: string, need: Need): HerculesError {
  return new HerculesError('NO_DEVICE', texts.noDevice({ name, need: described(need) }))
}

function choose(name: string, cause: Message): HerculesError {
  return new HerculesError('CHOOSE_DEVICE', texts.chooseDevice({ name, cause }))
}

function described(need: Need): Message {
  const kind = need.kind ? texts.ofKind({ kinds: need.kind }) : ''
  if (need.type === 'output') return texts.anOutput({ kind, dimmable: need.dimmable ?? false })
  return texts.aChannel({ kind, unit: need.unit ?? '' })
}
