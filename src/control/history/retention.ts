import type { Store } from '../../base/store/store.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import type { HistoryConfig } from './config.ts'
import type { ChannelInfo } from './records.ts'

/** About what a sample takes in the file: 17 bytes in a busy log, and 30 for a single channel read each minute. */
const SAMPLE_BYTES = 20
const SAMPLES_PER_STEP = 20_000
const BLOCKS_PER_STEP = 50

export interface Now extends Stamp {
  readonly steady: number
}

/** A block, with the id and the times of the one after it, before which all its samples were taken. */
interface Aged extends Now {
  readonly id: number
  readonly nextId: number
}

/** For how long samples fit in `maxSize`, in ms. */
export function timeThatFits(channels: readonly ChannelInfo[], { maxSize }: HistoryConfig): number {
  return maxSize / channels.reduce((bytesPerMs, { every }) => bytesPerMs + SAMPLE_BYTES / every, 0)
}

/** Deletes a little expired data, inside a store change, and says whether more remains. */
export function pruneStep(store: Store, config: HistoryConfig, now: Now): boolean {
  const newestId = store.get<{ id: number | null }>('SELECT max(last_id) AS id FROM sample_packs')?.id ?? 0
  const tooMany = (block: Aged): boolean => (newestId - block.id) * SAMPLE_BYTES > config.maxSize
  const held = store.get<{ after: number; most: number }>(
    'SELECT unsent_after AS after, most_unsent AS most FROM history_state',
  )
  const unsent = ({ nextId }: Aged): boolean =>
    held !== undefined && held.most > 0 && nextId - 1 > Math.max(held.after, newestId - held.most)

  const detailed = oldestWhile(
    store,
    1,
    block => (isOlder(block, config.keep, now) && !unsent(block)) || tooMany(block),
  )
  for (const { id } of detailed) store.run('UPDATE sample_blocks SET has_samples = 0 WHERE id = ?', id)
  const deleted = store.run(
    `DELETE FROM sample_packs WHERE last_id < min(
      (SELECT min(last_id) FROM sample_packs) + ${SAMPLES_PER_STEP},
      (SELECT id FROM sample_blocks WHERE has_samples ORDER BY id LIMIT 1))`,
  ).changes

  const rolledUp = oldestWhile(store, 0, block => isOlder(block, config.keepRollups, now))
  const end = rolledUp.at(-1)?.nextId
  if (end !== undefined) {
    store.run('DELETE FROM sample_blocks WHERE id < ?', end)
    store.run('DELETE FROM rollups WHERE block < ?', end)
    store.run('DELETE FROM gaps WHERE to_id < ?', end)
  }
  return detailed.length + deleted + rolledUp.length > 0
}

function oldestWhile(store: Store, hasSamples: 0 | 1, expired: (block: Aged) => boolean): Aged[] {
  const blocks = store.all<Aged>(
    `SELECT b.id, next.id AS nextId, next.start AS at, next.era, next.steady FROM sample_blocks b
    CROSS JOIN sample_blocks next ON next.id = (SELECT min(id) FROM sample_blocks WHERE id > b.id)
    WHERE b.has_samples = ? ORDER BY b.id LIMIT ${BLOCKS_PER_STEP}`,
    hasSamples,
  )
  const firstKept = blocks.findIndex(block => !expired(block))
  return firstKept < 0 ? blocks : blocks.slice(0, firstKept)
}

/** Both steady time and the wall clock must show the age, so a wrong clock deletes nothing early. */
function isOlder(then: Now, ms: number, now: Now): boolean {
  const wallAge = then.era === null && now.era === null ? now.at - then.at : Infinity
  // An age below zero shows that one of the two times is wrong, and must not stop pruning for good.
  return now.steady - then.steady > ms && (wallAge > ms || wallAge < 0)
}
