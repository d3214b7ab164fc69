import type { Language } from '../../base/language.ts'
import { channelLabel, outputLabel } from '../../base/profile/labels.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { type HubConfig, isSynced } from './config.ts'
import { MAX_NAMED, type Named } from './protocol/batch.ts'

/** Names the outputs and the synced channels for the hub, which has no profile to find the names in. */
export function namesIn(profile: BaseProfile, config: HubConfig): { channels: Named[]; outputs: Named[] } {
  const synced = profile.sensors.flatMap(it => it.channels).filter(({ id }) => isSynced(config, id))
  return {
    channels: named(synced, ({ id }, language) => channelLabel(profile, id, language)),
    outputs: named(profile.outputs, (output, language) => outputLabel(profile, output, language)),
  }
}

function named<Device extends { id: string }>(
  devices: readonly Device[],
  label: (device: Device, language: Language) => string,
): Named[] {
  return devices
    .slice(0, MAX_NAMED)
    .map(it => ({ id: it.id, names: { en: label(it, 'en'), ru: label(it, 'ru') } }))
}
