import * as v from 'valibot'
import { nodeAddress } from '../mesh/api.ts'
import { duration, integer, list, optional, secret, section, text } from '../../base/profile/fields.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { NamedSection, SectionProblem } from '../../base/profile/section.ts'
import { addressOf, isLoopback } from '../../base/protocol/address.ts'
import { HUB_PORT } from '../../base/protocol/manifest.ts'
import { HOUR, MINUTE } from '../../base/duration.ts'
import { nearest } from '../../base/nearest.ts'
import { texts as problemTexts } from '../../base/profile/texts.ts'
import { texts } from './texts.ts'

const [ALL, NONE] = ['all', 'none']

const schema = optional(
  section({
    url: optional(nodeAddress),
    apiKey: optional(secret()),
    /** `all`, `none`, or ids of channels and devices. */
    channels: optional(list(v.pipe(text({ maxLength: 128 }), v.toLowerCase())), [ALL]),
    /** The most samples that are kept waiting for the hub. */
    maxWaiting: optional(integer({ min: 1000 }), '5000000'),
    /** This and `keep` are read by a hub. */
    silentAfter: optional(duration({ min: MINUTE }), '15m'),
    keep: optional(duration({ min: HOUR }), '1y'),
  }),
  {},
)

export type HubConfig = v.InferOutput<typeof schema>

export const hubSection: NamedSection<HubConfig> = {
  key: 'hub',
  needsRestart: ['url', 'apiKey'],
  schema,
  check: (config, profile) => [...checkKey(config), ...checkChannels(config, profile)],
}

export function isSynced({ channels }: HubConfig, channel: string): boolean {
  return channels.some(name => name === ALL || name === channel || channel.startsWith(`${name}.`))
}

export function syncsAny({ channels }: HubConfig): boolean {
  return channels.some(name => name !== NONE)
}

function checkKey({ url, apiKey }: HubConfig): SectionProblem[] {
  if (apiKey === undefined) return []
  if (url !== undefined && (/^https:/i.test(url) || isLoopback(addressOf(url, HUB_PORT).host))) return []
  return [{ path: ['hub', 'apiKey'], code: 'KEY_IN_CLEAR', message: texts.keyInClear }]
}

function checkChannels({ channels }: HubConfig, { sensors }: BaseProfile): SectionProblem[] {
  const ids = sensors.flatMap(sensor => [sensor.id, ...sensor.channels.map(({ id }) => id)])
  const known = [...new Set([ALL, NONE, ...ids])]
  return channels.flatMap((name, index) => {
    if (known.includes(name)) return []
    const fix = problemTexts.meant({ near: nearest(name, known), choices: known.join(', '), several: true })
    return [
      { path: ['hub', 'channels', index], code: 'UNKNOWN_NAME', message: texts.noChannel({ name, fix }) },
    ]
  })
}
