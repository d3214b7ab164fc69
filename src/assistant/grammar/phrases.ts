/** The phrases that the grammar cannot list: the owner's names for outputs, channels, entities and places. */
import { QUANTITIES, type Quantity } from '../../base/profile/profile.ts'
import { type ChannelNames, nameChannels, type NamedSensor } from './channel-names.ts'
import type { Span } from './match.ts'
import { type NamedOutput, nameOutputs, type OutputFit, type OutputNames } from './output-names.ts'
import { remembering } from './recent.ts'
import { createLexicon, type Name } from './terms.ts'
import { PLACE_WORDS, QUANTITY_WORDS, SIDE_WORDS } from './thesaurus.ts'
import type { Token } from './tokens.ts'

interface Named {
  readonly id: string
  readonly kind: { readonly name: string }
  readonly names: readonly string[]
}

export interface Devices {
  readonly sensors: readonly NamedSensor[]
  readonly outputs: readonly NamedOutput[]
  /** What `<entity>` stands for: the controls, such as thermostats. */
  readonly entities?: readonly Named[]
  /** The agent's own names and id. A sentence about any other place is not understood. */
  readonly places?: readonly string[]
}

export interface Phrase {
  readonly kind: Span['kind']
  readonly outputs?: OutputFit
  /** The outputs that water what these words name. */
  readonly plot?: OutputFit
  /** Set when the phrase is the built-in word for watering, which means whichever output waters. */
  readonly purpose?: 'watering'
  readonly channels?: readonly string[]
  readonly entities?: readonly Named[]
  /** The quantity that the words state, if any: "soil moisture" states one, and "soil" does not. */
  readonly quantity?: Quantity | undefined
  /** The words name a thing, and not only a quantity. */
  readonly namesThing?: boolean
}

export interface Names {
  readonly outputs: OutputNames
  readonly channels: ChannelNames
  readonly hasDevices: boolean
  phrasesIn(tokens: readonly Token[]): (Phrase & Span)[]
}

const MAX_NAME_WORDS = 10
const PHRASES_REMEMBERED = 128

export function learnNames(devices: Devices): Names {
  const lexicon = createLexicon()
  const places = (devices.places ?? []).map(place => lexicon.learn(place))
  const growsPlants = places.some(({ terms }) => terms.includes('greenhouse') || terms.includes('garden'))
  const outputs = nameOutputs(devices.outputs, lexicon, growsPlants)
  const channels = nameChannels(devices.sensors, lexicon)
  const entities = (devices.entities ?? []).map(entity => ({
    entity,
    names: [entity.id, ...entity.names].map(name => lexicon.learn(name)),
  }))

  const recognise = remembering(PHRASES_REMEMBERED, text => {
    const words = text.split('\n')
    const terms = lexicon.termsOf(words) ?? []
    const [fit, ids] = [outputs.find(words, terms), channels.find(words, terms)]
    const purpose = terms.join() === 'watering' && !fit?.isNamed && ({ purpose: 'watering' } as const)
    const phrases: Phrase[] = fit ? [{ kind: 'output', outputs: fit, ...purpose }] : []
    const plot = outputs.watering(words, terms)
    if (plot) phrases.push({ kind: 'plot', plot })
    const quantity = QUANTITIES.find(each => terms.includes(each))
    const named = { channels: ids, quantity, namesThing: terms.some(term => term !== quantity) }
    if (ids.length > 0) phrases.push({ kind: 'channel', ...named })
    if (ids.length > 0 && terms.some(isMeasure)) phrases.push({ kind: 'measure', ...named })
    if (places.some(place => isCalled(place, words, terms))) phrases.push({ kind: 'place' })
    const spelled = entities.filter(({ names }) => names.some(name => name.isSpelled(words)))
    if (spelled.length > 0) phrases.push({ kind: 'entity', entities: spelled.map(({ entity }) => entity) })
    return phrases
  })

  /** Finds the names that start at this token. A name never spans a pause. */
  function startingAt(tokens: readonly Token[], from: number): (Phrase & Span)[] {
    const found: (Phrase & Span)[] = []
    let text = ''
    for (const [i, { word, afterPause }] of tokens.slice(from, from + MAX_NAME_WORDS).entries()) {
      if (!lexicon.knows(word) || (i > 0 && afterPause)) break
      text += i > 0 ? `\n${word}` : word
      for (const phrase of recognise(text)) found.push({ ...phrase, from, to: from + i + 1 })
    }
    return found
  }

  return {
    outputs,
    channels,
    hasDevices: devices.outputs.length + devices.sensors.length > 0,
    phrasesIn: tokens => tokens.flatMap((_, from) => startingAt(tokens, from)),
  }
}

/** Whether the term names a quantity: "how much CO2" asks for a reading, but "how much water" may not. */
function isMeasure(term: string): boolean {
  return term in QUANTITY_WORDS || ['dust', 'light', 'mains'].includes(term)
}

/** "North greenhouse" is also "the greenhouse" and "north", but "Greenhouse 2" is not "2". */
function isCalled(place: Name, words: readonly string[], terms: readonly string[]): boolean {
  if (place.head === undefined) return false
  const isEnough = (term: string): boolean => term === place.head || term in PLACE_WORDS || term in SIDE_WORDS
  return place.isSpelled(words) || (terms.every(term => place.terms.includes(term)) && terms.some(isEnough))
}
