/** Shapes what was typed into what a schema expects, and reports what only the typed form can show. */
import * as v from 'valibot'
import { nearest } from '../nearest.ts'
import { flag, readNumber } from './fields.ts'
import { reportIssues } from './issues.ts'
import { didYouMean, knownKeys, type Nodes, ownKeys } from './keys.ts'
import { type Path, Problems } from './problems.ts'
import { accepts, choicesOf, isOptional, notesOf, partsOf, type Schema } from './schema-parts.ts'
import { bareKey, type Fault, itemsOf, type Node, type TextNode, valueIn } from './tree.ts'
import { texts } from './texts.ts'

/** Replaces a value whose fault was reported. No field accepts it, so no check runs on a guess. */
const REPORTED = null

const HASH: Fault = { code: 'BAD_YAML', message: texts.hash }

export function tidy(schema: Schema, node: Node, path: Path, problems: Problems): unknown {
  if (node.kind === 'broken') return refuse(path, node, problems)
  const parts = partsOf(schema, () => plain(node, path, new Problems([])))
  const tidyItem = (inner: Schema, item: Node, index: number): unknown => {
    problems.locate([...path, index], item)
    return tidy(inner, item, [...path, index], problems)
  }
  switch (parts.is) {
    case 'wrapper':
      return tidy(parts.inner, node, path, problems)
    case 'object': {
      const nodes = knownKeys(node, Object.keys(parts.entries), path, problems)
      return node.kind === 'map' ? tidyEntries(parts.entries, nodes, path, problems) : REPORTED
    }
    case 'record': {
      const values = [...ownKeys(node, path, problems)].map(([key, value]): [string, unknown] => [
        key,
        tidy(parts.value, value, [...path, key], problems),
      ])
      return node.kind === 'map' ? Object.fromEntries(values) : REPORTED
    }
    case 'array':
      return itemsOf(node).map((item, index) => tidyItem(parts.item, item, index))
    case 'tuple': {
      const items = itemsOf(node)
      const message = texts.wrongLength({ length: parts.items.length })
      if (items.length !== parts.items.length) return refuse(path, { code: 'BAD_VALUE', message }, problems)
      return items.map((item, index) => tidyItem(parts.items[index] ?? v.unknown(), item, index))
    }
    case 'union':
      return parts.key === undefined
        ? tidyUnion(parts.options, node, path, problems)
        : tidyVariant(parts.options, parts.key, node, path, problems)
    case 'leaf':
      return node.kind === 'text' ? tidyText(schema, node, path, problems) : plain(node, path, problems)
  }
}

export function tidyEntries(
  entries: v.ObjectEntries,
  nodes: Nodes,
  path: Path,
  problems: Problems,
): Record<string, unknown> {
  const input: Record<string, unknown> = {}
  for (const [key, schema] of Object.entries(entries)) {
    const [node, here] = [nodes.get(key), [...path, key]]
    if (node) input[key] = tidy(schema, node, here, problems)
    else if (notesOf(schema).secret && problems.nodeAt(here)?.afterHash)
      input[key] = refuse(here, HASH, problems)
    else if (!isOptional(schema)) input[key] = refuse(here, missing(key, choicesOf(schema)), problems)
  }
  return input
}

export function missing(key: string, choices: readonly string[]): Fault {
  return { code: 'MISSING_KEY', message: texts.missingKey({ name: key, choices: choices.join(', ') }) }
}

function refuse(path: Path, fault: Fault, problems: Problems): typeof REPORTED {
  problems.settle(path, fault)
  return REPORTED
}

/** Our own fields read text. Valibot's plain schemas, which a custom driver may use, need it converted. */
function tidyText(schema: Schema, node: TextNode, path: Path, problems: Problems): unknown {
  // The `#` in `Fridge #2` is part of a name, whereas in `soil < 30 #dry` it starts a comment.
  const numbered = /\D#\d$/.test(`${node.text}#${node.afterHash}`)
  if (numbered && notesOf(schema).prose) return refuse(path, HASH, problems)
  const text = node.text.trim()
  if (schema.type === 'number') return Number.isNaN(readNumber(text)) ? text : readNumber(text)
  if (schema.type === 'boolean') return accepts(flag(), text) ? v.parse(flag(), text) : text
  return choicesOf(schema).find(choice => bareKey(choice) === bareKey(text)) ?? text
}

/** Converts a node to plain data, for a schema that does not describe its parts. */
function plain(node: Node, path: Path, problems: Problems): unknown {
  if (node.kind === 'text') return node.text
  const anything = node.kind === 'map' ? v.record(v.string(), v.unknown()) : v.array(v.unknown())
  return tidy(anything, node, path, problems)
}

function tidyVariant(
  options: readonly Schema[],
  key: string,
  node: Node,
  path: Path,
  problems: Problems,
): unknown {
  if (node.kind !== 'map') return tidy(v.strictObject({}), node, path, problems)
  const here = [...path, key]
  const written = valueIn(node.layers.flat(), key)
  const tags = options.map(option => entriesOf(option)[key] ?? v.never())
  const chosen = tags.findIndex(tag => accepts(tag, written && tidy(tag, written, here, new Problems([]))))
  const option = options[chosen]
  if (option) return tidy(option, node, path, problems)
  const choices = tags.flatMap(choicesOf)
  problems.add(here, written ? badTag(written, choices) : missing(key, choices), written?.at)
  problems.mute(path)
  return REPORTED
}

function badTag(node: Node, choices: readonly string[]): Fault {
  if (node.kind === 'broken') return node
  const near = node.kind === 'text' ? nearest(node.text, choices) : undefined
  return { code: 'BAD_CHOICE', message: texts.noChoice({ fix: didYouMean(near, choices) }) }
}

/** Takes the option that fits. If none does, only the closest one's errors are reported. */
function tidyUnion(options: readonly Schema[], node: Node, path: Path, problems: Problems): unknown {
  const fitting = options.find(option => {
    const trial = new Problems([])
    return accepts(option, tidy(option, node, path, trial)) && trial.count === 0
  })
  if (fitting) return tidy(fitting, node, path, problems)
  const [closest = v.never()] = options.toSorted((a, b) => likeness(b, node) - likeness(a, node))
  const { issues = [] } = v.safeParse(closest, tidy(closest, node, path, problems))
  reportIssues(issues, path, problems)
  problems.mute(path)
  return REPORTED
}

function likeness(option: Schema, node: Node): number {
  const { is } = partsOf(option, () => undefined)
  if (node.kind === 'list') return Number(is === 'array' || is === 'tuple')
  if (node.kind !== 'map') return Number(is === 'leaf')
  const written = node.layers.flat().map(({ key }) => key)
  const scores = Object.entries(entriesOf(option)).map(([key, schema]) => {
    const weight = isOptional(schema) ? 1 : 4
    if (written.some(word => bareKey(word) === bareKey(key))) return 2 * weight
    return nearest(key, written) ? weight : 0
  })
  return scores.reduce((sum, score) => sum + score, Number(is !== 'leaf'))
}

function entriesOf(schema: Schema): v.ObjectEntries {
  const parts = partsOf(schema, () => undefined)
  return parts.is === 'object' ? parts.entries : {}
}
