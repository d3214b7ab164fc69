/** Which outputs a few words may stand for. */
import { movesDoor } from '../../base/profile/labels.ts'
import type { OutputConfig } from '../../base/profile/profile.ts'
import type { Lexicon, Name } from './terms.ts'
import { APPLIANCE_WORDS, CROP_WORDS, KIND_WORDS, PLACE_WORDS } from './thesaurus.ts'

export type NamedOutput = Pick<OutputConfig, 'id' | 'names' | 'kind' | 'dimmable'> &
  Partial<Pick<OutputConfig, 'safe'>>

/** What an output does besides going on and off. A verb or a goal may suit only some. */
export const ABILITIES = [
  'opens',
  'glows',
  'dims',
  'wets',
  'airs',
  'heats',
  'shines',
  'sounds',
  'locks',
] as const
type Ability = (typeof ABILITIES)[number]

/** What a sentence may ask for without naming an output: "water the plants", "перекрой воду", "проветри". */
export const PURPOSES = ['watering', 'water', 'airing'] as const
type Purpose = (typeof PURPOSES)[number]

export interface OutputFit {
  /** The outputs that have exactly this name, or the same as `all` if none has. */
  readonly closest: readonly string[]
  readonly all: readonly string[]
  /** At least one output has exactly this name. */
  readonly isNamed: boolean
}

export interface OutputNames {
  readonly ids: readonly string[]
  /** What "everything" switches off: not a fridge or a router, whose safe state is on. */
  readonly dispensable: readonly string[]
  find(words: readonly string[], terms: readonly string[]): OutputFit | undefined
  /** Finds the outputs named after the plants or the plot in these words: "the tomatoes", "zone 2". */
  watering(words: readonly string[], terms: readonly string[]): OutputFit | undefined
  /** Every output that is named after a crop or a bed. */
  readonly plots: readonly string[]
  serving(purpose: Purpose): OutputFit
  can(id: string, ability: Ability): boolean
}

interface Entry extends Record<Ability, boolean> {
  readonly id: string
  readonly names: readonly Name[]
  /** Terms that are enough to name the output. */
  readonly heads: readonly string[]
  /** Terms that may accompany one of `heads`, but do not name the output alone. */
  readonly qualifiers: readonly string[]
  readonly purposes: readonly Purpose[]
  /** The output's names that tell what it waters. */
  readonly plotNames: readonly Name[]
}

/** Among plants, a plain lamp is also "the grow light", and a plain valve "the irrigation valve". */
const GARDEN_TERMS: Partial<Record<NamedOutput['kind'], Pick<Entry, 'heads' | 'qualifiers'>>> = {
  light: { heads: ['growlight'], qualifiers: ['grow'] },
  valve: { heads: [], qualifiers: ['watering'] },
}

const AIRING_WORDS = ['airing', 'ventilation', 'проветривание', 'вентиляция']

/** For outputs with such names, "unlock" means to open the thing, not to clear the guard's lock. */
const HAS_A_LOCK = /door|gate|lock|latch|двер|ворот|калитк|зам[ок]/i

export function nameOutputs(
  outputs: readonly NamedOutput[],
  lexicon: Lexicon,
  growsPlants: boolean,
): OutputNames {
  const entries = outputs.map(output => describe(output, lexicon, growsPlants))
  const dispensable = outputs.filter(output => !output.safe).map(output => output.id)
  const idsOf = (fits: (entry: Entry) => boolean): string[] => entries.filter(fits).map(entry => entry.id)

  function fit(isClosest: (name: Name, entry: Entry) => boolean, fits: (entry: Entry) => boolean): OutputFit {
    const closest = idsOf(entry => entry.names.some(name => isClosest(name, entry)))
    const all = idsOf(entry => closest.includes(entry.id) || fits(entry))
    return { closest: closest.length > 0 ? closest : all, all, isNamed: closest.length > 0 }
  }

  function watering(words: readonly string[], terms: readonly string[]): OutputFit | undefined {
    const found = fit(
      (name, { plotNames }) => plotNames.includes(name) && name.isSpelled(words),
      ({ plotNames }) => plotNames.some(name => isPlot(name, terms)),
    )
    return found.all.length > 0 ? found : undefined
  }

  return {
    ids: entries.map(entry => entry.id),
    dispensable,
    watering,
    plots: idsOf(({ plotNames }) => plotNames.some(name => name.terms.some(isCrop))),
    find(words, terms) {
      // A name may join a plot with the word for watering: "the tomato watering", "полив помидоров".
      const rest = terms.filter(term => term !== 'watering')
      const plot = rest.length < terms.length ? watering([], rest) : undefined
      const found = fit(
        name => name.isSpelled(words),
        entry => answersTo(entry, terms) || (plot?.all.includes(entry.id) ?? false),
      )
      if (found.all.length === 0) return undefined
      // "All the relays" is another way to say "everything".
      return terms.join() === 'switch' ? { ...found, all: dispensable } : found
    },
    serving: purpose =>
      fit(
        name => name.terms.join() === purpose || (purpose === 'airing' && isAiring(name)),
        entry => entry.purposes.includes(purpose),
      ),
    can: (id, ability) => entries.some(entry => entry.id === id && entry[ability]),
  }
}

function answersTo({ names, heads, qualifiers }: Entry, terms: readonly string[]): boolean {
  if (terms.length === 0 || !terms.every(term => heads.includes(term) || qualifiers.includes(term)))
    return false
  const isWhole = (name: Name): boolean =>
    name.terms.length > 0 && name.terms.every(term => terms.includes(term))
  return terms.some(term => heads.includes(term)) || names.some(isWhole)
}

const isAiring = (name: Name): boolean => AIRING_WORDS.some(word => name.isSpelled([word]))
const isCrop = (term: string): boolean => term in CROP_WORDS
const isWater = (term: string): boolean => term === 'water' || term === 'watering'

/** Whether the terms name this plot: "the tomatoes" names a "north tomato bed"; "the north" does not. */
function isPlot(name: Name, terms: readonly string[]): boolean {
  const isWhole = terms.length > 0 && name.terms.join() === terms.join()
  return isWhole || (terms.some(isCrop) && terms.every(term => name.terms.includes(term)))
}

/** A valve called "roses" waters them. A pump or a bare relay does only if its name has a crop in it. */
function plotNamesOf(kind: NamedOutput['kind'], names: readonly Name[], heads: readonly string[]): Name[] {
  if (!heads.every(head => ['valve', 'pump', 'watering'].includes(head))) return []
  const namesOnlyPlot = ({ terms }: Name): boolean => !terms.some(term => term in KIND_WORDS || isWater(term))
  return names.filter(name => name.terms.some(isCrop) || (kind === 'valve' && namesOnlyPlot(name)))
}

function describe(
  { id, kind, dimmable, names: written }: NamedOutput,
  lexicon: Lexicon,
  growsPlants: boolean,
): Entry {
  const names = [id, ...written].map(name => lexicon.learn(name))
  const heads = [
    kind,
    ...names.flatMap(({ head = '' }) => (head in KIND_WORDS || head in APPLIANCE_WORDS ? [head] : [])),
  ].filter(head => head !== 'switch')
  const isVent = heads.includes('vent') || heads.includes('window')
  const purposes: Purpose[] = isVent ? ['airing'] : purposesOf(kind, names)
  const plotNames = plotNamesOf(kind, names, heads)
  const garden = growsPlants && isPlain(kind, names) ? GARDEN_TERMS[kind] : undefined
  return {
    id,
    names,
    // Every output is a relay, so "the relay" names one only where there is no other.
    heads: [
      ...heads,
      ...purposes.filter(purpose => purpose === 'watering'),
      ...(garden?.heads ?? []),
      'switch',
    ],
    qualifiers: [...names.flatMap(name => name.terms), ...purposes, ...(garden?.qualifiers ?? [])],
    purposes,
    plotNames,
    opens: kind === 'valve' || isVent || movesDoor({ id, kind, names: written }),
    glows: kind === 'light' || kind === 'heater',
    dims: dimmable,
    wets: purposes.includes('water') || plotNames.some(name => name.terms.some(isCrop)),
    airs: kind === 'fan' || kind === 'cooler' || isVent,
    heats: kind === 'heater',
    shines: kind === 'light',
    sounds: kind === 'alarm' || heads.includes('siren'),
    locks: ![id, ...written].some(name => kind === 'switch' && HAS_A_LOCK.test(name)),
  }
}

/** A plain pump waters the plants and a plain fan airs the room. A heat pump, a "sump", a gas valve or a CPU fan does not. */
function purposesOf(kind: NamedOutput['kind'], names: readonly Name[]): Purpose[] {
  const carriesWater = kind === 'pump' || kind === 'valve'
  if (names.some(name => name.head === 'watering' || (carriesWater && name.terms.includes('watering')))) {
    return ['watering', 'water']
  }
  if (!isPlain(kind, names)) return []
  if (kind === 'pump') return ['watering', 'water']
  if (kind === 'valve') return ['water']
  return kind === 'fan' ? ['airing'] : []
}

/** Whether the output is named only by its kind, with no word that marks it as a special one. */
function isPlain(kind: NamedOutput['kind'], names: readonly Name[]): boolean {
  const ofKind = names.filter(name => name.terms.includes(kind))
  const addsNothing = (term: string): boolean => term === kind || term === 'water' || term in PLACE_WORDS
  return ofKind.length > 0 && ofKind.every(name => name.terms.every(addsNothing))
}
