/** A trigger is words, `{slots}`, `[optional words]` and `(one | another)`. It must cover a whole sentence. */
import { HerculesError } from '../../base/errors.ts'
import { type Language, languageOf } from '../../base/language.ts'
import { withoutCourtesy, wordsIn } from './words.ts'
import { texts } from './texts.ts'
import type { Text } from '../../base/messages.ts'

const MAX_WORDINGS = 32
const MAX_SLOTS = 4
const MAX_SLOT_WORDS = 8

export const SLOT = /\{([^{}]*)\}/g
const GROUP = /\[([^[\]()]*)\]|\(([^[\]()]*)\)/

/** One way to say a trigger, with no choices left in it. */
export interface Wording {
  readonly text: string
  readonly language: Language
  /** Words, and slots in their braces. */
  readonly parts: readonly string[]
}

/** A number, a duration in ms, or a device's id. */
export type Value = number | string
export type Values = ReadonlyMap<string, Value>

/** Everything that these words could mean in this slot. */
export type SlotReader = (slot: string, words: readonly string[], language: Language) => readonly Value[]

export function slotsIn(text: string): string[] {
  return [...text.matchAll(SLOT)].map(([, slot = '']) => slot)
}

export function languageOfTemplate(text: string): Language {
  return languageOf(text.replace(SLOT, ' '))
}

export function wordingsOf(trigger: string): Wording[] {
  const written = [trigger]
  for (let at = 0; at < written.length;) {
    const text = written[at] ?? ''
    const [group, optional, required = ''] = GROUP.exec(text) ?? []
    if (group === undefined) at++
    else {
      const choices = optional === undefined ? required.split('|') : [...optional.split('|'), '']
      written.splice(at, 1, ...choices.map(choice => text.replace(GROUP, () => choice)))
    }
    if (written.length > MAX_WORDINGS) throw bad(texts.manyWordings({ most: MAX_WORDINGS }))
  }
  return [...new Set(written.map(text => text.replace(/\s+/g, ' ').trim()))].map(wordingOf)
}

function wordingOf(text: string): Wording {
  if (/[[\](){}|]/.test(text.replace(SLOT, ''))) {
    throw bad(texts.loneBracket)
  }
  const slots = slotsIn(text)
  if (slots.length > MAX_SLOTS || new Set(slots).size < slots.length) {
    throw bad(texts.manySlots({ most: MAX_SLOTS }))
  }
  const pieces = text.split(SLOT).flatMap((piece, at) => (at % 2 === 1 ? [`{${piece}}`] : wordsIn(piece)))
  const parts = withoutCourtesy(pieces)
  if (!parts.some(part => /^\p{L}/u.test(part))) throw bad(texts.noWord)
  return { text, language: languageOfTemplate(text), parts }
}

/** Every way in which the wording accounts for all the words. */
export function readingsOf(
  { parts, language }: Wording,
  words: readonly string[],
  read: SlotReader,
): Values[] {
  function from(partAt: number, wordAt: number): Values[] {
    const part = parts[partAt]
    if (part === undefined) return wordAt === words.length ? [new Map()] : []
    if (!/^\{.*\}$/.test(part)) return part === words[wordAt] ? from(partAt + 1, wordAt + 1) : []
    const slot = part.slice(1, -1)
    return words.slice(wordAt, wordAt + MAX_SLOT_WORDS).flatMap((_, extra) => {
      const end = wordAt + extra + 1
      // The rest is matched first, because comparing words costs far less than reading a slot.
      const rests = from(partAt + 1, end)
      const values = rests.length > 0 ? read(slot, words.slice(wordAt, end), language) : []
      return values.flatMap(value => rests.map(rest => new Map([[slot, value], ...rest])))
    })
  }
  return from(0, 0)
}

function bad(message: Text): HerculesError {
  return new HerculesError('BAD_SKILL', message)
}
