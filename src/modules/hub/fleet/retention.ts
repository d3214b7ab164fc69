/** Each function deletes a little, inside a store transaction, and returns whether more may remain. */
import type { Store } from '../../../base/store/store.ts'
import type { FleetRecords } from './records.ts'
import { deleteSpan } from './samples.ts'

const SPANS_PER_STEP = 50
const ROWS_PER_STEP = 500

/** `before` is in steady time, so a wrong clock at either end deletes nothing. */
export function pruneStep(store: Store, before: number): boolean {
  const sql = `SELECT id FROM (SELECT * FROM fleet_spans ORDER BY id LIMIT ${SPANS_PER_STEP}) WHERE received < ?`
  const spans = store.all<{ id: number }>(sql, before)
  for (const { id } of spans) deleteSpan(store, id)
  const records = deleteSome(store, 'fleet_records', 'NOT open AND received < ?', before)
  return spans.length + records + deleteSome(store, 'fleet_rejections', 'received < ?', before) > 0
}

export function removeStep(store: Store, records: FleetRecords, agent: string): boolean {
  // If the hub stops half-way, the agent's next link sends everything again.
  store.run('UPDATE fleet_agents SET lineage = NULL WHERE id = ?', agent)
  const published = store.all<{ name: string }>(
    `SELECT name FROM fleet_records WHERE agent = ? AND lane = 'publication' LIMIT ${ROWS_PER_STEP}`,
    agent,
  )
  for (const { name } of published) records.withdraw(agent, name)
  if (published.length > 0) return true
  const spans = store.all<{ id: number }>(
    `SELECT id FROM fleet_spans WHERE agent = ? LIMIT ${SPANS_PER_STEP}`,
    agent,
  )
  for (const { id } of spans) deleteSpan(store, id)
  const rows = ['fleet_records', 'fleet_rejections'].map(table =>
    deleteSome(store, table, 'agent = ?', agent),
  )
  if (spans.length > 0 || rows.some(count => count > 0)) return true
  store.run('DELETE FROM fleet_agents WHERE id = ?', agent)
  return false
}

function deleteSome(store: Store, table: string, filter: string, value: string | number): number {
  const some = `SELECT rowid FROM ${table} WHERE ${filter} LIMIT ${ROWS_PER_STEP}`
  return store.run(`DELETE FROM ${table} WHERE rowid IN (${some})`, value).changes
}
