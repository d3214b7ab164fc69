/** Writes checked input back in one canonical spelling, with defaults filled in and secrets masked. */
import * as v from 'valibot'
import { formatDuration } from '../duration.ts'
import type { Path, Problems } from './problems.ts'
import { accepts, notesOf, partsOf, type Schema } from './schema-parts.ts'
import { MASK, maskAddresses } from './secrets.ts'

type ShowChild = (inner: Schema, key: string | number) => unknown

/** `problems` knows which values came from secret variables. */
export function show(schema: Schema, given: unknown, path: Path, problems: Problems): unknown {
  const input: unknown = given ?? v.getDefault(schema)
  if (input === undefined || input === null) return undefined
  const source = problems.nodeAt(path)
  const notes = notesOf(schema)
  if (notes.secret || (source?.kind === 'text' && source.secret && !Array.isArray(input))) return MASK
  if (notes.show) return notes.show(v.parse(schema, input))

  const parts = partsOf(schema, () => input)
  const child: ShowChild = (inner, key) =>
    show(inner, (input as Record<string, unknown>)[key], [...path, key], problems)
  switch (parts.is) {
    case 'wrapper':
      return show(parts.inner, input, path, problems)
    case 'object':
      return present(
        Object.fromEntries(Object.entries(parts.entries).map(([key, s]) => [key, child(s, key)])),
      )
    case 'record':
      return Object.fromEntries(Object.keys(input).map(key => [key, child(parts.value, key)]))
    case 'array':
      return showList(schema, input as unknown[], index => child(parts.item, index))
    case 'tuple':
      return parts.items.map(child)
    case 'union':
      return show(parts.options.find(option => accepts(option, input)) ?? v.unknown(), input, path, problems)
    case 'leaf':
      return showLeaf(schema, input, child)
  }
}

/** A list of words may be sorted or spelled out as a whole, as `weekends` is into days. */
function showList(schema: Schema, input: unknown[], showItem: (index: number) => unknown): unknown {
  const items = input.map((_, index) => showItem(index))
  const value = v.parse(schema, input)
  const words = Array.isArray(value) && value.every(item => typeof item === 'string')
  return words && !JSON.stringify(items).includes(MASK) && accepts(schema, value) ? value : items
}

/** The value as read, if a profile could say it that way; otherwise as typed. */
function showLeaf(schema: Schema, input: {}, child: ShowChild): unknown {
  if (Array.isArray(input)) return input.map((_, index) => child(v.unknown(), index))
  if (typeof input === 'object') {
    return Object.fromEntries(Object.keys(input).map(key => [key, child(v.unknown(), key)]))
  }
  const value = v.parse(schema, input)
  if (notesOf(schema).duration && typeof value === 'number') return formatDuration(value)
  const shown = typeof value !== 'object' && accepts(schema, value) ? value : input
  return typeof shown === 'string' ? maskAddresses(shown) : shown
}

/** Returns the object without the keys that have no value. */
export function present<T extends object>(values: T): T {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as T
}
