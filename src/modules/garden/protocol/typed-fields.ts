/** Flat `name: value` fields, read by the profile's YAML reader. An error names the line, and never quotes a value. */
import { ProfileError } from '../../../base/profile/problems.ts'
import { withProseQuoted } from '../../../base/profile/source-text.ts'
import { bareKey, type Entry, itemsOf, type Node } from '../../../base/profile/tree.ts'
import { parseProfile } from '../../../base/profile/yaml-tree.ts'
import { HerculesError } from '../../../base/errors.ts'
import { nearest } from '../../../base/nearest.ts'

const MAX_LENGTH = 8000
const UNREADABLE = 'write one "name: value" a line, and close every quote and bracket.'

export interface TypedField {
  readonly name: string
  readonly line: number
  /** Undefined if it is empty. */
  readonly value: string | string[] | undefined
}

/** Splits a text at any kind of line end, and removes the invisible marks that editors add. */
export function linesOf(typed: string): string[] {
  return typed.replace(/[\ufeff\u200b]/g, '').split(/\r\r?\n|[\r\n\u2028\u2029]/)
}

export function wrongAt(line: number, cause: string): HerculesError {
  return new HerculesError('BAD_FIELD', `Line ${line}: ${cause}`)
}

/** `lines` start at line `first` of their text. A variant of a `known` name gets the known spelling. */
export function readTypedFields(
  lines: readonly string[],
  first: number,
  known: readonly string[],
): TypedField[] {
  const source = withProseQuoted(lines)
  if (source.length > MAX_LENGTH)
    throw wrongAt(first, `the fields are over ${MAX_LENGTH} characters. Shorten them.`)
  const fields = new Map<string, TypedField>()
  for (const { key: typed, at, value } of entriesIn(source, first)) {
    const line = first - 1 + at.line
    const name = known.find(candidate => bareKey(candidate) === bareKey(typed)) ?? typed
    const earlier = fields.get(name)
    if (earlier) throw wrongAt(line, `this repeats the field on line ${earlier.line}. Keep one of them.`)
    fields.set(name, { name, line, value: valueOf(value, line) })
  }
  return [...fields.values()]
}

/** Returns the known name of which this field's name is probably a misspelling. */
export function meantFor({ name }: TypedField, known: readonly string[]): string | undefined {
  // Short known names are skipped, since any two short words are nearly alike.
  return nearest(
    name.slice(0, 60),
    known.filter(candidate => candidate.length > 4),
  )
}

export function textIn({ name, line, value }: TypedField): string | undefined {
  if (Array.isArray(value)) throw wrongAt(line, `${name} takes one value, not a list.`)
  return value
}

/** A YAML list, or names with commas or spaces between them. */
export function namesIn({ value = [] }: TypedField): string[] {
  return [value].flat().flatMap(text => text.split(/[,;\s]+/).filter(Boolean))
}

function entriesIn(source: string, first: number): Entry[] {
  try {
    return parseProfile(source, '').layers.flat()
  } catch (error) {
    if (!(error instanceof ProfileError)) throw error
    throw wrongAt(first - 1 + (error.problems[0]?.line ?? 1), UNREADABLE)
  }
}

function valueOf(node: Node, line: number): TypedField['value'] {
  const textOf = (each: Node): string => {
    if (each.kind !== 'text') throw wrongAt(line, UNREADABLE)
    return each.text.trim()
  }
  if (node.kind === 'null') return undefined
  return node.kind === 'list' ? itemsOf(node).map(textOf) : textOf(node) || undefined
}
