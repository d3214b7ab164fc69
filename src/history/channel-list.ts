/** The channels that the log knows. All of this runs inside a change. */
import type { SensorConfig } from '../profile/profile.ts'
import type { Store } from '../store/store.ts'
import type { ChannelInfo } from './records.ts'

export function describeChannels(sensors: readonly SensorConfig[]): ChannelInfo[] {
  return sensors.flatMap(({ channels, every, maxAge }) =>
    channels.map(({ id, names, quantity, unit, binary, decimals, limits }) => {
      return { id, names, quantity, unit, binary, decimals, limits, every, maxAge }
    }),
  )
}

export function channelsInUse(store: Store): string[] {
  return store.all<{ id: string }>('SELECT id FROM history_channels WHERE NOT removed').map(row => row.id)
}

export function saveChannel(store: Store, channel: ChannelInfo): void {
  store.run('INSERT OR REPLACE INTO history_channels VALUES (?, ?, 0)', channel.id, JSON.stringify(channel))
}

export function markRemoved(store: Store, id: string): void {
  store.run('UPDATE history_channels SET removed = 1 WHERE id = ?', id)
}
