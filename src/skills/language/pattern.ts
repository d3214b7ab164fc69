/**
 * The notation in which the languages are written, from the loosest bond to the tightest:
 *
 *     a | b        either                   word          that word, folded
 *     a & b        both, in any order       включи{,те}   включи or включите
 *     a b          one after the other      лампа~        any case or number
 *     (a)  [a]     a group; an optional one <name>        another rule, or a phrase found by code
 *     a*           none or several          ,             a pause
 *     !a           a does not come next     $             the end of the sentence
 *     @tag  @5     says what a match means
 */
import { formsOf } from './inflect.ts'

export type Rules = Readonly<Record<string, string>>

export type Pattern =
  | { readonly is: 'word'; readonly forms: ReadonlySet<string> }
  | { readonly is: 'rule' | 'tag'; readonly name: string }
  | { readonly is: 'pause' | 'end' }
  | { readonly is: 'absence'; readonly of: Pattern }
  | { readonly is: 'sequence' | 'choice'; readonly parts: readonly Pattern[] }

export type Grammar = (rule: string) => Pattern | undefined

/** With this bound, and no rule that refers to itself, a match looks only so far ahead. */
const MAX_REPEATS = 8
const NOTHING: Pattern = { is: 'sequence', parts: [] }
const SYMBOL = /[()[\]|&*!]|[^\s()[\]|&*!]+/g

/** Each rule is compiled when it is first needed. */
export function createGrammar(rules: Rules): Grammar {
  const compiled = new Map<string, Pattern>()
  return name => {
    const source = rules[name]
    if (source !== undefined && !compiled.has(name)) compiled.set(name, compile(source))
    return compiled.get(name)
  }
}

function compile(source: string): Pattern {
  const symbols = source.match(SYMBOL)?.reverse() ?? []
  const take = (symbol: string): boolean => symbols.at(-1) === symbol && symbols.pop() !== undefined

  function separated(separator: string, part: () => Pattern): Pattern[] {
    const parts = [part()]
    while (take(separator)) parts.push(part())
    return parts
  }

  function alternatives(closer?: string): Pattern {
    const parts = separated('|', () => anyOrder(separated('&', sequence)))
    if (symbols.pop() !== closer) throw new SyntaxError(`Unbalanced brackets in the rule "${source}"`)
    return choice(parts)
  }

  function sequence(): Pattern {
    const parts: Pattern[] = []
    while (!')]|&'.includes(symbols.at(-1) ?? ')')) {
      const part = item()
      parts.push(take('*') ? repeated(part, MAX_REPEATS) : part)
    }
    return parts.length === 1 && parts[0] ? parts[0] : { is: 'sequence', parts }
  }

  function item(): Pattern {
    if (take('!')) return { is: 'absence', of: item() }
    if (take('(')) return alternatives(')')
    if (take('[')) return choice([alternatives(']'), NOTHING])
    return leaf(symbols.pop() ?? '')
  }

  return alternatives()
}

function leaf(symbol: string): Pattern {
  if (symbol === ',') return { is: 'pause' }
  if (symbol === '$') return { is: 'end' }
  if (symbol.startsWith('@')) return { is: 'tag', name: symbol.slice(1) }
  if (symbol.startsWith('<')) return { is: 'rule', name: symbol.slice(1, -1) }
  if (symbol.endsWith('~')) return { is: 'word', forms: formsOf(symbol.slice(0, -1)) }
  return { is: 'word', forms: new Set(expandBraces(symbol)) }
}

function expandBraces(word: string): string[] {
  const [braces, inside = ''] = /\{(.*?)\}/.exec(word) ?? []
  return braces ? inside.split(',').flatMap(part => expandBraces(word.replace(braces, part))) : [word]
}

/** Alternatives that are single words become one look-up. */
function choice(options: readonly Pattern[]): Pattern {
  const forms = new Set(options.flatMap(option => (option.is === 'word' ? [...option.forms] : [])))
  const parts: Pattern[] = options.filter(option => option.is !== 'word')
  if (forms.size > 0) parts.unshift({ is: 'word', forms })
  return parts.length === 1 && parts[0] ? parts[0] : { is: 'choice', parts }
}

function repeated(part: Pattern, times: number): Pattern {
  return times === 0
    ? NOTHING
    : choice([NOTHING, { is: 'sequence', parts: [part, repeated(part, times - 1)] }])
}

/** Orders that have the same parts left share one pattern, and so one result when matched. */
function anyOrder(parts: readonly Pattern[]): Pattern {
  const shared = new Map<string, Pattern>()
  function orders(left: readonly Pattern[]): Pattern {
    if (left.length <= 1) return left[0] ?? NOTHING
    const key = left.map(part => parts.indexOf(part)).join()
    const pattern =
      shared.get(key) ??
      choice(left.map((first, i) => ({ is: 'sequence', parts: [first, orders(left.toSpliced(i, 1))] })))
    shared.set(key, pattern)
    return pattern
  }
  return orders(parts)
}
