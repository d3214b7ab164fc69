/** JSON that a person typed. Every problem names its file and line. */
import * as v from 'valibot'
import { type Document, isNode, parseDocument } from 'yaml'
import { parseJson, textOfIssue } from '../../base/protocol/validate.ts'
import { HerculesError, messageOf, textOf } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import { problems } from './problem-texts.ts'
import type { Text } from '../../base/messages.ts'
import { cutTo, joined } from '../../base/texts.ts'

export type Path = readonly (string | number)[]

const MAX_PROBLEMS = 5
const MAX_PROBLEM_LENGTH = 400

/** Common typos: the text before the error, the text at it, and the fix. The first match is used. */
const SLIPS: readonly (readonly [RegExp, RegExp, Text])[] = [
  [/^$/, /^$/, problems.emptyFile],
  [/^/, /^$/, problems.endsEarly],
  [/^/, /^[“”„«»‘’']/, problems.curlyQuotes],
  [/^/, /^`/, problems.fence],
  [/^/, /^(\/[/*]|#)/, problems.comment],
  [/^/, /^[\p{Zs}\p{Cf}]/u, problems.invisible],
  [/^/, /^\n/, problems.openQuote],
  [/,$/, /^[}\]]/, problems.lastComma],
  [/\d,$/, /^\d/, problems.decimalComma],
  [/["}\]\del]$/, /^["{[]/, problems.noComma],
  [/^/, /^\p{L}/u, problems.bareWord],
]

export class JsonFile {
  readonly #name: string
  readonly #text: string
  #parsed: Document | undefined

  constructor(name: string, text: string) {
    this.#name = name
    this.#text = text
  }

  read<Schema extends v.GenericSchema>(schema: Schema): v.InferOutput<Schema> {
    const value = this.parse()
    // JSON.parse would silently keep the second of two equal keys.
    const twice = this.#document.errors.find(({ code }) => code === 'DUPLICATE_KEY')
    if (twice) throw this.#error(twice.pos[0], problems.keyTwice)
    const result = v.safeParse(schema, value)
    if (result.success) return result.output
    const found = result.issues.slice(0, MAX_PROBLEMS).map(issue => {
      const path = issue.path?.map(({ key }) => key as string | number) ?? []
      return this.problem(path, describe(issue, result.issues)).text
    })
    throw new HerculesError('BAD_SKILL', joined(found, '\n'))
  }

  parse(): unknown {
    try {
      return parseJson(this.#text)
    } catch (error) {
      if (beginsJson(this.#text) && messageOf(error).includes('nested')) throw this.#error(0, textOf(error))
      const at = firstSlip(this.#text)
      const [before, after] = [this.#text.slice(0, at).trimEnd(), this.#text.slice(at)]
      const fix = SLIPS.find(([ending, start]) => ending.test(before) && start.test(after))?.[2]
      throw this.#error(at, problems.notJson({ fix: fix ?? problems.checkSigns }))
    }
  }

  /** Runs a check, and adds the file and line of `path` to the error that it throws. */
  at<Result>(path: Path, check: () => Result): Result {
    try {
      return check()
    } catch (error) {
      throw error instanceof HerculesError ? this.problem(path, error.text) : error
    }
  }

  problem(path: Path, message: Text): HerculesError {
    const nodes = path.map((_, at) => this.#document.getIn(path.slice(0, at + 1), true))
    const offset = nodes.findLast(isNode)?.range?.[0] ?? 0
    return this.#error(offset, path.length > 0 ? joined([path.join('.'), message], ': ') : message)
  }

  /** The text parsed as YAML, which records each value's position. Parsing is slow, so it is cached. */
  get #document(): Document {
    return (this.#parsed ??= parseDocument(this.#text))
  }

  #error(offset: number, message: Text): HerculesError {
    const line = this.#text.slice(0, offset).split('\n').length
    return new HerculesError(
      'BAD_SKILL',
      joined([`${this.#name}:${line}:`, cutTo(MAX_PROBLEM_LENGTH, message)]),
    )
  }
}

function describe(issue: v.GenericIssue, all: readonly v.GenericIssue[]): Text {
  if (issue.received === 'undefined') return problems.missing
  if (issue.expected !== 'never') return textOfIssue(issue)
  const missing = all.flatMap(it => (it.received === 'undefined' ? String(it.path?.at(-1)?.key) : []))
  const near = nearest(String(issue.input).slice(0, 40), missing)
  return problems.noField({ near: near ?? '' })
}

/** Node does not locate every syntax error, so this searches for the longest prefix that has none. */
function firstSlip(text: string): number {
  let [good, bad] = [0, text.length + 1]
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2)
    if (beginsJson(text.slice(0, middle))) good = middle
    else bad = middle
  }
  return good
}

function beginsJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch (error) {
    const [, position] = /at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(messageOf(error)) ?? []
    return messageOf(error).startsWith('Unexpected end') || Number(position) >= text.length
  }
}
