/** Finds this agent's devices for a package that knows only their kinds. */
import type { BaseProfile, ChannelConfig, OutputConfig } from '../../base/profile/profile.ts'
import { HerculesError } from '../../base/errors.ts'
import { fold } from '../../base/language.ts'
import { channelsOf } from '../../assistant/tools/choices.ts'
import type { Package } from './package.ts'
import type { Need } from './schema.ts'

/** These say nothing of what a device is for: the only "switch" may be a door lock. */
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

/** The owner's choice comes first, then what the last version used. A skill never moves to another device by itself. */
export function bind(skill: Package, profile: BaseProfile, before: Binding = {}): Binding {
  const kept = new Map([...Object.entries(before), ...skill.local.devices])
  const pairs = [...skill.devices].map(
    ([name, need]) => [name, deviceFor(name, need, kept.get(name), profile)] as const,
  )
  const twice = pairs.find(([, id], at) => pairs.findIndex(([, other]) => other === id) < at)
  if (!twice) return Object.fromEntries(pairs)
  throw choose(twice[0], `${twice[1]} would stand for two of the skill's devices.`)
}

function deviceFor(name: string, need: Need, chosen: string | undefined, profile: BaseProfile): string {
  const candidates = candidatesFor(need, profile)
  const ids = candidates.map(({ id }) => id)
  if (ids.length === 0) throw noDevice(name, need)
  if (chosen !== undefined) {
    if (ids.includes(chosen)) return chosen
    throw choose(
      name,
      `{${name}} is set to "${chosen}", which is not ${described(need)} here. These are: ${ids.join(', ')}.`,
    )
  }
  const isTelling = need.kind?.every(kind => !VAGUE_KINDS.includes(kind))
  const called = candidates.filter(({ id, names }) => [id, ...names].some(it => fold(it) === fold(name)))
  const [only, another] = isTelling && ids.length === 1 ? candidates : called
  if (only && !another) return only.id
  throw choose(name, `{${name}} needs ${described(need)}, and could be: ${ids.join(', ')}.`)
}

export function noDevice(name: string, need: Need): HerculesError {
  const fix = 'Add one to the profile, or say there what an existing device is.'
  return new HerculesError('NO_DEVICE', `{${name}} needs ${described(need)}, and this agent has none. ${fix}`)
}

function choose(name: string, cause: string): HerculesError {
  const fix = `Choose with --device ${name}=ID when importing, or in local.json: { "devices": { "${name}": "ID" } }.`
  return new HerculesError('CHOOSE_DEVICE', `${cause} ${fix}`)
}

function described(need: Need): string {
  const kind = need.kind ? ` of kind ${need.kind.join(' or ')}` : ''
  if (need.type === 'output') return `${need.dimmable ? 'a dimmable' : 'an'} output${kind}`
  return `a channel${kind}${need.unit === undefined ? '' : ` in ${need.unit}`}`
}
