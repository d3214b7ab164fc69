/** What the owner is told after the database has lost records. */
import type { Salvaged } from './salvage.ts'

const EVERYTHING = 'the log of readings, past switchings and alerts, remembered facts, API keys and pairings'
const RESTORE =
  'If you have a backup, stop the agent and run "hercules-edge restore FILE". That goes back to the time of the backup.'

/** The first that fits a table's name says what it holds. */
const CONTENTS: readonly (readonly [table: RegExp, words: string])[] = [
  [/^(sample_|rollups|gaps|earlier_bases|history_|fleet_s[ap])/, 'readings'],
  [/^(actions|output_records)$/, 'past switchings'],
  [/^(alert|outbox)/, 'alerts'],
  [/^fact/, 'remembered facts'],
  [/^(api_keys|revoked_keys|known_peers|telegram)$/, 'API keys and pairings'],
  [/./, 'other records'],
]

export function goneText(path: string): string {
  return `${path} is gone or empty, so a new one was started. All its records are lost: ${EVERYTHING}. ${RESTORE}`
}

export function wentBackText(path: string, saves: number): string {
  return `The newest records are missing from ${path}: it lacks the last ${saves} of its saves. Its -wal file was damaged or deleted, or an older copy was put back.`
}

/** `salvaged` is undefined if the copying itself failed. */
export function damageText(kept: string, salvaged: Salvaged | undefined): string {
  return `The database was damaged, and is kept as ${kept}. ${outcomeOf(salvaged)}`
}

function outcomeOf(salvaged: Salvaged | undefined): string {
  if (!salvaged)
    return `Its records could not be copied, so any of these may be lost: ${EVERYTHING}. ${RESTORE}`
  const { copiedAny, incomplete } = salvaged
  if (!copiedAny) return `Nothing in it could be read, so all its records are lost: ${EVERYTHING}. ${RESTORE}`
  if (incomplete.length === 0) return 'Every record in it was copied.'
  const kinds = new Set(incomplete.map(table => CONTENTS.find(([name]) => name.test(table))?.[1]))
  return `Some or all of these may be lost: ${[...kinds].join(', ')}. All that could be read was copied. ${RESTORE}`
}
