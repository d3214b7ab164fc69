import * as v from 'valibot'
import { channelLabel, outputLabel } from '../../base/profile/labels.ts'
import type { BaseProfile, ChannelConfig, OutputConfig } from '../../base/profile/profile.ts'
import { HerculesError } from '../../base/errors.ts'

export function channelsOf(profile: BaseProfile): ChannelConfig[] {
  return profile.sensors.flatMap(sensor => sensor.channels)
}

export function outputOf(profile: BaseProfile, id: string): OutputConfig {
  return byId(profile.outputs, id, 'output')
}

export function channelOf(profile: BaseProfile, id: string): ChannelConfig {
  return byId(channelsOf(profile), id, 'channel')
}

function byId<Item extends { readonly id: string }>(items: readonly Item[], id: string, what: string): Item {
  const found = items.find(item => item.id === id)
  if (found) return found
  const known = items.map(item => item.id).join(', ') || 'none'
  throw new HerculesError('NOT_FOUND', `There is no ${what} "${id.slice(0, 60)}". There are: ${known}.`)
}

/** An enum of ids, described with the owner's names so that a model can choose. */
export function idChoice(items: readonly Pick<OutputConfig, 'id' | 'names'>[]): v.GenericSchema<string> {
  const named = items.map(({ id, names }) => (names.length > 0 ? `${id} (${names.join(', ')})` : id))
  return v.pipe(v.picklist(items.map(item => item.id)), v.description(`One of: ${named.join('; ')}`))
}

type Phrases = (english: string, russian: string) => string[]

export function channelTriggers(profile: BaseProfile, phrases: Phrases): string[] {
  return channelsOf(profile).flatMap(({ id }) =>
    phrases(channelLabel(profile, id, 'en'), channelLabel(profile, id, 'ru')),
  )
}

export function outputTriggers(profile: BaseProfile, phrases: Phrases): string[] {
  return profile.outputs.flatMap(output =>
    phrases(outputLabel(profile, output, 'en'), outputLabel(profile, output, 'ru')),
  )
}
