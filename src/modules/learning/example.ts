/** One solved request, with its numbers and device names taken out of both the sentence and the calls. */
import type { BaseProfile } from '../../base/profile/profile.ts'
import { formatDuration, parseDuration } from '../../base/duration.ts'
import { type Language, languageOf } from '../../base/language.ts'
import { isPutAsOrder, resemblesCommand } from '../../assistant/grammar/mood.ts'
import { SlotReading } from '../../assistant/triggers/slots.ts'
import type { Value } from '../../assistant/triggers/trigger.ts'
import { hear } from '../../assistant/triggers/words.ts'
import type { SwitchInput } from '../../assistant/toolsets/devices/tools.ts'
import { NAMED_PERIODS } from '../../assistant/tools/periods.ts'
import type { Solution } from './solutions.ts'
import type { Parameter } from '../skill-packages/api.ts'

const MAX_SENTENCE_LENGTH = 160
const MAX_WORDS = 24
const MAX_SLOT_WORDS = 8
const MAX_STEPS = 16
/** These words belong to the amount after them, though "1 минуту" parses the same without its "1". */
const PART_OF_AN_AMOUNT = ['a', 'an', '1', 'one', 'about', 'один', 'одну', 'примерно']

type SlotType = Parameter['type']

const SLOT_NAMES: Record<SlotType, string> = {
  output: 'output',
  channel: 'sensor',
  duration: 'time',
  number: 'level',
}

/** A tool call, with the fillers' names in braces. Stored examples and skills' names depend on this form. */
export type Call =
  | { tool: 'get_status' | 'list_alerts' }
  | { tool: 'read_channel' | 'channel_history'; channel: string; period?: string }
  | { tool: 'read_output' | 'output_history'; output: string; period?: string }
  | { tool: 'set_output'; output: string; on: boolean; for?: string; level?: string }

export interface Filler {
  readonly name: string
  readonly type: SlotType
  readonly value: Value
  /** The words that give this value. A device that the model chose by itself has none. */
  readonly span: Span | undefined
}

export interface Example {
  readonly said: string
  readonly language: Language
  /** The sentence written as a trigger: `soak beds for {time}`. */
  readonly wording: string
  readonly steps: readonly Call[]
  readonly fillers: readonly Filler[]
}

type Span = readonly [from: number, to: number]

/** Returns undefined if no step skill could do the same, or if it is unclear which argument is which. */
export function exampleOf({ said: text, calls }: Solution, profile: BaseProfile): Example | undefined {
  const said = text.replace(/\s+/g, ' ').trim()
  const { words, isQuestion } = hear(said)
  if (said.length > MAX_SENTENCE_LENGTH || words.length > MAX_WORDS || calls.length > MAX_STEPS)
    return undefined
  const language = languageOf(said)
  const sentence = new Sentence(words, language, profile)
  const steps = calls.map(call => callOf(call, sentence))
  if (!steps.every(step => step !== undefined) || !sentence.isAccountedFor) return undefined
  // A question must never switch, and an order that switched nothing this time may switch next time.
  if (steps.some(isSwitch) ? isQuestion || !isPutAsOrder(said) : resemblesCommand(said)) return undefined
  return { said, language, wording: sentence.wording, steps, fillers: sentence.fillers }
}

export function isSwitch(step: Call): step is Extract<Call, { tool: 'set_output' }> {
  return step.tool === 'set_output'
}

function callOf({ tool, input }: Solution['calls'][number], sentence: Sentence): Call | undefined {
  const given = input as SwitchInput & { channel: string; period: string }
  const time = (text: string): string =>
    sentence.amount('duration', parseDuration(text)) ?? formatDuration(parseDuration(text))
  const level = (share: number): string => {
    const percent = Number((share * 100).toFixed(4))
    return `${sentence.amount('number', percent) ?? percent}%`
  }
  const period = (): string => NAMED_PERIODS.find(name => name === given.period) ?? time(given.period)
  switch (tool) {
    case 'get_status':
    case 'list_alerts':
      return { tool }
    case 'read_channel':
      return { tool, channel: sentence.device('channel', given.channel) }
    case 'read_output':
      return { tool, output: sentence.device('output', given.output) }
    case 'channel_history':
      return { tool, channel: sentence.device('channel', given.channel), period: period() }
    case 'output_history':
      return { tool, output: sentence.device('output', given.output), period: period() }
    case 'set_output':
      return {
        tool,
        output: sentence.device('output', given.output),
        on: given.on,
        ...(given.for !== undefined && { for: time(given.for) }),
        ...(given.level !== undefined && { level: level(given.level) }),
      }
    default:
      return undefined
  }
}

/** Finds the calls' arguments among the sentence's words, parsing them as the skill later will. */
class Sentence {
  readonly fillers: Filler[] = []
  readonly #words: readonly string[]
  readonly #read: (type: SlotType, span: Span) => Value[]
  readonly #spans: readonly Span[]
  #isUnclear = false

  constructor(words: readonly string[], language: Language, profile: BaseProfile) {
    const reading = new SlotReading(profile)
    this.#words = words
    this.#read = (type, span) => reading.read({ type }, words.slice(...span), language)
    this.#spans = words.flatMap((_, last) =>
      words.flatMap((_, first): Span[] =>
        first <= last && last - first < MAX_SLOT_WORDS ? [[first, last + 1]] : [],
      ),
    )
  }

  /** Whether each argument occurs at most once, and the steps use every output that the words name. */
  get isAccountedFor(): boolean {
    return !this.#isUnclear && !this.#freeSpans().some(span => this.#read('output', span).length > 0)
  }

  get wording(): string {
    const parts = this.#words.flatMap((word, at) => {
      const filler = this.fillers.find(({ span }) => span && overlap(span, [at, at + 1]))
      if (!filler) return word
      return filler.span?.[0] === at ? `{${filler.name}}` : []
    })
    return parts.join(' ').replaceAll(" 's", "'s")
  }

  device(type: 'channel' | 'output', id: string): string {
    return this.#known(type, id) ?? this.#add(type, id, this.#find(type, id))
  }

  /** Returns undefined if the sentence does not give this amount. */
  amount(type: 'duration' | 'number', value: number): string | undefined {
    const known = this.#known(type, value)
    const span = known ? undefined : this.#find(type, value)
    return span ? this.#add(type, value, span) : known
  }

  #known(type: SlotType, value: Value): string | undefined {
    const filler = this.fillers.find(it => it.type === type && it.value === value)
    return filler && `{${filler.name}}`
  }

  #add(type: SlotType, value: Value, span: Span | undefined): string {
    const alike = this.fillers.filter(it => it.type === type).length
    const name = SLOT_NAMES[type] + (alike > 0 ? alike + 1 : '')
    this.fillers.push({ name, type, value, span })
    return `{${name}}`
  }

  #find(type: SlotType, value: Value): Span | undefined {
    const spans = this.#freeSpans().filter(span => this.#read(type, span).join() === String(value))
    const byLength = spans.toSorted(([from, to], [otherFrom, otherTo]) => to - from - (otherTo - otherFrom))
    // A name takes its longest match ("soil moisture", not "soil"). An amount takes its shortest whole one.
    const isWhole = ([from]: Span): boolean =>
      !PART_OF_AN_AMOUNT.includes(this.#words[from - 1] ?? '') || !spans.some(([other]) => other === from - 1)
    const span = typeof value === 'string' ? byLength.at(-1) : byLength.find(isWhole)
    if (span && spans.some(other => !overlap(span, other))) this.#isUnclear = true
    return span
  }

  #freeSpans(): Span[] {
    return this.#spans.filter(free => !this.fillers.some(({ span }) => span && overlap(span, free)))
  }
}

function overlap([from, to]: Span, [otherFrom, otherTo]: Span): boolean {
  return from < otherTo && otherFrom < to
}
