/** How the pieces of a condition may be written. Every pattern is sticky. */
import type { Operator } from './expression.ts'

const word = (spellings: string): string => `(?:${spellings})(?![\\p{L}\\d_.-])`
const pattern = (source: string): RegExp => new RegExp(source, 'iuy')

export type Spellings = readonly (readonly [Operator, RegExp])[]
export const OR: Spellings = [['or', pattern(`${word('or|или')}|\\|\\|`)]]
export const AND: Spellings = [['and', pattern(`${word('and|и')}|&&`)]]
export const COMPARISONS: Spellings = [
  ['!=', /!=|<>|≠/y],
  ['<=', /<=|=<|≤/y],
  ['>=', />=|=>|≥/y],
  ['==', /={1,3}/y],
  ['<', /</y],
  ['>', />/y],
]
export const MINUS = /[-−–]/y
export const SUMS: Spellings = [
  ['+', /\+/y],
  ['-', MINUS],
]
export const PRODUCTS: Spellings = [
  ['*', /[*×]/y],
  ['/', /\//y],
]
export const NOT = pattern(`${word('not|не')}|!`)
export const ON = pattern(word('on|true|yes|вкл'))
export const OFF = pattern(word('off|false|no|выкл'))
/** A skill package writes its own names in braces. */
export const NAME = /\p{L}[\p{L}\d_.-]*|\{[^{}]*\}/uy
export const NUMBER = /\+?(?:\d+(?:[.,]\d+)?|\.\d+)/y
const KEYS = 'for|until|during|then'
/** Matches the keys of a rule, which are easily written into its condition by mistake. */
export const KEY = pattern(word(KEYS))
export const UNIT = pattern(
  `(?!${word(`and|or|и|или|${KEYS}`)})(?:%|°\\p{L}?|[\\p{L}℃][\\p{L}\\d²³]*)?(?:/(?:min|m[3³]|[hs])(?!\\p{L}))?`,
)
