import { existsSync, renameSync, rmSync } from 'node:fs'
import { setImmediate as letOthersRun } from 'node:timers/promises'
import Sqlite, { type Database } from 'better-sqlite3'
import type { Text } from '../messages.ts'
import { isDamage } from './connection.ts'
import { texts } from './texts.ts'

const ROWS_PER_TURN = 1000

/** Renames a damaged database and its log, keeping both in case someone wants to recover more. */
export function setAside(file: string, now: number): string {
  const stamp = new Date(now).toISOString().replace(/[-:]|\.\d+/g, '')
  let kept = `${file}.damaged-${stamp}`
  for (let n = 2; existsSync(kept); n++) kept = `${file}.damaged-${stamp}-${n}`
  if (existsSync(`${file}-wal`)) renameSync(`${file}-wal`, `${kept}-wal`)
  rmSync(`${file}-shm`, { force: true })
  renameSync(file, kept)
  return kept
}

export interface Salvaged {
  readonly copiedAny: boolean
  /** The tables that may have lost rows. */
  readonly incomplete: readonly string[]
}

/** Copies every row that can still be reached into `target`. */
export async function salvage(damagedFile: string, target: Database): Promise<Salvaged> {
  const tables = target
    .prepare<[], string>(
      "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
    )
    .pluck()
    .all()
    .filter(table => !['migrations', 'reserve'].includes(table))
  const changes = target.prepare<[], number>('SELECT total_changes()').pluck()
  const changesBefore = changes.get()
  const source = new Sqlite(damagedFile, { readonly: true })
  const incomplete: string[] = []
  try {
    for (const table of tables.sort()) {
      if (await copyRows(source, target, table, 'ASC')) continue
      // Rows beyond the damage can still be reached from the other end.
      await copyRows(source, target, table, 'DESC')
      incomplete.push(table)
    }
  } finally {
    source.close()
  }
  return { copiedAny: changes.get() !== changesBefore, incomplete }
}

async function copyRows(source: Database, target: Database, table: string, order: string): Promise<boolean> {
  const rows: unknown[][] = []
  let insertRows = (): void => {}
  try {
    const wanted = new Set(columnsOf(target, table).map(column => column.name))
    const columns = columnsOf(source, table).filter(column => wanted.has(column.name))
    if (columns.length === 0) return true
    const names = columns.map(column => `"${column.name}"`).join()
    const key = columns.filter(column => column.pk > 0).sort((a, b) => a.pk - b.pk)
    const ordering = key.map(column => `"${column.name}" ${order}`).join() || `rowid ${order}`
    const insert = target.prepare(
      `INSERT OR IGNORE INTO "${table}" (${names}) VALUES (${columns.map(() => '?').join()})`,
    )
    insertRows = target.transaction(() => rows.splice(0).forEach(row => insert.run(row)))

    const select = source.prepare<[], unknown[]>(`SELECT ${names} FROM "${table}" ORDER BY ${ordering}`)
    for (const row of select.raw().iterate()) {
      if (rows.push(row) < ROWS_PER_TURN) continue
      insertRows()
      await letOthersRun()
    }
    return true
  } catch (error) {
    if (isDamage(error)) return false
    throw error
  } finally {
    insertRows()
  }
}

type Column = { name: string; pk: number }

function columnsOf(db: Database, table: string): Column[] {
  return db.prepare<[string], Column>('SELECT name, pk FROM pragma_table_info(?)').all(table)
}

/** The first pattern that fits a table's name says what it holds. */
const CONTENTS: readonly (readonly [table: RegExp, words: Text])[] = [
  [/^(sample_|rollups|gaps|earlier_bases|history_|fleet_s[ap])/, texts.readings],
  [/^(actions|output_records)$/, texts.switchings],
  [/^(alert|outbox)/, texts.alerts],
  [/^fact/, texts.facts],
  [/^(api_keys|revoked_keys|known_peers|telegram)$/, texts.keys],
  [/./, texts.otherRecords],
]

/** What the owner is told of the lost records. `salvaged` is undefined if the copying itself failed. */
export function outcomeOf(salvaged: Salvaged | undefined): Text[] {
  if (!salvaged) return [texts.notCopied, texts.restore]
  if (!salvaged.copiedAny) return [texts.nothingRead, texts.restore]
  const kinds = new Set(
    salvaged.incomplete.flatMap(table => CONTENTS.find(([name]) => name.test(table))?.[1] ?? []),
  )
  return kinds.size === 0 ? [texts.allCopied] : [texts.partlyLost({ kinds: [...kinds] }), texts.restore]
}
