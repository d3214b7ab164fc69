/** Reads the samples of all channels by id, for copying the log elsewhere. */
import type { Reader, Store } from '../../base/store/store.ts'
import { basisRanges, earlierAt, presentBasis } from './basis.ts'
import { readSamples } from './packs.ts'
import type { Basis } from './records.ts'
import type { SampleRow, Span } from './spans.ts'

/** Samples of one channel in one block. Their times are as stamped, without the correction. */
export interface Stretch extends Pick<Span, 'epoch' | 'block' | 'era' | 'correction' | 'every'> {
  readonly channel: string
  readonly steady: number
  readonly simulated: 0 | 1
  readonly basis: Basis | undefined
  readonly rows: SampleRow[]
}

export interface Head {
  readonly epoch: string
  /** The id of the newest sample. */
  readonly id: number
}

export function headOf(reader: Reader): Head | undefined {
  return reader.get(
    'SELECT epoch, coalesce((SELECT max(last_id) FROM sample_packs), 0) AS id FROM history_state',
  )
}

/** The id up to which retention has removed the samples. */
export function removedThrough(reader: Reader): number {
  const sql = 'SELECT id FROM sample_blocks WHERE has_samples ORDER BY id LIMIT 1'
  return (reader.get<{ id: number }>(sql)?.id ?? 1) - 1
}

/** Keeps retention from deleting the newest `most` samples after an id. Call it inside a store change. */
export function holdUnsent(store: Store, after: number, most: number): void {
  store.run('UPDATE history_state SET unsent_after = ?, most_unsent = ?', after, most)
}

/** The id before the block that holds a sample. */
export function beforeBlockOf(reader: Reader, id: number): number {
  const sql = 'SELECT max(id) AS id FROM sample_blocks WHERE id <= ?'
  return (reader.get<{ id: number | null }>(sql, id)?.id ?? 1) - 1
}

/** Reads on from an id, to `through` or the end of a block, and says how far it got. */
export function readAfter(
  reader: Reader,
  after: number,
  through: number,
): { stretches: Stretch[]; end: number } {
  const next = reader.get<{ id: number | null }>(
    'SELECT min(id) AS id FROM sample_blocks WHERE id > ?',
    after + 1,
  )
  const end = Math.min(through, (next?.id ?? Infinity) - 1)
  const members = reader.all<Omit<Stretch, 'rows' | 'basis'> & { slot: number; firstSeq: number }>(
    `SELECT channel, epoch, block, steady, era, correction, simulated, every, slot, first_seq AS firstSeq
    FROM sample_blocks CROSS JOIN rollups ON block = id
    WHERE id = (SELECT max(id) FROM sample_blocks WHERE id <= ?)`,
    after + 1,
  )
  const slots = new Map(
    members.map(({ slot, firstSeq, ...member }) => [
      slot,
      { firstSeq, member, rows: new Array<SampleRow>() },
    ]),
  )
  for (const { id, slot, index, at, value } of readSamples(reader, after + 1, end)) {
    const found = slots.get(slot)
    found?.rows.push({ id, seq: found.firstSeq + index, at, value })
  }
  const basisOf = ({ channel, block }: Pick<Stretch, 'channel' | 'block'>): Basis | undefined =>
    earlierAt(basisRanges(reader, channel), block) ?? presentBasis(reader, channel)
  const stretches = [...slots.values()]
    .filter(({ rows }) => rows.length > 0)
    .map(({ member, rows }) => ({ ...member, basis: basisOf(member), rows }))
  return { stretches, end }
}

/** Counts the samples between two ids. For only some channels, it estimates from the roll-ups. */
export function countBetween(
  reader: Reader,
  after: number,
  through: number,
  wanted: (channel: string) => boolean,
): number {
  if (through <= after) return 0
  const channels = reader.all<{ channel: string; count: number }>(
    `SELECT channel, total(coalesce(count + faults, 1.0 / every)) AS count FROM rollups
    WHERE block BETWEEN coalesce((SELECT max(id) FROM sample_blocks WHERE id <= ?), 0) AND ? GROUP BY channel`,
    after + 1,
    through,
  )
  const sum = (rows: typeof channels): number => rows.reduce((total, { count }) => total + count, 0)
  const share = sum(channels) > 0 ? sum(channels.filter(({ channel }) => wanted(channel))) / sum(channels) : 1
  return Math.round((through - after) * share)
}
