/** What the owner is told after the database has lost records. */
import type { Salvaged } from './salvage.ts'
import type { Text } from '../messages.ts'
import { texts } from './texts.ts'

/** The first that fits a table's name says what it holds. */
const CONTENTS: readonly (readonly [table: RegExp, words: Text])[] = [
  [/^(sample_|rollups|gaps|earlier_bases|history_|fleet_s[ap])/, texts.readings],
  [/^(actions|output_records)$/, texts.switchings],
  [/^(alert|outbox)/, texts.alerts],
  [/^fact/, texts.facts],
  [/^(api_keys|revoked_keys|known_peers|telegram)$/, texts.keys],
  [/./, texts.otherRecords],
]

/** `salvaged` is undefined if the copying itself failed. */
export function outcomeOf(salvaged: Salvaged | undefined): Text[] {
  if (!salvaged) return [texts.notCopied, texts.restore]
  if (!salvaged.copiedAny) return [texts.nothingRead, texts.restore]
  const kinds = new Set(
    salvaged.incomplete.flatMap(table => CONTENTS.find(([name]) => name.test(table))?.[1] ?? []),
  )
  return kinds.size === 0 ? [texts.allCopied] : [texts.partlyLost({ kinds: [...kinds] }), texts.restore]
}
