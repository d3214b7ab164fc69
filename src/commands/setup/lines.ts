/** The `KEY=value` lines of a set-up file, as people type them. Nothing is expanded, and nothing is an escape. */

/** Stands in the place of a secret that the Pi has stored. It is too short to be a Wi-Fi password. */
export const SAVED = '(saved)'

const LINE = /^((?:(?:export|set)\s+)?([\p{L}_][\p{L}\d_ -]*)\s*[=:]\s*)(.*)$/isu
const COMMENT = /^(#|;|\/\/)/
const QUOTED = [/^"(.*)"$/s, /^'(.*)'$/s, /^[“”„«"](.*)[“”»"]$/s, /^[‘’'](.*)[‘’']$/s]
const QUOTED_THEN_COMMENT = /^(["“„«'‘].*?["”“»'’])\s+#(?:\s.*|[^"”“»'’]*)$/s
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]/g

export interface Entry {
  readonly line: number
  /** The key in capitals, with `_` between its words. */
  readonly key: string
  readonly value: string
  readonly quoted: boolean
  /** The part of the line that comes before the value. */
  readonly lead: string
}

export interface Lines {
  readonly entries: readonly Entry[]
  /** Comments that would be entries without their `#`. */
  readonly disabled: readonly Entry[]
  /** The numbers of the lines that are neither entries nor comments. */
  readonly strays: readonly number[]
}

export function readLines(text: string): Lines {
  const [entries, disabled, strays]: [Entry[], Entry[], number[]] = [[], [], []]
  for (const [index, typed] of text.split('\n').entries()) {
    const line = typed.replace(INVISIBLE, '').trim()
    const isComment = COMMENT.test(line)
    const entry = entryOf(line.replace(COMMENT, '').trim(), index + 1)
    if (entry) (isComment ? disabled : entries).push(entry)
    else if (line !== '' && !isComment) strays.push(index + 1)
  }
  return { entries, disabled, strays }
}

function entryOf(text: string, line: number): Entry | undefined {
  const [, lead, key, rest] = LINE.exec(text) ?? []
  if (lead === undefined || key === undefined || rest === undefined) return undefined
  const inner = unquote(QUOTED_THEN_COMMENT.exec(rest)?.[1] ?? '') ?? unquote(rest)
  const name = key.normalize('NFKC').trim().toUpperCase().replace(/[ -]+/g, '_')
  return { line, key: name, value: inner ?? rest, quoted: inner !== undefined, lead }
}

function unquote(text: string): string | undefined {
  return QUOTED.map(pair => pair.exec(text)?.[1]).find(inner => inner !== undefined)
}

/** The same text with other values on some of its lines. */
export function withValues(text: string, values: ReadonlyMap<Entry, string>): string {
  const lines = text.split('\n')
  for (const [{ line, lead }, value] of values) lines[line - 1] = lead + written(value)
  return lines.join('\n')
}

/** Quotes a value, but only if it would otherwise be read back differently. */
function written(value: string): string {
  if (!/^[\s"“”„«'‘’]|\s$|(^|\s)#/.test(value)) return value
  return /["”“»]\s+#/.test(value) ? `'${value}'` : `"${value}"`
}
