/** Decides which fields of each kind of record are sent to the hub. */
import type { Stretch } from '../../control/history/cursor.ts'
import type { ChannelInfo } from '../../control/history/records.ts'
import type { SyncedAction, SyncedGap, SyncedSpan } from './protocol/records.ts'
import type { RecordLane } from './protocol/batch.ts'
import type { Reader } from '../../base/store/store.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import { ruleIn } from '../../base/protocol/rule-keys.ts'
import type { Details } from '../../control/outputs/action-log.ts'

export type Ref = string | number
export type Wanted = (channel: string) => boolean

/** Returns undefined for a record that must stay on the device, or that was lost to damage. */
type Read = (reader: Reader, ref: Ref, wanted: Wanted) => string | null | undefined

export const BODIES: Readonly<Record<RecordLane, Read>> = {
  alert(reader, id) {
    const columns = `id, key, severity, coalesce(latest, message) AS message,
      iif(latest ISNULL, text, latestText) AS text, at, era, acknowledgedAt, resolvedAt`
    return JSON.stringify(reader.get(`SELECT ${columns} FROM alerts WHERE id = ?`, id))
  },
  publication(reader, name) {
    return reader.get<{ body: string | null }>('SELECT body FROM sync_publications WHERE name = ?', name)
      ?.body
  },
  channel(reader, id, wanted) {
    const row = reader.get<{ info: string; removed: number }>(
      'SELECT * FROM history_channels WHERE id = ?',
      id,
    )
    if (!row || !wanted(String(id))) return undefined
    return JSON.stringify({ ...(JSON.parse(row.info) as ChannelInfo), removed: row.removed > 0 })
  },
  action(reader, id) {
    const sql = 'SELECT at, era, output, changed, details FROM actions WHERE id = ?'
    const row = reader.get<ActionRow>(sql, id)
    return row && JSON.stringify(actionOf(row))
  },
  gap(reader, id, wanted) {
    const gap = reader.get<SyncedGap>('SELECT * FROM gaps WHERE id = ?', id)
    return gap && wanted(gap.channel) ? JSON.stringify(gap) : undefined
  },
  correction(reader, id) {
    const sql =
      'SELECT epoch, id AS block, steady, correction FROM sample_blocks WHERE id = ? AND correction NOTNULL'
    return JSON.stringify(reader.get(sql, id))
  },
}

interface ActionRow extends Stamp {
  readonly output: string
  readonly changed: number
  readonly details: string
}

function actionOf({ details, changed, ...row }: ActionRow): SyncedAction {
  const { reason, ...action } = JSON.parse(details) as Details
  // For an interrupted run the guard quotes whoever asked for it.
  const byMachine =
    ruleIn(action.by) !== undefined || (action.by === 'guard' && action.code !== 'INTERRUPTED')
  return { ...row, ...action, changed: changed === 1, reason: byMachine ? reason : undefined }
}

export function spanBody({ rows, ...span }: Stretch): string {
  const samples = rows.map(({ seq, at, value }, index): SyncedSpan['samples'][number] => {
    const before = rows[index - 1] ?? { seq: 0, at: 0 }
    return [seq - before.seq, at - before.at, value]
  })
  return JSON.stringify({ ...span, samples } satisfies Omit<SyncedSpan, 'basis'>)
}
