/** Reads `name: value` lines as people type them. An error names the line, and never quotes a value. */
import { isMap, isScalar, isSeq, Lexer, LineCounter, parseDocument } from 'yaml'
import { bareKey } from '../../profile/tree.ts'
import { HerculesError } from '../../runtime/errors.ts'
import { nearest } from '../../runtime/nearest.ts'

const MAX_LENGTH = 8000
/** Each can open one more level, and nesting that overflows the parser's stack can abort the whole process. */
const MAX_OPENINGS = 150
const OPENINGS = ['[', '{', '-', '?', ':']

export interface TypedField {
  readonly name: string
  readonly line: number
  /** Undefined if it is empty. */
  readonly value: string | string[] | undefined
}

/** With `\n` between lines, and none of the marks that an editor adds unseen. */
export function linesOf(typed: string): string[] {
  return typed.replace(/[\ufeff\u200b]/g, '').split(/\r\r?\n|[\r\n\u2028\u2029]/)
}

export function wrongAt(line: number, cause: string): HerculesError {
  return new HerculesError('BAD_FIELD', `Line ${line}: ${cause}`)
}

/** `lines` start at line `first` of their text. A name that is one of `known`, however spelt, is given as there. */
export function readTypedFields(
  lines: readonly string[],
  first: number,
  known: readonly string[],
): TypedField[] {
  const source = tidied(lines).join('\n')
  if (source.length > MAX_LENGTH)
    throw wrongAt(first, `the fields are over ${MAX_LENGTH} characters. Shorten them.`)
  if ([...new Lexer().lex(source)].filter(token => OPENINGS.includes(token)).length > MAX_OPENINGS)
    throw wrongAt(first, `there are over ${MAX_OPENINGS} fields, entries and brackets. Remove some.`)
  const lineCounter = new LineCounter()
  const { contents, errors, warnings } = parseDocument(source, {
    schema: 'failsafe',
    uniqueKeys: false,
    lineCounter,
  })
  const lineAt = (offset = 0): number => first - 1 + lineCounter.linePos(offset).line
  const unreadable = (offset?: number): HerculesError =>
    wrongAt(lineAt(offset), 'write one "name: value" a line, and close every quote and bracket.')
  const [trouble] = [...errors, ...warnings]
  if (trouble) throw unreadable(trouble.pos[0])
  if (contents === null) return []
  if (!isMap(contents)) throw unreadable(contents.range[0])

  const fields = new Map<string, TypedField>()
  for (const { key, value } of contents.items) {
    if (!isScalar(key) || value?.anchor !== undefined) throw unreadable(key?.range[0])
    const [typed, line] = [String(key.value), lineAt(key.range[0])]
    const name = known.find(candidate => bareKey(candidate) === bareKey(typed)) ?? typed
    const earlier = fields.get(name)
    if (earlier) throw wrongAt(line, `this repeats the field on line ${earlier.line}. Keep one of them.`)
    fields.set(name, { name, line, value: valueOf(value, () => unreadable(key.range[0])) })
  }
  return [...fields.values()]
}

/** The known name that this one is probably a slip for. */
export function meantFor({ name }: TypedField, known: readonly string[]): string | undefined {
  // Any two short words are nearly alike.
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

function valueOf(node: unknown, unreadable: () => HerculesError): TypedField['value'] {
  const textOf = (each: unknown): string => {
    if (!isScalar(each)) throw unreadable()
    return String((each.value as string | null) ?? '').trim()
  }
  if (isSeq(node)) return node.items.map(textOf)
  const text = node === null ? '' : textOf(node)
  return /^(|~|null)$/i.test(text) ? undefined : text
}

function tidied(lines: readonly string[]): string[] {
  const spaced = lines.map(line => line.replace(/[\p{Zs}\t]/gu, ' ').trimEnd())
  const margin = Math.min(...spaced.filter(line => /^ *[^ #]/.test(line)).map(line => line.search(/\S/)))
  return spaced.map(line =>
    line
      .slice(Math.min(margin, Math.max(0, line.search(/\S/))))
      .replace(/^(\p{L}[\p{L}_ -]{0,60}?) *[:：=] */u, '$1: ')
      .replace(/(?<=: |[[,-] ?)[“”„«]([^"“”„«»]*)[”“»](?= *(?:$|[,\]#]))/g, '"$1"')
      .replace(/(?<=: |[[,-] ?)‘([^'‘’]*)’(?= *(?:$|[,\]#]))/g, "'$1'")
      .replace(/^(\p{L}[^:]*: )([^[{"'|>#].*)/u, (_, name: string, value: string) => name + asProse(value)),
  )
}

/** YAML would refuse `Watering: July`, and silently cut `pump #2` short. */
function asProse(value: string): string {
  const text = value.replace(/ #( .*|$)/, '')
  return /: |:$| #/.test(text) ? JSON.stringify(text.trimEnd()) : value
}
