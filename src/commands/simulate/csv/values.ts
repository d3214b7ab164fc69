import { type Convert, converter, isUnit } from '../../../base/profile/units.ts'
import { type DecimalMark, isMissing, readAmount, readSwitch } from './numbers.ts'
import type { Match } from './matching.ts'
import { badCell, badCsv, type Row } from './rows.ts'

/** Reads a row's value in the channel's own unit. Undefined is a missing reading. */
export function valueReader(
  { column, channel, unit: given }: Match,
  mark: DecimalMark | undefined,
): (row: Row) => number | undefined {
  const converters = new Map<string, Convert | undefined>()
  const converterFrom = (unit: string): Convert | undefined => {
    if (!converters.has(unit)) converters.set(unit, converter(unit, channel.unit))
    return converters.get(unit)
  }
  return ({ line, cells }) => {
    const cell = cells[column.index] ?? ''
    const reject = (problem: string): never => {
      throw badCell(line, cell, problem)
    }
    if (isMissing(cell)) return undefined
    const amount = readAmount(cell)
    if (channel.binary) {
      const state = readSwitch(cell) ?? amount?.point ?? amount?.comma
      return state === 0 || state === 1
        ? state
        : reject(`is no state of ${channel.id}. Write on, off, 1 or 0.`)
    }
    if (!amount) return reject(`is no reading of ${channel.id}. Write a number, or empty the cell.`)
    const { point = amount.comma, comma = point } = amount
    const value =
      (point === comma ? point : mark && amount[mark]) ??
      reject(`can be ${point} or ${comma}. Add --decimal point for the first, or --decimal comma.`)
    const stated =
      cells[column.ownUnitAt ?? -1] ||
      column.unitsAt.map(at => cells[at] ?? '').find(text => text && converterFrom(text))
    const unit = amount.unit || given || stated || column.unit
    const fix = `Correct the file, or the unit with --column NAME=${channel.id}:UNIT.`
    return (
      converterFrom(unit)?.(value) ??
      reject(`is in ${unit}, and ${channel.id} is in ${channel.unit || 'no unit'}. ${fix}`)
    )
  }
}

/** Asks the owner about a unit that is named only above the table, since it may be an alarm's unit. */
export function checkPreamble(
  preamble: readonly Row[],
  { column, channel, unit: given }: Match,
  first: Row | undefined,
): void {
  const stated = given || column.unit || readAmount(first?.cells[column.index] ?? '')?.unit
  if (stated || column.unitsAt.length > 0) return
  for (const { line, cells } of preamble) {
    const text = cells.join(' ')
    const words = text.split(/[\s\d,.;:=()[\]]+/).filter(word => word.length > 1 || /unit|единиц/i.test(text))
    const unit = words.find(word => isUnit(word) && (converter(word, channel.unit)?.(1) ?? 1) !== 1)
    if (!unit) continue
    const choice = `--column "${column.name}=${channel.id}`
    throw badCsv(
      `Line ${line} mentions ${unit}, and ${channel.id} is in ${channel.unit}. ` +
        `Say which the readings are in: ${choice}:${unit}" or ${choice}:${channel.unit}".`,
    )
  }
}
