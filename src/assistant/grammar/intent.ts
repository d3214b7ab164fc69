import type { Quantity } from '../../base/profile/profile.ts'
import type { NamedPeriod } from '../tools/periods.ts'

/** A stretch of the past: a named one, in the profile's time zone, or the time up to now. */
export type Period = { readonly name: NamedPeriod } | { readonly lastMs: number }

/** What a sentence can ask for, keyed by kind. A toolset adds its kinds with `declare module`. */
export interface Intents {
  /** An order with a name that fits several things. */
  ambiguous: { readonly candidates: readonly string[]; readonly resumes?: true }
  /** The thing that was named has only these channels, and none of them measures the quantity. */
  unmeasured: { readonly quantity: Quantity; readonly channels: readonly string[] }
}

export type Intent<Kinds extends keyof Intents = keyof Intents> = {
  [Kind in Kinds]: Intents[Kind] & {
    readonly kind: Kind
    /** The sentence may be an order or not, so the asker has to say yes first. */
    readonly unsure?: true
  }
}[Kinds]
