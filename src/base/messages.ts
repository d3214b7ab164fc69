/**
 * The message catalogue. What the product says is kept as a key and values, and worded for each reader.
 * Each part keeps its texts beside its code, in a file named texts.ts.
 */
import type { Language } from './language.ts'

/** Every part's texts in English, by the part's name. A part adds itself with `declare module`. */
export interface Catalogue {}

/** Plain data, so it can be stored and sent. A key that has been released keeps its name and its parameters. */
export interface Message {
  readonly key: string
  readonly params: Readonly<Record<string, unknown>>
  /** The English wording when it was stored, shown if this version cannot use the key or the values. */
  readonly english?: string
}

/** A string is shown as it is: an id, the owner's own words, or another program's. */
export type Text = string | Message

/** A parameter that takes a string also takes another message, which is worded first. */
type Given<Value> = string extends Value
  ? Value | Message
  : Value extends readonly string[]
    ? readonly Text[]
    : Value

type Makers<Texts> = {
  readonly [Key in keyof Texts]: Texts[Key] extends (params: infer Params) => string
    ? (params: { readonly [Name in keyof Params]: Given<Params[Name]> }) => Message
    : Message
}

type Entry = string | ((params: never) => string)

export const MAX_PACKED_LENGTH = 8000
/** A value that is missing, or of the wrong type, leaves one of these in a sentence. */
const MISFITS = ['undefined', 'NaN', '[object Object]']

/** The texts by language, and then by key. */
const entries = new Map<string, Map<string, Entry>>()

/** Registers a part's texts, and gives for each a message or the function that makes one. */
export function defineTexts<Name extends keyof Catalogue>(
  name: Name,
  texts: Readonly<Record<Language, Catalogue[Name]>>,
): Makers<Catalogue[Name]> {
  for (const [language, ofPart] of Object.entries(texts)) addTexts(language, { [name]: ofPart })
  const makers = Object.entries<Entry>(texts.en).map(([id, entry]) => {
    const make = (params: Message['params']): Message => ({ key: `${name}.${id}`, params })
    return [id, typeof entry === 'string' ? make({}) : make]
  })
  return Object.fromEntries(makers) as Makers<Catalogue[Name]>
}

export function addTexts(language: string, parts: Partial<Catalogue>): void {
  const known = entries.get(language) ?? new Map<string, Entry>()
  entries.set(language, known)
  for (const [name, texts] of Object.entries<Record<string, Entry>>(parts))
    for (const [id, entry] of Object.entries(texts)) known.set(`${name}.${id}`, entry)
}

/** The codes of the languages that have texts. */
export const languages = (): string[] => [...entries.keys()]

export const entriesIn = (language: string): ReadonlyMap<string, Entry> | undefined => entries.get(language)

export function word(text: Text, language: string): string {
  if (typeof text === 'string') return text
  if (text.english === undefined) return fill(text, language)
  if (language === 'en') return text.english
  try {
    const worded = fill(text, language)
    const misfit = MISFITS.some(sign => worded.includes(sign) && !text.english?.includes(sign))
    return misfit ? text.english : worded
  } catch {
    return text.english
  }
}

export const inEnglish = (text: Text): string => word(text, 'en')

/** The JSON to store or send beside a text's English wording. A string needs none. */
export function packText(text: Text): string | null {
  const json = typeof text === 'string' ? null : JSON.stringify(text)
  return json !== null && json.length <= MAX_PACKED_LENGTH ? json : null
}

/** Restores a stored text. `packed` is untrusted: older rows have none, and a peer may send anything. */
export function unpackText(english: string, packed: string | null | undefined): Text {
  try {
    const message: unknown = JSON.parse(packed ?? 'null')
    return isMessage(message) ? { key: message.key, params: message.params, english } : english
  } catch {
    return english
  }
}

function fill({ key, params }: Message, language: string): string {
  const entry = entriesIn(language)?.get(key) ?? entriesIn('en')?.get(key)
  if (entry === undefined) throw new Error(`There is no text named ${key}.`)
  if (typeof entry === 'string') return entry
  const worded = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(worded) : isMessage(value) ? word(value, language) : value
  return entry(Object.fromEntries(Object.entries(params).map(([name, it]) => [name, worded(it)])) as never)
}

export function isMessage(value: unknown): value is Message {
  return typeof value === 'object' && value !== null && 'key' in value && 'params' in value
}
