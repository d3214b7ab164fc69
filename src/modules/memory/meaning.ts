/** Parses sentences about memory: the owner's free text between a known opening and a known closing. */
import type { Intent } from '../../assistant/grammar/intent.ts'
import type { Match, Matcher } from '../../assistant/grammar/match.ts'
import type { Sentence } from '../../assistant/grammar/tokens.ts'
import type { Declaration } from '../../assistant/toolsets/toolset.ts'
import { SENTENCES } from './sentences.ts'

declare module '../../assistant/grammar/intent.ts' {
  interface Intents {
    /** The fact is in the owner's own spelling. */
    remember: { readonly fact: string }
    /** An empty query lists everything. */
    recall: { readonly query: string }
    forget: { readonly query: string }
  }
}

const KINDS = ['remember', 'recall', 'forget'] as const
const MAX_CLOSING_WORDS = 10

function noteIn(sentence: Sentence, matcher: Matcher): Intent | undefined {
  const { text, tokens, asked } = sentence
  const frame = frameOf(sentence, matcher)
  if (!frame) return undefined
  const { kind, from, to, isPolite } = frame
  const words = tokens.slice(from, to)
  const said = trimEnd(text.slice(words[0]?.offset ?? text.length, tokens[to]?.offset))
  const isVague = words.every((_, i) =>
    matcher.matches('vague', from + i).some(({ end }) => end === from + i + 1),
  )

  // A further order, such as "…and turn on the pump", must not be stored as part of a note.
  if (matcher.occurs('further-order', from)) return undefined
  if (kind === 'recall') return { kind, query: isVague ? '' : said }
  if (isVague || (asked && !isPolite)) return undefined
  if (kind === 'remember')
    return matcher.matches('reminder', from).length > 0 ? undefined : { kind, fact: said }
  // Deleting is final, so a sentence with a second clause ("forget it, I'll do it myself") is not taken.
  const isOneClause = words.slice(1).every(token => !token.afterPause) && !matcher.occurs('proviso', from)
  return isOneClause ? { kind, query: said } : undefined
}

interface Frame {
  readonly kind: (typeof KINDS)[number]
  /** `from` and `to` bound the tokens of the owner's free text. */
  readonly from: number
  readonly to: number
  readonly isPolite: boolean
}

/** The longest opening wins. Some count only with their closing: "erase … from your memory". */
function frameOf({ tokens }: Sentence, matcher: Matcher): Frame | undefined {
  const closings = [...tokens.keys()]
    .slice(-MAX_CLOSING_WORDS)
    .flatMap(at => matcher.matches('note-end', at).map(({ marks }) => ({ at, marks })))
  function complete({ end: from, marks }: Match): Frame[] {
    const kind = KINDS.find(name => marks.includes(name))
    const needsClosing = marks.includes('if-closed')
    // In "remember the filter is dirty, wipe it" the last words are part of the note.
    const suits = (its: Match['marks']): boolean =>
      its.includes('obsolete')
        ? kind === 'forget' && !needsClosing
        : its.includes(kind ?? '') || (!needsClosing && !KINDS.some(name => its.includes(name)))
    const closing = closings.find(({ at, marks: its }) => at > from && suits(its))
    if (!kind || (needsClosing && !closing)) return []
    return [
      {
        kind,
        from,
        to: closing?.at ?? tokens.length,
        isPolite: marks.includes('polite') || marks.includes('please'),
      },
    ]
  }
  return matcher
    .matches('note', 0)
    .flatMap(complete)
    .sort((a, b) => b.from - a.from)[0]
}

function trimEnd(text: string): string {
  let end = text.length
  while (end > 0 && /[\s,.?]/.test(text.charAt(end - 1))) end--
  return text.slice(0, end)
}

export const declaration: Declaration = {
  names: ['remember', 'recall', 'forget'],
  sentences: SENTENCES,
  freeText: { writing: ['remember', 'forget'], meaning: noteIn },
}
