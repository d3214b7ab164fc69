/** Sentences about the agent's memory: an opening that the grammar knows, then the owner's own words. */
import type { Intent } from './intent.ts'
import type { Matcher } from './match.ts'
import type { Sentence } from './tokens.ts'

export function noteIn({ text, tokens, asked }: Sentence, matcher: Matcher<object>): Intent | undefined {
  const [opening] = matcher.matches('note', 0).toSorted((a, b) => b.end - a.end)
  if (!opening) return undefined
  const from = opening.end
  const closing = tokens.findIndex((_, at) => at > from && matcher.matches('note-end', at).length > 0)
  const words = tokens.slice(from, closing < 0 ? undefined : closing)
  const said = trimEnd(text.slice(words[0]?.offset ?? text.length, tokens[closing]?.offset))
  const isVague = words.every((_, i) =>
    matcher.matches('vague', from + i).some(({ end }) => end === from + i + 1),
  )

  // "…and turn on the pump" must not vanish into a note.
  if (matcher.occurs('further-order', from)) return undefined
  if (opening.marks.includes('recall')) return { kind: 'recall', query: isVague ? '' : said }
  if (isVague || (asked && !opening.marks.includes('polite'))) return undefined
  if (opening.marks.includes('remember')) {
    const isReminder = matcher.matches('reminder', from).length > 0
    return isReminder ? undefined : { kind: 'remember', fact: said }
  }
  // What is deleted is gone, so a second clause ("forget it, I'll do it myself") is one too many.
  const isOneClause = words.slice(1).every(token => !token.afterPause) && !matcher.occurs('proviso', from)
  return isOneClause ? { kind: 'forget', query: said } : undefined
}

function trimEnd(text: string): string {
  let end = text.length
  while (end > 0 && /[\s,.?]/.test(text.charAt(end - 1))) end--
  return text.slice(0, end)
}
