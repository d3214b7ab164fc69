import type { Compiled, Pattern } from './pattern.ts'
import { KINDS, type Lists, type Tables } from './tables.ts'

export function tabulate({ rules, patterns, leaves }: Compiled): Tables {
  if (patterns.length > 2 ** 16) throw new RangeError('The grammar has outgrown ids of 16 bits.')
  const begins = patterns.map((): Pattern[] => [])
  const neededBy = patterns.map((): Pattern[] => [])
  for (const whole of patterns) {
    for (const part of firstParts(whole)) begins[part.id]?.push(whole)
    for (const part of neededParts(whole)) neededBy[part.id]?.push(whole)
  }
  const keys = [...leaves.keys()].sort()
  return {
    rules: new Map([...rules].map(([name, { id }]) => [name, id])),
    kinds: Uint8Array.from(patterns, ({ is }) => KINDS.indexOf(is)),
    names: new Map(patterns.filter(({ name }) => name !== '').map(({ id, name }) => [id, name])),
    parts: listsOf(patterns.map(({ parts }) => parts)),
    needs: Int16Array.from(patterns, pattern =>
      pattern.is === 'sequence' ? neededParts(pattern).length : Number(!pattern.isOptional),
    ),
    begins: listsOf(begins),
    neededBy: listsOf(neededBy),
    keys: keys.join(''),
    keyStarts: startsOf(keys),
    leaves: listsOf(keys.map(key => leaves.get(key) ?? [])),
  }
}

function firstParts({ is, parts }: Pattern): readonly Pattern[] {
  if (is !== 'sequence') return is === 'choice' ? parts : []
  const firstNeeded = parts.findIndex(part => !part.isOptional)
  return firstNeeded < 0 ? parts : parts.slice(0, firstNeeded + 1)
}

function neededParts({ isOptional, parts }: Pattern): readonly Pattern[] {
  return isOptional ? [] : parts.filter(part => !part.isOptional)
}

function listsOf(lists: readonly (readonly Pattern[])[]): Lists {
  return { starts: startsOf(lists), items: Uint16Array.from(lists.flat(), ({ id }) => id) }
}

function startsOf(pieces: readonly { readonly length: number }[]): Int32Array {
  let end = 0
  return Int32Array.from([0, ...pieces.map(({ length }) => (end += length))])
}
