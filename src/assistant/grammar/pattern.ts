/**
 * The notation in which the languages are written, from the loosest bond to the tightest:
 *
 *     a | b        either                   word          that word, folded
 *     a & b        both, in any order       включи{,те}   включи or включите
 *     a b          one after the other      лампа~        any case or number
 *     (a)  [a]     a group; an optional one <name>        another rule, or a phrase found by code
 *     a*           none or several          ,             a pause
 *     !a           a does not come next     $             the end of the sentence
 *     !!a          a comes next             @tag  @5      says what a match means
 *
 * A rule that begins with `|` adds alternatives to the rule of that name.
 */
import { formsOf } from './inflect.ts'
import type { KINDS } from './tables.ts'

export type Rules = Readonly<Record<string, string>>

export interface Pattern {
  readonly is: (typeof KINDS)[number]
  readonly id: number
  /** Only a phrase or a tag has a name. */
  readonly name: string
  readonly parts: readonly Pattern[]
  /** The pattern can match without taking a word. */
  readonly isOptional: boolean
}

export interface Compiled {
  readonly rules: ReadonlyMap<string, Pattern>
  /** Every pattern, indexed by its id. */
  readonly patterns: readonly Pattern[]
  /** The patterns that take a word, or a phrase such as `<output>`. */
  readonly leaves: ReadonlyMap<string, readonly Pattern[]>
}

/** With this bound, and no rule that refers to itself, a match looks only so far ahead. */
const MAX_REPEATS = 8
const SYMBOL = /[()[\]|&*!]|[^\s()[\]|&*!]+/g

/** A pattern being built. Words stay plain lists, so that alternatives can merge into one look-up. */
type Draft = Pattern | string[]

export function merged(parts: readonly Rules[]): Rules {
  const all = new Map<string, string>()
  for (const [name, source] of parts.flatMap(rules => Object.entries(rules))) {
    const earlier = all.get(name)
    if (earlier !== undefined && !source.startsWith('|'))
      throw new SyntaxError(`The rule <${name}> is defined twice`)
    all.set(name, earlier === undefined ? source.replace(/^\|/, '') : `${earlier} ${source}`)
  }
  return Object.fromEntries(all)
}

/** Compiles the rules. Each `<name>` in them must be another rule or one of `phrases`. */
export function compile(sources: Rules, phrases: readonly string[]): Compiled {
  const builder = new Builder()
  const rules = new Map<string, Pattern>()
  const found = new Map(phrases.map(name => [name, builder.phrase(name)]))

  function named(name: string): Pattern {
    const known = rules.get(name) ?? found.get(name)
    if (known) return known
    const source = sources[name]
    if (source === undefined) throw new SyntaxError(`The grammar has no rule <${name}>`)
    const pattern = parse(source, builder, named)
    rules.set(name, pattern)
    return pattern
  }

  Object.keys(sources).forEach(named)
  return { rules, patterns: builder.patterns, leaves: builder.leaves }
}

function parse(source: string, build: Builder, named: (rule: string) => Pattern): Pattern {
  const symbols = source.match(SYMBOL) ?? []
  let next = 0
  const take = (symbol: string): boolean => symbols[next] === symbol && ++next > 0

  function separated(separator: string, part: () => Draft): Draft[] {
    const parts = [part()]
    while (take(separator)) parts.push(part())
    return parts
  }

  function alternatives(closer?: string): Draft {
    const parts = separated('|', () => build.anyOrder(separated('&', sequence)))
    if (symbols[next++] !== closer) throw new SyntaxError(`Unbalanced brackets in the rule "${source}"`)
    return build.choice(parts)
  }

  function sequence(): Draft {
    const parts: Draft[] = []
    while (!')]|&'.includes(symbols[next] ?? ')')) {
      const part = item()
      parts.push(take('*') ? build.repeated(build.finish(part), MAX_REPEATS) : part)
    }
    return build.sequence(parts)
  }

  function item(): Draft {
    if (take('!')) return build.add('absence', [build.finish(item())])
    if (take('(')) return alternatives(')')
    if (take('[')) return build.choice([alternatives(']'), build.nothing])
    const symbol = symbols[next++] ?? ''
    if (symbol === ',') return build.add('pause', [])
    if (symbol === '$') return build.add('end', [])
    if (symbol.startsWith('@')) return build.add('tag', [], symbol.slice(1))
    if (symbol.startsWith('<')) return named(symbol.slice(1, -1))
    return symbol.endsWith('~') ? [...formsOf(symbol.slice(0, -1))] : expandBraces(symbol)
  }

  return build.finish(alternatives())
}

function expandBraces(word: string): string[] {
  const open = word.indexOf('{')
  if (open < 0) return [word]
  const close = word.indexOf('}')
  const [start, endings] = [word.slice(0, open), expandBraces(word.slice(close + 1))]
  const middles = word.slice(open + 1, close).split(',')
  return middles.flatMap(middle => endings.map(ending => start + middle + ending))
}

class Builder {
  readonly patterns: Pattern[] = []
  readonly leaves = new Map<string, readonly Pattern[]>()
  readonly nothing = this.add('sequence', [])
  readonly #singleWords = new Map<string, Pattern>()

  add(is: Pattern['is'], parts: readonly Pattern[], name = ''): Pattern {
    const pattern = {
      is,
      id: this.patterns.length,
      name,
      parts,
      isOptional: isOptional(is, parts),
    }
    this.patterns.push(pattern)
    return pattern
  }

  phrase(name: string): Pattern {
    return this.#leaf(this.add('phrase', [], name), [`<${name}>`])
  }

  finish(draft: Draft): Pattern {
    if (!Array.isArray(draft)) return draft
    const key = draft.join()
    const pattern = this.#singleWords.get(key) ?? this.#leaf(this.add('word', []), draft)
    if (draft.length === 1) this.#singleWords.set(key, pattern)
    return pattern
  }

  sequence(drafts: readonly Draft[]): Draft {
    if (drafts.length <= 1) return drafts[0] ?? this.nothing
    const parts = drafts.map(draft => this.finish(draft))
    return this.add('sequence', parts)
  }

  choice(drafts: readonly Draft[]): Draft {
    if (drafts.length <= 1) return drafts[0] ?? this.nothing
    const words: string[] = []
    const parts: Pattern[] = []
    for (const draft of drafts) {
      if (Array.isArray(draft)) words.push(...draft)
      else parts.push(draft)
    }
    if (parts.length === 0) return words
    return this.add('choice', words.length > 0 ? [this.finish(words), ...parts] : parts)
  }

  repeated(part: Pattern, times: number): Draft {
    if (times === 0) return this.nothing
    return this.choice([this.nothing, this.sequence([part, this.repeated(part, times - 1)])])
  }

  /** Matches the parts in any order. Orderings with the same remainder share a pattern, matched once. */
  anyOrder(drafts: readonly Draft[]): Draft {
    if (drafts.length <= 1) return drafts[0] ?? this.nothing
    const parts = drafts.map(draft => this.finish(draft))
    const shared: Draft[] = [this.nothing]
    // `left` is a bit mask of the parts that are still to be matched.
    const orders = (left: number): Draft =>
      (shared[left] ??= this.choice(
        parts.flatMap((part, i) => (left & (1 << i) ? [this.sequence([part, orders(left ^ (1 << i))])] : [])),
      ))
    return orders(2 ** parts.length - 1)
  }

  #leaf(pattern: Pattern, words: readonly string[]): Pattern {
    const alone = [pattern]
    for (const word of words) this.leaves.set(word, this.leaves.get(word)?.concat(alone) ?? alone)
    return pattern
  }
}

function isOptional(is: Pattern['is'], parts: readonly Pattern[]): boolean {
  if (is === 'choice') return parts.some(part => part.isOptional)
  if (is === 'sequence') return parts.every(part => part.isOptional)
  return is !== 'word' && is !== 'phrase'
}
