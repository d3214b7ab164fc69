/** How a kind of device describes itself. The dashboard, MQTT, metrics, MCP and the manifest know nothing else of it. */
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
  /** The word for one entity in metrics and tools: `hercules_NOUN_KEY{NOUN="ID"}` and `set_NOUN`. */
  readonly noun: string
  /** The list in which replies show these entities, if it is not `controls`. */
  readonly list?: 'channels' | 'outputs'
  readonly commands?: Commands
  /** Gives the id of each entity whose state may have changed. */
  readonly changes: Subscribable<string>
  /** This is called again for each new profile. */
  entities(profile: BaseProfile): Entity[]
  /** A kind with a `list` of its own has its own part of the manifest too. */
  vocabulary?(profile: BaseProfile): Partial<Vocabulary>
}

interface Commands {
  readonly input: v.StrictObjectSchema<v.ObjectEntries, undefined>
  /** The error for a wrong command quotes this. */
  readonly example: Fields
  /** Whole commands that take one press. */
  readonly buttons?: readonly { readonly id: string; readonly label: Text; readonly input: Fields }[]
  /** The tool `set_NOUN` is made from this. A kind that omits it already has a tool of that name. */
  readonly tool?: {
    readonly description: string
    /** Gives sentences that ask for the tool, from an entity's name in each language. */
    triggers(english: string, russian: string): string[]
  }
}

export interface Entity {
  readonly kind: EntityKind
  /** No two entities of an agent share an id, whatever their kinds. */
  readonly id: string
  readonly label: Text
  /** Every name that the owner has for the entity. */
  readonly names: readonly string[]
  /** The first property stands for the entity as a whole. */
  readonly properties: readonly Property[]
  /** What `GET /api/devices` shows. It has each property's value under its key, or null while that is unknown. */
  state(language?: string): Fields
  /** Only what is measured has a reading, which can fail or grow stale. */
  reading?(): Reading
  /** What happens to a command that a model composed. The default is `confirm`. */
  readonly byModel?: OutputConfig['byModel']
  /** The input and the caller's rights are already checked. To refuse, throw a `HerculesError`. */
  command?(input: Fields, cause: Cause): Promise<void> | void
  /** Gives any further facts that the entity's own dashboard card needs. */
  about?(): object
  readonly homeAssistant?: HomeAssistantParts
}

export interface Property {
  readonly key: string
  /** A `share` goes from 0 to 1. A `duration` is in milliseconds, and its key ends in `Ms`. */
  readonly type: 'number' | 'share' | 'duration' | 'flag' | 'choice' | 'text'
  /** One English sentence, for those who read metrics. */
  readonly meaning: string
  /** The label is shown after the entity's name. The first property needs none. */
  readonly label?: Text
  readonly quantity?: Quantity
  readonly unit?: string
  readonly decimals?: number
  /** Where the value ought to stay. Rounding never hides that it is outside. */
  readonly limits?: Limits | undefined
  /** Each value of a `choice`, with the word for it. */
  readonly choices?: Readonly<Record<string, Text>>
  /** The command `{ KEY: value }` sets it. A `number` needs both bounds, and a `duration` cannot be set. */
  readonly settable?: { readonly min?: number; readonly max?: number; readonly step?: number }
  /** The property is a metric, but has no MQTT topic and no place on a card. */
  readonly metricOnly?: true
}

/** One of Home Assistant's entities, with the options of its MQTT platform. */
export interface Component extends Fields {
  /** The id is unique within the agent and never changes, as Home Assistant keeps history by it. */
  readonly id: string
  readonly name: string
  readonly platform: string
}

/** A kind gives these if Home Assistant has a better form for it than a list of properties. */
interface HomeAssistantParts {
  /** `plain` has each property's component, then each button's. Commandable ones have a `command_topic`. */
  components?(plain: readonly Component[]): Component[]
  attributes?(): Fields
  /** Makes a whole command from a value that came alone on its property's topic. */
  complete?(input: Fields): Fields
}

export function shownProperties({ properties }: Entity): Property[] {
  return properties.filter(({ metricOnly }) => !metricOnly)
}

export const toolNameOf = ({ noun }: EntityKind): string => `set_${noun}`
