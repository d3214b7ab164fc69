/** Reads a map's keys: merges parent and child, and settles how each key is spelled. */
import { nearest } from '../nearest.ts'
import type { Path, Problems } from './problems.ts'
import { bareKey, type Entry, type Fault, type Node, overlay } from './tree.ts'
import { lacksSpace, NO_SPACE } from './yaml-errors.ts'
import type { Text } from '../messages.ts'
import { joined } from '../texts.ts'
import { texts } from './texts.ts'

export type Nodes = ReadonlyMap<string, Node>

/** What other tools call our keys. */
const HABITS: ReadonlyMap<string, string> = new Map([
  ['pin', 'gpio'],
  ['inverted', 'activeLow'],
  ['interval', 'every'],
  ['updateinterval', 'every'],
  ['sensors', 'devices'],
  ['outputs', 'devices'],
  ['automations', 'rules'],
  ['run', 'turnOn'],
  ['start', 'turnOn'],
  ['stop', 'turnOff'],
])

/** JavaScript objects, and so the schemas, cannot hold these as ordinary keys. */
const RESERVED = ['__proto__', 'constructor', 'prototype']

export function didYouMean(near: string | undefined, choices: readonly string[]): Text {
  if (near !== undefined) return texts.near({ near })
  return choices.length > 0 ? texts.choose({ choices: choices.join(', ') }) : texts.removeIt
}

/**
 * The values of a map that takes the keys `known`. A misspelt key is reported and then read as the one that
 * was meant, so that it is not reported again as missing. `misplaced` explains keys that belong elsewhere.
 */
export function knownKeys(
  node: Node | undefined,
  known: readonly string[],
  path: Path,
  problems: Problems,
  misplaced?: (key: string) => Fault | undefined,
): Map<string, Node> {
  const spell = (key: string): string => known.find(candidate => bareKey(candidate) === bareKey(key)) ?? key
  const entries = mergedEntries(node, spell, path, problems)
  const nodes = new Map<string, Node>()
  for (const [key, { at, value }] of entries) {
    if (known.includes(key)) {
      if (value.kind !== 'null') nodes.set(key, value)
    } else if (!value.leftover) {
      // Whatever follows the colon in `apiKey:abc` is a value, and may be a secret.
      const [word = ''] = key.split(':')
      const near = known.find(candidate => candidate === HABITS.get(bareKey(word))) ?? nearest(word, known)
      const fault = misplaced?.(key)
      problems.add([...path, word], fault ?? unknownKey(key, value, didYouMean(near, known)), at)
      if (fault || near === undefined || entries.has(near)) continue
      nodes.set(near, value)
      problems.mute([...path, near])
    }
  }
  return nodes
}

function unknownKey(key: string, value: Node, fix: Text): Fault {
  if (lacksSpace(key)) return NO_SPACE
  const isMixed = /[a-z]/i.test(key) && /\p{Script=Cyrillic}/u.test(key)
  const parts = isMixed ? [texts.mixedKey, fix] : [texts.noKey, fix]
  if (!isMixed && value.kind === 'null') parts.push(texts.commaInBraces)
  return { code: 'UNKNOWN_KEY', message: joined(parts) }
}

/** The values of a map whose keys are the owner's own, such as the ids of devices. */
export function ownKeys(node: Node | undefined, path: Path, problems: Problems): Nodes {
  const entries = mergedEntries(node, key => key.toLowerCase(), path, problems)
  const nodes = new Map<string, Node>()
  for (const [key, { at, value }] of entries) {
    if (RESERVED.includes(key)) {
      problems.add([...path, key], { code: 'BAD_ID', message: texts.reserved }, at)
    } else if (lacksSpace(key)) {
      problems.add(path, NO_SPACE, at)
    } else if (value.kind !== 'null') {
      nodes.set(key, value)
    }
  }
  for (const [key, { at, value }] of entries) {
    // Removing a misspelt id is an error, because whoever writes `pmup: null` believes that the pump is gone.
    const inherited = (other: string): boolean => nodes.get(other)?.at.file !== at.file
    const near = value.kind === 'null' && nearest(key, [...nodes.keys()].filter(inherited))
    if (!near) continue
    const message = texts.nothingToRemove({ fix: didYouMean(near, []) })
    problems.add([...path, key], { code: 'UNKNOWN_KEY', message }, at)
  }
  return nodes
}

/** A half-typed `maxOn:` must not quietly lift an inherited limit. */
const LEFT_BLANK: Fault = { code: 'MISSING_VALUE', message: texts.blankOverride }

/** Merges the layers. A null that removed nothing is kept, since its key may be misspelt. */
function mergedEntries(
  node: Node | undefined,
  spell: (key: string) => string,
  path: Path,
  problems: Problems,
): Map<string, Entry> {
  const merged = new Map<string, Entry>()
  if (node !== undefined && node.kind !== 'map') problems.settle(path, notAMap(node))
  for (const layer of node?.kind === 'map' ? node.layers : []) {
    const seen = new Map<string, Entry>()
    for (const entry of layer) {
      const key = spell(entry.key)
      const twin = seen.get(key)
      if (twin) problems.add([...path, key], writtenTwice(twin), entry.at)
      seen.set(key, entry)
      const earlier = merged.get(key)?.value
      if (!earlier || entry.value.kind !== 'null')
        merged.set(key, { ...entry, value: overlay(earlier, entry.value) })
      else if (entry.value.blank && !twin) problems.add([...path, key], LEFT_BLANK, entry.at)
      else merged.delete(key)
    }
  }
  for (const [key, { at, value }] of merged) {
    problems.locate([...path, key], value, value.kind === 'text' || value.kind === 'broken' ? value.at : at)
  }
  return merged
}

function writtenTwice({ at }: Entry): Fault {
  return { code: 'DUPLICATE_KEY', message: texts.twice({ line: at.line }) }
}

function notAMap(node: Node): Fault {
  if (node.kind === 'broken') return node
  if (node.kind === 'text' && lacksSpace(node.text)) return NO_SPACE
  return { code: 'BAD_VALUE', message: texts.notAMap({ list: node.kind === 'list' }) }
}
