/** A compiled grammar as flat arrays: a tenth of the memory of its objects, and quick to save and load. */

export const KINDS = ['word', 'phrase', 'tag', 'pause', 'end', 'absence', 'sequence', 'choice'] as const

/** Many lists of pattern ids. List `n` is the items from `starts[n]` up to `starts[n + 1]`. */
export interface Lists {
  readonly starts: Int32Array
  readonly items: Uint16Array
}

/** Arrays and lists are by pattern id, unless they say otherwise. */
export interface Tables {
  readonly rules: ReadonlyMap<string, number>
  /** Indices into `KINDS`. */
  readonly kinds: Uint8Array
  /** Of phrases and tags. */
  readonly names: ReadonlyMap<number, string>
  readonly parts: Lists
  /** How many of its parts must be possible. It is 0 for a pattern that can match without taking a word. */
  readonly needs: Int16Array
  /** The patterns that can begin with it. */
  readonly begins: Lists
  readonly neededBy: Lists
  /** Every word and phrase, sorted and run together. */
  readonly keys: string
  readonly keyStarts: Int32Array
  /** By the key's number: the patterns that take it. */
  readonly leaves: Lists
}
