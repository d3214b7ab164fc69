/** A profile as it was typed: text, lists and maps, each with its place in the file. */

import type { Text } from '../messages.ts'

export interface Place {
  readonly file: string
  readonly line: number
  readonly column: number
}

/** A problem that has no file and line yet. The message gives the cause, then the fix. */
export interface Fault {
  readonly code: string
  readonly message: Text
}

interface Common {
  readonly at: Place
  /** A parent wrote this for a driver that the child replaced, so it is dropped if it no longer fits. */
  readonly leftover?: boolean
  /** The text after a `#` next to the value, which may have been meant as part of the value. */
  readonly afterHash?: string
}

export interface TextNode extends Common {
  readonly kind: 'text'
  readonly text: string
  /** Holds an environment variable that is named like a secret. */
  readonly secret?: boolean
}

export interface MapNode extends Common {
  readonly kind: 'map'
  /**
   * The parent's entries, then the child's. They are merged only when read, because it takes a schema
   * to tell that `max_on` and `maxOn` are one key.
   */
  readonly layers: readonly (readonly Entry[])[]
}

export type Node =
  | TextNode
  | MapNode
  | (Common & { readonly kind: 'list'; readonly items: readonly Node[] })
  /** `blank`: nothing was written after the colon. */
  | (Common & { readonly kind: 'null'; readonly blank?: boolean })
  /** A broken value is reported only if it is read, as a child may replace one whose variable is unset. */
  | (Common & Fault & { readonly kind: 'broken' })

export interface Entry {
  readonly key: string
  readonly at: Place
  readonly value: Node
}

/** Maps merge; anything else replaces. */
export function overlay(parent: Node | undefined, child: Node): Node {
  if (parent?.kind !== 'map' || child.kind !== 'map') return child
  return { ...child, layers: [...parent.layers, ...child.layers] }
}

/** Reduces a key to the form that all its spellings share. */
export function bareKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '')
}

/** The value that a layer gives to `key`, however it spells it. */
export function valueIn(layer: readonly Entry[], key: string): Node | undefined {
  return layer.findLast(entry => bareKey(entry.key) === bareKey(key))?.value
}

export function itemsOf(node: Node): readonly Node[] {
  return (node.kind === 'list' ? node.items : [node]).filter(item => item.kind !== 'null')
}
