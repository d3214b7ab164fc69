/** The checks that every order passes, whichever toolset it belongs to. meaning.ts lists the tags. */
import { isOrder } from './force.ts'
import type { Intent } from './intent.ts'
import { durationIn, excludedIn, idsOf, isSpan, type Marks, mentionsIn, tagAmong } from './marks.ts'
import type { Names } from './phrases.ts'
import type { Sentence } from './tokens.ts'

/** Tags that alter an order. An order that ignored one would do something other than was asked. */
export const QUALIFIERS = ['timed', 'off', 'restated', 'if-on', 'if-off', 'excluded'] as const

export interface Order {
  /** The qualifiers that `meaning` reads. With any other, the sentence is not understood. */
  readonly takes?: readonly (typeof QUALIFIERS)[number][]
  /** `ids` are the outputs and entities that the sentence names. */
  meaning(ids: readonly string[], marks: Marks, names: Names): Intent | undefined
}

export function changeIn(order: Order, marks: Marks, sentence: Sentence, names: Names): Intent | undefined {
  if (QUALIFIERS.some(tag => marks.includes(tag) && !order.takes?.includes(tag))) return undefined
  if (marks.includes('if-polite') && !tagAmong(marks, ['polite', 'please'])) return undefined
  if (marks.includes('if-direct') && !marks.includes('direct')) return undefined
  if (marks.indexOf('timed') !== marks.lastIndexOf('timed') || !isSpan(durationIn(marks) ?? 1))
    return undefined
  if (!isConsistent(marks, names)) return undefined
  const mentions = mentionsIn(marks, names)
  if (mentions.some(({ ids }) => ids.length === 0)) return undefined
  // In "выключи вентилятор, свет мигает" the light belongs to the remark, not to the list.
  if (mentions.length > 1 && marks.includes('run-on')) return undefined

  const meant = order.meaning(idsOf(mentions), marks, names)
  if (!meant) return undefined
  const unclear = mentions.find(({ ids, meansAll }) => ids.length > 1 && !meansAll)
  const change: Intent = unclear
    ? { kind: 'ambiguous', candidates: unclear.ids, ...('resumes' in meant && { resumes: true }) }
    : meant
  return isOrder(marks, sentence) ? change : { ...change, unsure: true }
}

/** Checks that a restated order agrees: "stop the pump, shut it off" does, "…, turn it on" does not. */
function isConsistent(marks: Marks, names: Names): boolean {
  const idsIn = (part: Marks): string[] => idsOf(mentionsIn(part, names))
  const excluded = excludedIn(marks).flatMap(phrase => phrase.outputs?.all ?? [])
  if (idsIn(marks).some(id => excluded.includes(id))) return false
  const at = marks.indexOf('restated')
  if (at < 0) return true
  const [first, second] = [marks.slice(0, at), marks.slice(at)]
  return (
    first.includes('off') === second.includes('off') &&
    !marks.includes('percent') &&
    [idsIn(first).join(), ''].includes(idsIn(second).join())
  )
}
