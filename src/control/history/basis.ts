/** A sample keeps the unit, limits and calibration that its channel had when it was taken. */
import { isDeepStrictEqual } from 'node:util'
import { type Convert, converter } from '../../base/profile/units.ts'
import type { Reader } from '../../base/store/store.ts'
import type { Basis } from './records.ts'
import type { Tally } from './tally.ts'

/** The blocks from `firstBlock` up to `endBlock`, which is outside. */
export interface BasisRange {
  readonly firstBlock: number
  readonly endBlock: number
  /** Undefined where it is the same as the channel's present one. */
  readonly earlier: Basis | undefined
}

/** As it is stored, so that two can be compared. */
export function basisOf({ unit, limits, calibrate, offset }: Basis): Basis {
  return JSON.parse(JSON.stringify({ unit, limits, calibrate, offset })) as Basis
}

/** `basis`, unless it is the same as `present`. One with no offset is from a release that did not record calibration. */
export function ifDifferent(basis: Basis, present: Basis): Basis | undefined {
  const known = basis.offset === undefined ? { unit: present.unit, limits: present.limits } : present
  return isDeepStrictEqual(basisOf(basis), basisOf(known)) ? undefined : basisOf(basis)
}

export function presentBasis(reader: Reader, channel: string): Basis | undefined {
  const row = reader.get<{ info: string }>('SELECT info FROM history_channels WHERE id = ?', channel)
  return row && basisOf(JSON.parse(row.info) as Basis)
}

/** Oldest first. Together they cover every block. */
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

/** Undefined if values in the earlier unit cannot be given in the present one. */
export function toPresentUnit(earlier: Basis, present: Basis): Convert | undefined {
  // A value that had no unit was only given its label, unless a calibration came with that.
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
