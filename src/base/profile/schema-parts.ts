/** Looks inside valibot schemas. A pipe has the parts of its first schema, so it needs no case of its own. */
import * as v from 'valibot'

export type Schema = v.GenericSchema

export type Parts =
  | { readonly is: 'wrapper'; readonly inner: Schema }
  | { readonly is: 'object'; readonly entries: v.ObjectEntries }
  | { readonly is: 'record'; readonly key: Schema; readonly value: Schema }
  | { readonly is: 'array'; readonly item: Schema }
  | { readonly is: 'tuple'; readonly items: readonly Schema[] }
  /** `key` tells the options of a variant apart. */
  | { readonly is: 'union'; readonly options: readonly Schema[]; readonly key?: string }
  | { readonly is: 'leaf' }

/** Every property that one kind of schema or another has. */
interface Insides {
  readonly wrapped?: Schema
  readonly getter?: (input: unknown) => Schema
  readonly entries?: v.ObjectEntries
  readonly key?: Schema | string
  readonly value?: Schema
  readonly item?: Schema
  readonly items?: readonly Schema[]
  readonly options?: readonly unknown[]
  readonly literal?: unknown
  readonly pipe?: readonly Insides[]
  readonly metadata?: Notes
}

/** What a field says of itself through `v.metadata`. */
export interface Notes {
  readonly secret?: boolean
  readonly duration?: boolean
  /** The value is from 0 to 1, and is worded as a percentage. */
  readonly share?: boolean
  /** The value is the owner's own words, in which a `#` may be meant as text. */
  readonly prose?: boolean
  readonly choices?: readonly string[]
  /** Writes a value that was read back as canonical text. */
  readonly show?: (value: unknown) => unknown
}

/** `input` is called only for a lazy schema, which may choose its parts by the value. */
export function partsOf(schema: Schema, input: () => unknown): Parts {
  const { wrapped, getter, entries, key, value, item, items, options } = schema as Insides
  if (wrapped) return { is: 'wrapper', inner: wrapped }
  if (getter) return { is: 'wrapper', inner: getter(input()) }
  if (entries) return { is: 'object', entries }
  if (typeof key === 'object' && value) return { is: 'record', key, value }
  if (item) return { is: 'array', item }
  if (items) return { is: 'tuple', items }
  if (schema.type !== 'union' && schema.type !== 'variant') return { is: 'leaf' }
  return { is: 'union', options: options as Schema[], key: typeof key === 'string' ? key : undefined }
}

export function notesOf(schema: Schema): Notes {
  const gather = ({ pipe = [], wrapped, metadata }: Insides): Notes =>
    Object.assign({}, wrapped && notesOf(wrapped), ...pipe.map(gather), metadata) as Notes
  return gather(schema as Insides)
}

/** The fixed words that a schema takes, if it takes only those. */
export function choicesOf(schema: Schema): readonly string[] {
  const { wrapped, literal, options = [] } = schema as Insides
  const words = [literal, ...options].filter(word => typeof word === 'string')
  return wrapped ? choicesOf(wrapped) : (notesOf(schema).choices ?? words)
}

export function isOptional({ type }: Schema): boolean {
  return ['optional', 'exact_optional', 'nullish'].includes(type)
}

export function accepts(schema: Schema, input: unknown): boolean {
  return v.safeParse(schema, input).success
}
