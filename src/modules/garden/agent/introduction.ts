import type { Introduction } from '../protocol/introduction.ts'
import { MAX_INTERESTS } from '../protocol/link.ts'
import type { Manifest } from '../../../base/protocol/manifest.ts'
import { type GardenConfig, grantedModes } from '../config.ts'

export function introductionOf(manifest: Manifest, config: GardenConfig): Introduction {
  const { sensors = [], outputs = [] } = manifest.vocabulary ?? {}
  const channels = sensors.flatMap(sensor => sensor.channels)
  const interests = [
    ...config.interests,
    ...[...channels, ...outputs].flatMap(({ id, names }) => [id, ...names]),
    ...channels.map(({ quantity }) => quantity).filter(quantity => quantity !== 'other'),
  ]
  return {
    name: manifest.displayName,
    description: manifest.description,
    capabilities: manifest.capabilities.map(({ name }) => name),
    interests: [...new Set(interests)].slice(0, MAX_INTERESTS),
    allowed_modes: grantedModes(config),
  }
}
