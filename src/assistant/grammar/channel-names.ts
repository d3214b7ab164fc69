/** Finds the channels that words may name. An extra reading does no harm, so part of a name is enough. */
import { type ChannelConfig, isMeter, type Quantity, type SensorConfig } from '../../base/profile/profile.ts'
import type { Lexicon, Name } from './terms.ts'
import {
  AIR_QUANTITIES,
  APPLIANCE_WORDS,
  IMPLIED_TERMS,
  KIND_WORDS,
  MEDIUM_WORDS,
  QUANTITY_WORDS,
  VESSEL_WORDS,
} from './thesaurus.ts'

type NamedChannel = Pick<ChannelConfig, 'id' | 'names' | 'quantity' | 'binary'>

export interface NamedSensor extends Pick<SensorConfig, 'id' | 'names'> {
  readonly channels: readonly NamedChannel[]
}

export interface ChannelNames {
  find(words: readonly string[], terms: readonly string[]): readonly string[]
  /** Returns the channels that measure the quantity, out of `among` or else out of all channels. */
  measuring(quantity: Quantity, among?: readonly string[]): readonly string[]
  readonly isBinary: (id: string) => boolean
  readonly isMeter: (id: string) => boolean
}

interface Entry extends Omit<NamedChannel, 'names'> {
  readonly names: readonly Name[]
  /** The channel's quantity and the terms of its names. */
  readonly stated: readonly string[]
  readonly implied: readonly string[]
}

export function nameChannels(sensors: readonly NamedSensor[], lexicon: Lexicon): ChannelNames {
  const entries = sensors.flatMap(sensor =>
    sensor.channels.map(channel => describe(channel, sensor, lexicon)),
  )
  return {
    find(words, allTerms) {
      const spelled = entries.filter(entry => entry.names.some(name => name.isSpelled(words)))
      if (spelled.length > 0) return spelled.map(entry => entry.id)
      const terms = allTerms.filter(term => term !== 'sensor')
      const whole = fitting(entries, terms)
      return whole.length > 0 ? whole : fitting(entries, withoutPadding(terms))
    },
    measuring: (quantity, among) =>
      fitting(
        entries.filter(entry => among?.includes(entry.id) ?? true),
        [quantity],
      ),
    isBinary: id => entries.some(entry => entry.id === id && entry.binary),
    isMeter: id => entries.some(entry => entry.id === id && isMeter(entry)),
  }
}

/** Finds the channels that fit every term most directly: "влажность" means the air's before the soil's. */
function fitting(entries: readonly Entry[], terms: readonly string[]): string[] {
  if (terms.length === 0) return []
  const fit = entries.filter(({ stated, implied }) =>
    terms.every(term => stated.includes(term) || implied.includes(term)),
  )
  const stated = preferring(fit, entry => terms.every(term => entry.stated.includes(term)))
  return preferring(stated, entry => terms.includes(entry.quantity)).map(entry => entry.id)
}

function preferring(entries: readonly Entry[], isBetter: (entry: Entry) => boolean): readonly Entry[] {
  return entries.some(isBetter) ? entries.filter(isBetter) : entries
}

/** Drops a "level" that adds nothing: "humidity level" is humidity, but "water level" needs the word. */
function withoutPadding(terms: readonly string[]): string[] {
  const hasQuantity = terms.some(
    term => term !== 'level' && (term in QUANTITY_WORDS || !(term in MEDIUM_WORDS)),
  )
  return terms.filter(term => term !== 'probe' && !(term === 'level' && hasQuantity))
}

function describe(channel: NamedChannel, sensor: NamedSensor, lexicon: Lexicon): Entry {
  const names = [channel.id, ...channel.names, sensor.id, ...sensor.names].map(name => lexicon.learn(name))
  const stated = [channel.quantity, ...names.flatMap(name => name.terms)]
  // A bare analogue input named "soil moisture" measures moisture, whatever its driver knows.
  const related = Object.entries(IMPLIED_TERMS).flatMap(([term, implied]) =>
    stated.includes(term) ? implied : [],
  )
  const ambient = isOfRoomAir(channel.quantity, stated) ? ['air', 'room', 'weather'] : []
  return { ...channel, names, stated, implied: [...related, ...ambient] }
}

/** A thermometer named "fridge" or "boiler" tells nothing about the room. One named "boiler room" does. */
function isOfRoomAir(quantity: Quantity, stated: readonly string[]): boolean {
  if (!AIR_QUANTITIES.includes(quantity) || stated.some(term => term !== 'air' && term in MEDIUM_WORDS))
    return false
  const isThing = (term: string): boolean =>
    term in KIND_WORDS || term in APPLIANCE_WORDS || term in VESSEL_WORDS
  const isLocal = quantity === 'temperature' || quantity === 'humidity'
  return !isLocal || stated.includes('room') || !stated.some(isThing)
}
