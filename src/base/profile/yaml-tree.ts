/** Turns one file's text into a tree. No scalar is retyped: `007` and `no` stay the text that was typed. */
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml'
import type { ParsedNode, Scalar, YAMLError, YAMLMap } from 'yaml'
import { type Environment, substitute } from './environment.ts'
import { fatal, problemAt, ProfileError } from './problems.ts'
import { forParser, uncurled, unshield } from './source-text.ts'
import { type Entry, itemsOf, type MapNode, type Node, type Place, type TextNode } from './tree.ts'
import { tooDeepAt } from './yaml-depth.ts'
import { explain, isHarmless, lacksSpace, NO_SPACE } from './yaml-errors.ts'
import type { Text } from '../messages.ts'
import { texts } from './texts.ts'

const MAX_DEPTH = 32
const MAX_VALUES = 20_000

/** Throws a `ProfileError` if the text is not a YAML map. With no `env`, `${NAME}` stays as it was typed. */
export function parseProfile(text: string, file: string, env?: Environment): MapNode {
  return new TreeBuilder(forParser(text), file, env).build()
}

class TreeBuilder {
  readonly #source: string
  readonly #file: string
  readonly #env: Environment | undefined
  readonly #lines = new LineCounter()
  readonly #anchors = new Map<string, { readonly node: Node; readonly values: number }>()
  #values = 0

  constructor(source: string, file: string, env: Environment | undefined) {
    this.#source = source
    this.#file = file
    this.#env = env
  }

  build(): MapNode {
    const deep = tooDeepAt(this.#source)
    if (deep) throw fatal({ file: this.#file, ...deep }, { code: 'BAD_YAML', message: texts.tooDeep })
    const { contents, errors } = parseDocument(this.#source, {
      schema: 'failsafe',
      uniqueKeys: false,
      prettyErrors: false,
      lineCounter: this.#lines,
    })
    this.#refuse(errors.filter(error => !isHarmless(error, this.#source)))
    const root = this.#node(contents, this.#place(0), 0)
    if (root.kind === 'map') return root
    if (root.kind === 'null') return { kind: 'map', at: root.at, layers: [] }
    if (root.kind === 'text' && lacksSpace(root.text)) throw fatal(root.at, NO_SPACE)
    throw fatal(root.at, { code: 'BAD_YAML', message: texts.notSections })
  }

  /** After its first error the parser is guessing, so of the rest only unmistakable ones are reported. */
  #refuse(errors: readonly YAMLError[]): void {
    if (errors.length === 0) return
    const lines = this.#source.split('\n')
    const seen = new Set<number>()
    const problems = errors
      .toSorted((a, b) => a.pos[0] - b.pos[0])
      .flatMap((error, index) => {
        const at = this.#place(error.pos[0])
        const fault = explain(error, lines[at.line - 1] ?? '')
        const certain = index === 0 || fault === NO_SPACE || error.code === 'TAB_AS_INDENT'
        if (!certain || seen.has(at.line)) return []
        seen.add(at.line)
        return [problemAt(at, fault)]
      })
    throw new ProfileError(problems)
  }

  #place(offset: number): Place {
    const { line, col } = this.#lines.linePos(offset)
    return { file: this.#file, line: Math.max(line, 1), column: Math.max(col, 1) }
  }

  #node(yaml: ParsedNode | null, near: Place, depth: number): Node {
    if (yaml === null) return { kind: 'null', at: near, blank: true }
    const at = this.#place(yaml.range[0])
    const before = this.#values++
    const node = this.#content(yaml, at, depth)
    if (depth > MAX_DEPTH || this.#values > MAX_VALUES) {
      const message = texts.manyValues({ most: MAX_VALUES, depth: MAX_DEPTH })
      throw fatal(at, { code: 'TOO_COMPLEX', message })
    }
    if (yaml.anchor) this.#anchors.set(yaml.anchor, { node, values: this.#values - before })
    return node
  }

  #content(yaml: ParsedNode, at: Place, depth: number): Node {
    if (isAlias(yaml)) {
      const anchor = this.#anchors.get(yaml.source)
      this.#values += anchor?.values ?? 0
      return anchor ? { ...anchor.node, at } : broken(at, texts.noAnchor)
    }
    if (yaml.tag !== undefined && !yaml.tag.startsWith('tag:yaml.org')) return broken(at, texts.tag)
    if (isMap(yaml)) return this.#map(yaml, at, depth)
    if (!isSeq(yaml)) return this.#scalar(yaml, at)
    return { kind: 'list', at, items: yaml.items.map(item => this.#node(item, at, depth + 1)) }
  }

  #map(yaml: YAMLMap.Parsed, at: Place, depth: number): MapNode {
    const entries = yaml.items.map(({ key, value }): Entry => {
      const keyAt = key ? this.#place(key.range[0]) : at
      if (!isScalar(key)) throw fatal(keyAt, { code: 'BAD_YAML', message: texts.keyNotWord })
      return { key: textOf(key).trim(), at: keyAt, value: this.#node(value, keyAt, depth + 1) }
    })
    const merged = entries.filter(({ key }) => key === '<<').flatMap(({ value }) => itemsOf(value))
    const maps = merged.filter(node => node.kind === 'map')
    // A `<<` that names anything but maps stays, to be reported as an unknown key.
    const own = maps.length === merged.length ? entries.filter(({ key }) => key !== '<<') : entries
    return { kind: 'map', at, layers: [...maps.toReversed().flatMap(map => map.layers), own] }
  }

  #scalar(yaml: Scalar.Parsed, at: Place): Node {
    const text = textOf(yaml)
    // A long text counts as several values, or aliases could repeat it without bound.
    this.#values += Math.floor(text.length / 100)
    if (yaml.type !== 'PLAIN') return this.#filledIn({ kind: 'text', at, text })
    const afterHash = /^ ?#(\S)/.exec(this.#source.slice(yaml.range[1], yaml.range[1] + 3))?.[1]
    if (yaml.anchor && yaml.source === '') return broken(at, texts.emptyAnchor)
    if (/^(|~|null)$/i.test(yaml.source)) return { kind: 'null', at, afterHash, blank: yaml.source === '' }
    if (/^[“„‘][^“”‘’]*$/.test(text)) return broken(at, texts.curlyComma)
    return this.#filledIn({ kind: 'text', at, text, afterHash })
  }

  #filledIn(node: TextNode): Node {
    return this.#env ? substitute(node, this.#env) : node
  }
}

function textOf({ source, type }: Scalar): string {
  const text = unshield(source ?? '')
  return type === 'PLAIN' ? uncurled(text) : text
}

function broken(at: Place, message: Text): Node {
  return { kind: 'broken', at, code: 'BAD_YAML', message }
}
