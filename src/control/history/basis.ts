/** A sample keeps the unit, limits and calibration that its channel had when it was taken. */
import { isDeepStrictEqual } from 'node:util'
import { type Convert, converter } from '../../base/profile/units.ts'
import type { Reader } from '../../base/store/store.ts'
import type { Basis } from './records.ts'
import type { Tally } from './tally.ts'

/** The blocks from `firstBlock` up to, but not including, `endBlock`. */
export interface BasisRange {
  readonly firstBlock: number
  readonly endBlock: number
  /** The basis of these blocks, or undefined if it is the channel's present one. */
  readonly earlier: Basis | undefined
}

/** Returns the basis in its stored form, so that two can be compared. */
export function basisOf({ unit, limits, calibrate, offset }: Basis): Basis {
  return JSON.parse(JSON.stringify({ unit, limits, calibrate, offset })) as Basis
}

/** Returns `basis` unless it equals `present`. One with no offset predates the recording of calibration. */
export function ifDifferent(basis: Basis, present: Basis): Basis | undefined {
  const known = basis.offset === undefined ? { unit: present.unit, limits: present.limits } : present
  return isDeepStrictEqual(basisOf(basis), basisOf(known)) ? undefined : basisOf(basis)
}

export function presentBasis(reader: Reader, channel: string): Basis | undefined {
  const row = reader.get<{ info: string }>('SELECT info FROM history_channels WHERE id = ?', channel)
  return row && basisOf(JSON.parse(row.info) as Basis)
}

/** Returns the channel's ranges, oldest first. Together they cover every block. */
export function basisRanges(reader: Reader, channel: string): BasisRange[] {
  // A command can read a database that no agent has opened since the update.
  const migrated = reader.get("SELECT 1 FROM sqlite_schema WHERE name = 'earlier_bases'")
  const sql = 'SELECT end_block AS endBlock, basis FROM earlier_bases WHERE channel = ? ORDER BY end_block'
  const rows = migrated ? reader.all<{ endBlock: number; basis: string }>(sql, channel) : []
  const present = rows.length > 0 ? presentBasis(reader, channel) : undefined
  return [...rows, { endBlock: Infinity, basis: undefined }].map(({ endBlock, basis }, index) => ({
    firstBlock: rows[index - 1]?.endBlock ?? 0,
    endBlock,
    earlier: basis === undefined || !present ? undefined : ifDifferent(JSON.parse(basis) as Basis, present),
  }))
}

export function earlierAt(ranges: readonly BasisRange[], block: number): Basis | undefined {
  return ranges.find(({ endBlock }) => block < endBlock)?.earlier
}

/** Returns the converter from the earlier unit to the present one, or undefined if there is none. */
export function toPresentUnit(earlier: Basis, present: Basis): Convert | undefined {
  // Adding a unit only labels the old values, unless the calibration changed with it.
  const recalibrated = !isDeepStrictEqual(earlier.calibrate, present.calibrate)
  return earlier.unit === '' && present.unit !== '' && recalibrated
    ? undefined
    : converter(earlier.unit, present.unit)
}

export function convertedTally(tally: Tally, convert: Convert): Tally {
  const { count, min, max, lastValue, area, heldMs } = tally
  if (count === 0) return tally
  return {
    ...tally,
    min: convert(min),
    max: convert(max),
    lastValue: lastValue === null ? null : convert(lastValue),
    area: heldMs > 0 ? convert(area / heldMs) * heldMs : 0,
  }
}
