/** The channels that the log knows. Call these functions only inside a change of the store. */
import type { SensorConfig } from '../../base/profile/profile.ts'
import type { Store } from '../../base/store/store.ts'
import { ifDifferent, presentBasis } from './basis.ts'
import type { ChannelInfo } from './records.ts'
import { NEXT_SAMPLE_ID } from './schema.ts'
import { channelLabel } from '../../base/profile/labels.ts'

export function describeChannels(sensors: readonly SensorConfig[]): ChannelInfo[] {
  return sensors.flatMap(({ channels, every, maxAge }) =>
    channels.map(({ id, names, quantity, unit, binary, decimals, limits, calibrate, offset }) => {
      const labels = { ru: channelLabel({ sensors, outputs: [] }, id, 'ru') }
      return { id, names, labels, quantity, unit, binary, decimals, limits, calibrate, offset, every, maxAge }
    }),
  )
}

export function channelsInUse(store: Store): string[] {
  return store.all<{ id: string }>('SELECT id FROM history_channels WHERE NOT removed').map(row => row.id)
}

/** A channel whose basis changes must have no sample in the block that is being written. */
export function saveChannel(store: Store, channel: ChannelInfo): void {
  const before = presentBasis(store, channel.id)
  if (before && ifDifferent(before, channel)) {
    // If no sample has come since the last change of basis, the existing row covers every sample.
    const sql = `INSERT OR IGNORE INTO earlier_bases VALUES (?, ${NEXT_SAMPLE_ID}, ?)`
    store.run(sql, channel.id, JSON.stringify(before))
  }
  store.run('INSERT OR REPLACE INTO history_channels VALUES (?, ?, 0)', channel.id, JSON.stringify(channel))
}

export function markRemoved(store: Store, id: string): void {
  store.run('UPDATE history_channels SET removed = 1 WHERE id = ?', id)
}
