/** Readings as spreadsheets spell them. */
import { fold } from '../../../base/language.ts'

export const DECIMAL_MARKS = ['point', 'comma'] as const
export type DecimalMark = (typeof DECIMAL_MARKS)[number]

export interface Amount {
  /** The value with a point, and with a comma, as the decimal mark. They differ for the likes of 1.234. */
  readonly point: number | undefined
  readonly comma: number | undefined
  readonly unit: string
}

const MISSING =
  /^(?:[-–—?]*|#\D.*|[-+]?(?:nan|inf|infinity|∞)|n\/?a|null|none|unknown|unavailable|err|error|н\/д|нет данных|ошибка)$/
const ON = /^(?:on|true|yes|open|opened|вкл|да|истина|открыт[аоы]?)$/
const OFF = /^(?:off|false|no|closed|shut|выкл|нет|ложь|закрыт[аоы]?)$/
const AMOUNT = /^([-+]?) ?([.,]?\d(?:[\d.,' ]*\d)?(?:e[-+]?\d+)?)(-?) ?([%°\p{L}].*)?$/iu
const LONGEST = 64

/** Digits in groups of three, or ungrouped, before the decimal mark. */
const POINT = /^(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i
const COMMA = /^(?:[1-9]\d{0,2}(?:[.' ]\d{3})+|\d*)(?:,\d+)?(?:e[-+]?\d+)?$/i

/** Empty, or what a logger or a spreadsheet writes in place of a reading. */
export function isMissing(cell: string): boolean {
  return MISSING.test(fold(cell))
}

export function readSwitch(cell: string): 0 | 1 | undefined {
  const word = fold(cell)
  if (ON.test(word)) return 1
  return OFF.test(word) ? 0 : undefined
}

export function readAmount(cell: string): Amount | undefined {
  if (cell.length > LONGEST) return undefined
  const plain = cell
    .replace(/[−–]/g, '-')
    .replace('’', "'")
    .replace(/^\((\d.*)\)$/, '-$1')
  const [, sign, digits, minusAfter, unit = ''] = AMOUNT.exec(plain) ?? []
  if (digits === undefined || (sign && minusAfter)) return undefined
  const read = (spelling: RegExp, grouping: RegExp): number | undefined => {
    const size = spelling.test(digits) ? Number(digits.replace(grouping, '').replace(',', '.')) : NaN
    if (!Number.isFinite(size)) return undefined
    return sign === '-' || minusAfter ? 0 - size : size
  }
  const [point, comma] = [read(POINT, /[,' ]/g), read(COMMA, /[.' ]/g)]
  return point === undefined && comma === undefined ? undefined : { point, comma, unit }
}

/** Returns the decimal mark that these cells show beyond doubt, if they agree. */
export function markOf(cells: readonly string[]): DecimalMark | undefined {
  const shown = new Set<DecimalMark>()
  for (const cell of new Set(cells)) {
    const amount = readAmount(cell)
    if (amount && amount.comma === undefined) shown.add('point')
    if (amount && amount.point === undefined) shown.add('comma')
  }
  return shown.size === 1 ? [...shown][0] : undefined
}
