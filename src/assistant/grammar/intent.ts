import type { Quantity } from '../../base/profile/profile.ts'

/** A stretch of the past: a named one, in the profile's time zone, or the time up to now. */
export type Period =
  | {
      readonly name:
        | 'today'
        | 'yesterday'
        | 'last-night'
        | 'this-morning'
        | 'this-week'
        | 'last-week'
        | 'this-month'
    }
  | { readonly lastMs: number }

/** `change` is an input's moves, a meter's use, or the way that any other value went. */
export type Statistic = 'min' | 'max' | 'mean' | 'range' | 'change'

/** What a whole sentence asks for. Outputs and channels are ids from the profile. */
export type Intent =
  | {
      readonly kind: 'switch'
      readonly outputs: readonly string[]
      readonly on: boolean
      readonly forMs?: number
      /** Above 0 and at most 1; only for dimmable outputs, and only with `on`. */
      readonly level?: number
      /** It overrules a stop rule. */
      readonly force?: true
      /** "Resume", "enable": the words may ask for the end of a pause, and not for a run. */
      readonly resumes?: true
      /** The sentence may be an order or not, so the asker has to say yes first. */
      readonly unsure?: true
    }
  /** Back to the rules. With `among`, no output was named, and it is for those of them that are held back. */
  | {
      readonly kind: 'resume'
      readonly outputs: readonly string[]
      readonly among?: 'all' | 'unnamed'
      readonly unsure?: true
    }
  | { readonly kind: 'unlock'; readonly outputs: readonly string[]; readonly unsure?: true }
  /** Every channel that fits: "temperature?" with two thermometers reads both. */
  | {
      readonly kind: 'read'
      readonly channels: readonly string[]
      /** The question is about this time as well as the present. */
      readonly period?: Period
      readonly trend?: true
      /** It asks whether the value is right. */
      readonly judged?: true
    }
  /** The thing that was named has only these channels, and none of them measures the quantity. */
  | { readonly kind: 'unmeasured'; readonly quantity: Quantity; readonly channels: readonly string[] }
  | { readonly kind: 'state'; readonly outputs: readonly string[]; readonly period?: Period }
  /** Why the output is not on now. */
  | { readonly kind: 'idle'; readonly output: string }
  | { readonly kind: 'status' }
  | { readonly kind: 'help' }
  | { readonly kind: 'alerts'; readonly endedToo?: true }
  | { readonly kind: 'acknowledge'; readonly unsure?: true }
  /** The fact is in the owner's own spelling. */
  | { readonly kind: 'remember'; readonly fact: string }
  /** An empty query lists everything. */
  | { readonly kind: 'recall'; readonly query: string }
  | { readonly kind: 'forget'; readonly query: string }
  /** When and why the output last went on, or off. */
  | { readonly kind: 'why'; readonly output: string; readonly on: boolean; readonly period?: Period }
  /** How long and how many times the output ran. */
  | { readonly kind: 'runtime'; readonly output: string; readonly period: Period }
  | {
      readonly kind: 'statistic'
      readonly channels: readonly string[]
      readonly statistic: Statistic
      readonly period: Period
    }
  /** A switch whose name fits several outputs. */
  | {
      readonly kind: 'ambiguous'
      readonly candidates: readonly string[]
      readonly resumes?: true
      readonly unsure?: true
    }

/** The intents that act on outputs or alarms, or would if a name fitted only one. Only an order may give them. */
export const CHANGES = ['switch', 'ambiguous', 'resume', 'unlock', 'acknowledge'] as const
export type Change = Extract<Intent, { kind: (typeof CHANGES)[number] }>

export function isChange(intent: Intent): intent is Change {
  return CHANGES.some(kind => kind === intent.kind)
}
