/** A compiled grammar as flat arrays: a tenth of the memory of its objects, and quick to save and load. */

export const KINDS = ['word', 'phrase', 'tag', 'pause', 'end', 'absence', 'sequence', 'choice'] as const

/** Many lists of pattern ids. List `n` is the items from `starts[n]` up to `starts[n + 1]`. */
export interface Lists {
  readonly starts: Int32Array
  readonly items: Uint16Array
}

/** The compiled grammar. Arrays and lists are indexed by pattern id, unless their comments say otherwise. */
export interface Tables {
  readonly rules: ReadonlyMap<string, number>
  /** Indices into `KINDS`. */
  readonly kinds: Uint8Array
  /** The names of the patterns that are phrases or tags. */
  readonly names: ReadonlyMap<number, string>
  readonly parts: Lists
  /** How many of a pattern's parts must be possible for it to match; 0 if it can match without a word. */
  readonly needs: Int16Array
  /** For each pattern, the patterns that can begin with it. */
  readonly begins: Lists
  readonly neededBy: Lists
  /** Every word and phrase, sorted and run together. */
  readonly keys: string
  readonly keyStarts: Int32Array
  /** The patterns that take each key, indexed by the key's number. */
  readonly leaves: Lists
}
