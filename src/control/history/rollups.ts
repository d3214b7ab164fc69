import type { Store } from '../../base/store/store.ts'
import { type Packed, readSamples } from './packs.ts'
import { add, hold, type Tally, tallyOf } from './tally.ts'

export interface OpenRollup {
  readonly block: number
  readonly channel: string
  readonly slot: number
  readonly every: number
  readonly first_id: number
  readonly first_seq: number
  readonly first_at: number
}

/** Completes the newest block's roll-ups, inside a store change. No sample may join the block afterwards. */
export function finishRollups(store: Store): void {
  const open = store.all<OpenRollup>(
    'SELECT * FROM rollups WHERE block = (SELECT max(block) FROM rollups) AND last_id IS NULL',
  )
  if (!open[0]) return
  const slots = new Map(open.map(({ slot }) => [slot, new Array<Packed>()]))
  for (const sample of readSamples(store, open[0].block, Infinity)) slots.get(sample.slot)?.push(sample)
  for (const { block, channel, slot, every, first_id, first_seq, first_at } of open) {
    const samples = slots.get(slot) ?? []
    let total: Tally | undefined
    for (const { at, value } of samples) {
      if (total) hold(total, at, every)
      total = add(total, tallyOf(at, value))
    }
    // Only damage leaves a roll-up with no sample.
    const { id, index } = samples.at(-1) ?? { id: first_id, index: -1 }
    store.run(
      `UPDATE rollups SET last_id = @id, last_seq = @seq, last_at = @lastAt, last_value = @lastValue,
        count = @count, faults = @faults, min = @min, min_at = @minAt, max = @max, max_at = @maxAt,
        held_ms = @heldMs, area = @area
      WHERE block = @block AND channel = @channel`,
      { block, channel, id, seq: first_seq + index, ...(total ?? { ...tallyOf(first_at, null), faults: 0 }) },
    )
  }
}

/** Where a channel's samples ended before a block. `epoch` is null if damage took the block's own row. */
export interface Ending {
  readonly seq: number
  readonly at: number
  readonly era: number | null
  readonly epoch: string | null
}

export function endingBefore(store: Store, channel: string, block: number): Ending | undefined {
  return store.get<Ending>(
    `SELECT last_seq AS seq, last_at + coalesce(correction, 0) AS at, era, epoch
    FROM rollups LEFT JOIN sample_blocks ON id = block
    WHERE block < ? AND channel = ? AND last_id IS NOT NULL ORDER BY block DESC LIMIT 1`,
    block,
    channel,
  )
}
