/** Stores agents' samples. Call these functions only inside a store transaction. */
import { basisOf } from '../../../control/history/basis.ts'
import type { ChannelInfo } from '../../../control/history/records.ts'
import { type SyncedCorrection, type SyncedSpan, time } from '../../sync/api.ts'
import { validate } from '../../../base/protocol/validate.ts'
import type { Store } from '../../../base/store/store.ts'

/** A stored clock correction is kept, since an agent that was restored from a backup may have lost it. */
const UPSERT_SPAN = `
  INSERT INTO fleet_spans VALUES (
    NULL, :agent, :channel, :epoch,
    coalesce(
      (SELECT rank FROM fleet_spans WHERE agent = :agent AND epoch = :epoch),
      (SELECT max(id) FROM fleet_spans), 0),
    :block, :steady, :era, :correction, :simulated, :received, :firstSeq, :firstAt, :lastSeq, :lastAt, :every, :basis)
  ON CONFLICT DO UPDATE SET
    era = iif(correction IS NULL, :era, NULL), correction = coalesce(:correction, correction),
    firstSeq = min(firstSeq, :firstSeq), firstAt = min(firstAt, :firstAt),
    lastSeq = max(lastSeq, :lastSeq), lastAt = max(lastAt, :lastAt)
  RETURNING id`

/** A sample that is here already is left as it is. */
export function saveSpan(
  store: Store,
  agent: string,
  { samples, every, basis, ...span }: SyncedSpan,
  received: number,
): void {
  let [seq, at] = [0, 0]
  const rows = samples.map(([seqStep, atStep, value]) => ({
    seq: (seq += seqStep),
    at: validate(time, (at += atStep)),
    value,
  }))
  const ends = { firstSeq: rows[0]?.seq, firstAt: rows[0]?.at, lastSeq: seq, lastAt: at }
  const settings = { every: every ?? null, basis: basis ? JSON.stringify(basis) : null }
  const id = store.get<{ id: number }>(UPSERT_SPAN, { ...span, ...ends, ...settings, agent, received })?.id
  for (const row of rows)
    store.run('INSERT OR IGNORE INTO fleet_samples VALUES (?, ?, ?, ?)', id, row.seq, row.at, row.value)
}

export function correctSpans(store: Store, agent: string, correction: SyncedCorrection): void {
  store.run(
    `UPDATE fleet_spans SET era = NULL, correction = :correction
    WHERE agent = :agent AND epoch = :epoch AND block = :block AND steady = :steady`,
    { ...correction, agent },
  )
}

/** Call this before replacing a channel's description, so that older spans keep the settings they had. */
export function pinSettings(store: Store, agent: string, channel: string): void {
  const sql = "SELECT body FROM fleet_records WHERE agent = ? AND lane = 'channel' AND name = ?"
  const row = store.get<{ body: string }>(sql, agent, channel)
  if (!row) return
  const before = JSON.parse(row.body) as ChannelInfo
  store.run(
    'UPDATE fleet_spans SET every = ?, basis = ? WHERE agent = ? AND channel = ? AND basis IS NULL',
    before.every,
    JSON.stringify(basisOf(before)),
    agent,
    channel,
  )
}

export function deleteSpan(store: Store, id: number): void {
  store.run('DELETE FROM fleet_samples WHERE span = ?', id)
  store.run('DELETE FROM fleet_spans WHERE id = ?', id)
}
