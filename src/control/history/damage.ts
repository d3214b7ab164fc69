/** Records as gaps what a damaged database lost. Call these functions only inside a store change. */
import type { Store } from '../../base/store/store.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import { type GapWriter, later } from './gap-writer.ts'
import { UNKNOWN_START } from './gaps.ts'
import { readSamples } from './packs.ts'
import type { ChannelInfo } from './records.ts'
import type { Ending, OpenRollup } from './rollups.ts'
import { BEGINNING_UNAUDITED } from './schema.ts'
import { texts } from './texts.ts'

const SCANNED_PER_STEP = 100_000
const ROLLUPS_PER_STEP = 500

/** Whether the newest records were written under another epoch: the file was restored or salvaged since. */
export function isReplaced(store: Store): boolean {
  const sql = `SELECT 1 FROM history_state
    WHERE epoch != (SELECT epoch FROM sample_blocks ORDER BY id DESC LIMIT 1)`
  return store.get(sql) !== undefined
}

interface Beginning extends Stamp {
  readonly id: number
  readonly seq: number
  readonly survived: number
}

/** Records a gap for lost first samples, or the log would look as if it had only begun later. */
export function noteLostBeginnings(
  store: Store,
  gaps: GapWriter,
  channels: Iterable<string>,
  now: Stamp,
): void {
  if (!store.get('SELECT 1 FROM history_state WHERE audited_block = ?', BEGINNING_UNAUDITED)) return
  store.run('UPDATE history_state SET audited_block = 0')
  const detail = texts.lostBeginning
  for (const channel of channels) {
    const first = store.get<Beginning>(
      `SELECT first_id AS id, first_seq AS seq, first_at + coalesce(correction, 0) AS at, era,
        b.epoch != s.epoch AS survived
      FROM history_state s CROSS JOIN sample_blocks b CROSS JOIN rollups ON block = b.id AND channel = ?
      ORDER BY b.id LIMIT 1`,
      channel,
    )
    const isKnown = first?.survived ? first.seq === 1 : store.get(FIRST_SAMPLE_UNREACHABLE)
    if (isKnown || (first && store.get(NOTED, channel, first.at))) continue
    const from = { at: UNKNOWN_START, era: null }
    gaps.add(channel, { from, cause: 'storage-failed', detail }, first ?? now, first?.id ?? 1)
  }
}

/** Finds whether the oldest samples lack only their roll-up, so `noteLostEnding` can date the log's start. */
const FIRST_SAMPLE_UNREACHABLE = `SELECT 1 FROM (SELECT * FROM sample_packs ORDER BY last_id LIMIT 1) p
  WHERE NOT EXISTS (SELECT 1 FROM sample_blocks b JOIN rollups ON block = b.id WHERE b.id <= p.last_id)`

interface Resumption {
  readonly channel: ChannelInfo
  readonly ending: Ending | undefined
  /** The channel's first sample in this epoch, and the id it takes. */
  readonly resumed: Stamp
  readonly id: number
}

/** Records a gap for lost newest samples, which leave no hole in the sequence, only unexplained time. */
export function noteLostEnding(
  store: Store,
  gaps: GapWriter,
  { channel, ending, resumed, id }: Resumption,
): void {
  const last = ending?.epoch ? ending : firstUnreachable(store)
  if (!last) return
  const explained = store.get<Stamp & { id: number }>(
    `SELECT from_at AS at, from_era AS era, from_id AS id FROM gaps
    WHERE channel = ? AND coalesce(to_at > ?, 1) ORDER BY from_id, id LIMIT 1`,
    channel.id,
    last.at,
  )
  const to = explained ?? resumed
  const missing = Math.round((to.at - last.at) / channel.every) - 1
  if (to.era !== last.era || missing < 1) return
  const detail = texts.damaged({ count: missing, about: true })
  const from = last === ending ? later(last, channel.every) : last
  gaps.add(channel.id, { from, cause: 'storage-failed', detail }, to, explained?.id ?? id)
}

/** The oldest sample, if damage took every block or every roll-up of the epochs before this one. */
function firstUnreachable(store: Store): Stamp | undefined {
  return store.get<Stamp>(
    `SELECT at, NULL AS era FROM (SELECT * FROM sample_packs ORDER BY last_id LIMIT 1), history_state s
    WHERE (SELECT count(*) FROM sample_blocks WHERE epoch = s.epoch) = 1
      AND at < (SELECT start FROM sample_blocks WHERE epoch = s.epoch)
      AND NOT EXISTS (SELECT 1 FROM sample_blocks b JOIN rollups ON block = b.id WHERE b.epoch != s.epoch)`,
  )
}

interface Rollup extends OpenRollup {
  readonly last_id: number
  readonly last_seq: number
  readonly last_at: number
}

interface OldBlock {
  readonly id: number
  readonly era: number | null
  readonly shift: number
}

/** Looks through some blocks of earlier epochs for holes in the sequence, and says whether more remain. */
export function auditStep(store: Store, gaps: GapWriter): boolean {
  let scanned = 0
  while (scanned < SCANNED_PER_STEP) {
    const block = store.get<OldBlock>(
      `SELECT b.id, era, coalesce(correction, 0) AS shift FROM history_state s CROSS JOIN sample_blocks b
      WHERE b.id > audited_block AND b.epoch != s.epoch AND has_samples ORDER BY b.id LIMIT 1`,
    )
    if (!block) return false
    for (const rollup of store.all<Rollup>('SELECT * FROM rollups WHERE block = ?', block.id)) {
      noteHoles(store, gaps, block, rollup)
      scanned += rollup.last_id - rollup.first_id + SCANNED_PER_STEP / ROLLUPS_PER_STEP
    }
    store.run('UPDATE history_state SET audited_block = ?', block.id)
  }
  return true
}

/** A second damage has the whole log audited again, so this finds the gaps that are already recorded. */
const NOTED = "SELECT 1 FROM gaps WHERE channel = ? AND to_at = ? AND cause = 'storage-failed'"

function noteHoles(store: Store, gaps: GapWriter, { id: block, era, shift }: OldBlock, rollup: Rollup): void {
  const { channel, every } = rollup
  let before = store.get<Stamp & { seq: number }>(
    `SELECT last_seq AS seq, last_at + coalesce(correction, 0) AS at, era
    FROM sample_blocks CROSS JOIN rollups ON block = id AND channel = ? WHERE id < ? ORDER BY id DESC LIMIT 1`,
    channel,
    block,
  ) ?? { seq: rollup.first_seq - 1, at: rollup.first_at + shift - every, era }
  const survivors = readSamples(store, rollup.first_id, rollup.last_id, rollup.slot)
  const end = {
    id: rollup.last_id + 1,
    index: rollup.last_seq - rollup.first_seq + 1,
    at: rollup.last_at + every,
  }
  for (const { id, index, at } of [...survivors, end]) {
    const sample = { seq: rollup.first_seq + index, at: at + shift, era }
    const lost = sample.seq - before.seq - 1
    if (lost > 0 && !store.get(NOTED, channel, sample.at)) {
      const detail = texts.damaged({ count: lost, about: false })
      gaps.add(channel, { from: later(before, every), cause: 'storage-failed', detail, lost }, sample, id)
    }
    before = sample
  }
}
