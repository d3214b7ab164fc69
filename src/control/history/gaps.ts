import { DAY } from '../../base/duration.ts'
import type { Reader } from '../../base/store/store.ts'
import { clockState, type Gap, type GapCause, type Period } from './records.ts'
import { unpackText } from '../../base/messages.ts'

/** Ends that were stamped by different clocks and lie further apart than this say nothing of the length. */
const LONGEST_BELIEVED_MS = 30 * DAY

/** The `from_at` of a gap that stands for a lost log whose start is not known. */
export const UNKNOWN_START = 0

export function hasUnknownStart({ cause, from_at }: GapRow): boolean {
  return cause === 'storage-failed' && from_at === UNKNOWN_START
}

export interface GapRow {
  readonly cause: GapCause
  readonly detail: string | null
  readonly detail_message?: string | null | undefined
  readonly lost: number | null
  readonly from_at: number
  readonly from_era: number | null
  readonly to_at: number | null
  readonly to_era: number | null
  readonly least_ms: number
  readonly corrected: number
}

/** The gaps that touch a period, in the order they happened. `among` keeps those that began between two sample ids. */
export function gapsOf(
  reader: Reader,
  channel: string,
  { from, to }: Period,
  among: { readonly after: number; readonly through: number } = { after: 0, through: Infinity },
): Gap[] {
  const rows = reader.all<GapRow>(
    `SELECT * FROM gaps WHERE channel = @channel AND from_id > @after AND from_id <= @through
      AND min(from_at, coalesce(to_at - least_ms, from_at)) < @to
      AND (to_at IS NULL OR max(to_at, from_at + least_ms) >= @from)
    ORDER BY from_id, from_at, id`,
    { channel, from, to, ...among },
  )
  return gapsAmong(rows, { from, to })
}

export function gapsAmong(rows: readonly GapRow[], { from, to }: Period): Gap[] {
  const inside = (at: number | null): boolean => at !== null && at >= from && at < to
  return rows.flatMap(row => {
    // A jump of a clock that was not set is undone when both its ends are corrected.
    if (row.cause === 'clock-jumped' && row.corrected > 0 && row.from_era === null && row.to_era === null)
      return []
    const gap = gapOf(row)
    if (hasUnknownStart(row)) {
      const start = Math.max(from, UNKNOWN_START)
      return start < Math.min(to, row.to_at ?? to) ? [{ ...gap, from: start, to: row.to_at }] : []
    }
    const overlaps = gap.from < to && (gap.to ?? Infinity) > from
    // A gap also matches by its wrong stamps, so that it is shown beside samples with the same wrong time.
    return overlaps || inside(row.from_at) || (row.to_at !== gap.to && inside(row.to_at)) ? [gap] : []
  })
}

function gapOf(row: GapRow): Gap {
  return {
    ...endsOf(row),
    cause: row.cause,
    ...(row.detail === null ? {} : { detail: unpackText(row.detail, row.detail_message) }),
    ...(row.lost === null ? {} : { lost: row.lost }),
    ...clockState(row.from_era !== null || row.to_era !== null, row.corrected > 0),
  }
}

/** Where the stamps cannot both be right, the gap has its proven length, measured from the end that is trusted. */
function endsOf({ from_at: from, to_at: to, from_era, to_era, least_ms }: GapRow): Pick<Gap, 'from' | 'to'> {
  if (to === null) return { from, to }
  const believable =
    from_era === to_era ? to >= from : to - from >= least_ms && to - from <= LONGEST_BELIEVED_MS
  if (believable) return { from, to }
  return from_era === null ? { from, to: from + least_ms } : { from: to - least_ms, to }
}
