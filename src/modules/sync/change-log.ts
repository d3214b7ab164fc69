import { headOf } from '../../control/history/cursor.ts'
import { type Cursors, RECORD_LANES, type RecordLane } from './protocol/batch.ts'
import type { Reader, Store } from '../../base/store/store.ts'
import type { Ref } from './bodies.ts'
import { SOURCES } from './schema.ts'

const ENROLLED_AT_ONCE = 2000

interface Entry {
  readonly ref: Ref
  readonly name: string
  readonly position: number
}

/** How far the change log and the samples reach. */
export interface LogEnds {
  readonly epoch: string
  readonly records: number
  readonly samples: number
  /** Whether the change log names every record, including those from before there was a hub. */
  readonly enrolled: boolean
}

export function logEndsOf(reader: Reader): LogEnds | undefined {
  const head = headOf(reader)
  const state = reader.get<{ head: number; enrolled: string | null }>('SELECT head, enrolled FROM sync_state')
  const enrolled = state?.enrolled === head?.epoch
  return head && { epoch: head.epoch, samples: head.id, records: state?.head ?? 0, enrolled }
}

export function entriesAfter(reader: Reader, lane: RecordLane, position: number, limit: number): Entry[] {
  const sql =
    'SELECT ref, name, position FROM sync_journal WHERE lane = ? AND position > ? ORDER BY position LIMIT ?'
  return reader.all(sql, lane, position, limit)
}

export function countAfter(reader: Reader, cursors: Cursors): number {
  const sql = 'SELECT count(*) AS count FROM sync_journal WHERE lane = ? AND position > ?'
  const counts = RECORD_LANES.map(lane => reader.get<{ count: number }>(sql, lane, cursors[lane])?.count ?? 0)
  return counts.reduce((sum, count) => sum + count)
}

/** Counts the records that retention deleted before they were sent. */
export function lostRecords(reader: Reader): number {
  return reader.get<{ lost: number }>('SELECT lost_records AS lost FROM sync_state')?.lost ?? 0
}

/** Starts the change log, and adds records from before the first hub and entries lost to damage. */
export async function enrol(store: Store, epoch: string): Promise<void> {
  await store.commit(() =>
    store.run(`INSERT INTO sync_state (id, head) SELECT 1, coalesce(max(position), 0) FROM sync_journal WHERE true
      ON CONFLICT DO UPDATE SET head = max(head, excluded.head)`),
  )
  // Corrections are skipped, since a sample that is sent for the first time carries its own.
  for (const lane of RECORD_LANES.filter(it => it !== 'correction')) {
    let last: Ref | undefined = -1
    while (last !== undefined) {
      const after: Ref = last
      last = await store.commit(() => enrolSome(store, lane, after))
    }
  }
  await store.commit(() => store.run('UPDATE sync_state SET enrolled = ?', epoch))
}

/** Adds a batch of records to the change log. Returns the last one's ref if more may follow. */
function enrolSome(store: Store, lane: RecordLane, after: Ref): Ref | undefined {
  const { table, ref, name } = SOURCES[lane]
  const rows = store.all<Omit<Entry, 'position'>>(
    `SELECT ${ref} AS ref, ${name} AS name FROM ${table} AS NEW WHERE ${ref} > ? ORDER BY ${ref} LIMIT ?`,
    after,
    ENROLLED_AT_ONCE,
  )
  rows.forEach((row, index) => {
    const sql = 'INSERT OR IGNORE INTO sync_journal SELECT ?, ?, ?, head + ? FROM sync_state'
    store.run(sql, lane, row.ref, row.name, index + 1)
  })
  store.run('UPDATE sync_state SET head = head + ?', rows.length)
  return rows[ENROLLED_AT_ONCE - 1]?.ref
}
