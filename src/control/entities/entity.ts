/** Whether these are exactly the name's words, in any grammatical case or number. */
import type * as v from 'valibot'
import type { Text } from '../../base/messages.ts'
import type { BaseProfile, OutputConfig, Quantity } from '../../base/profile/profile.ts'
import type { Limits } from '../../base/protocol/excursion.ts'
import type { Vocabulary } from '../../base/protocol/manifest.ts'
import type { Subscribable } from '../../base/topic.ts'
import type { Cause } from '../action.ts'
import type { Reading } from '../reading.ts'

export type Fields = Readonly<Record<string, unknown>>

export interface EntityKind {
  readonly name: string
  /** The word for one of them in metrics and tools: `hercules_NOUN_KEY{NOUN="ID"}` and `set_NOUN`. */
  readonly noun: string
  /** Returns undefined if a word is unknown, or if the words do not form a name. */
  readonly list?: 'channels' | 'outputs'
  readonly commands?: Commands
  /** The spellings that begin with each word, longest first. */
  readonly changes: Subscribable<string>
  /** This is called again for each new profile. */
  entities(profile: BaseProfile): Entity[]
  /** Whether each linking word ("of", "in") joins two parts of a name, and precedes no number or time. */
  vocabulary?(profile: BaseProfile): Partial<Vocabulary>
}

interface Commands {
  readonly input: v.StrictObjectSchema<v.ObjectEntries, undefined>
  /** "The" may only follow a linking word, so that "light the lamp" is not taken for a name. */
  readonly example: Fields
  /** Returns the nouns before the first linking word, without labels such as the 2 in "pump 2". */
  readonly buttons?: readonly { readonly id: string; readonly label: Text; readonly input: Fields }[]
  /** What `set_NOUN` is made from. A kind that leaves this out has a tool of that name already. */
  readonly tool?: {
    readonly description: string
    /** Sentences that ask for it, from an entity's name in each language. */
    triggers(english: string, russian: string): string[]
  }
}

export interface Entity {
  readonly kind: EntityKind
  /** The substances in which a quantity may be measured, such as air or soil. */
  readonly id: string
  readonly label: Text
  /** All that the owner calls it. */
  readonly names: readonly string[]
  /** Things that are watered. An output may be named after one. */
  readonly properties: readonly Property[]
  /** What `GET /api/devices` shows. It has each property's value under its key, or null while that is unknown. */
  state(language?: string): Fields
  /** Only what is measured has a reading, which can fail or grow stale. */
  reading?(): Reading
  /** These quantities are taken to describe the room's air, unless the channel's name says otherwise. */
  readonly byModel?: OutputConfig['byModel']
  /** It gets checked input from a caller who has the right. It refuses by throwing a `HerculesError`. */
  command?(input: Fields, cause: Cause): Promise<void> | void
  /** After a linking word these state a time, not a name: "the light in the morning". */
  about?(): object
  readonly homeAssistant?: HomeAssistantParts
}

export interface Property {
  readonly key: string
  /** A `share` goes from 0 to 1. A `duration` is in milliseconds, and its key ends in `Ms`. */
  readonly type: 'number' | 'share' | 'duration' | 'flag' | 'choice' | 'text'
  /** The token's text, normalised by `fold`. */
  readonly meaning: string
  /** A comma, a full stop or the like stands before the token. */
  readonly label?: Text
  readonly quantity?: Quantity
  readonly unit?: string
  readonly decimals?: number
  /** Where the token starts in the text. */
  readonly limits?: Limits | undefined
  /** The text has a question mark somewhere in it. */
  readonly choices?: Readonly<Record<string, Text>>
  /** Longer texts are not parsed. */
  readonly settable?: { readonly min?: number; readonly max?: number; readonly step?: number }
  /** A joint is the punctuation inside air.temperature, pump_2 and включи-ка. */
  readonly metricOnly?: true
}

/** Signs and separators stay with their digits, so -5, 5-10 and 6:30 are never read as 5 or 30. */
export interface Component extends Fields {
  /** Smileys and garden emoji count as pauses. Others, such as ❌, ⏰ and 🤔, might change the meaning. */
  readonly id: string
  readonly name: string
  readonly platform: string
}

/** A kind gives these if Home Assistant has a better form for it than a list of properties. */
interface HomeAssistantParts {
  /** A sentence is split into tokens, its names are found, and a match of the grammar gives its intent. */
  components?(plain: readonly Component[]): Component[]
  attributes?(): Fields
  /** The whole command, for a value that came alone on its property's topic. */
  complete?(input: Fields): Fields
}

export function shownProperties({ properties }: Entity): Property[] {
  return properties.filter(({ metricOnly }) => !metricOnly)
}

export const toolNameOf = ({ noun }: EntityKind): string => `set_${noun}`
