/** What the log holds. Times are ms since 1970. */
import type { ChannelConfig } from '../../base/profile/profile.ts'
import type { Text } from '../../base/messages.ts'

/** What a value means, and what it is judged by. */
export interface Basis extends Pick<ChannelConfig, 'unit' | 'limits' | 'calibrate'> {
  readonly offset?: number
}

export interface ChannelInfo
  extends Basis, Pick<ChannelConfig, 'id' | 'names' | 'quantity' | 'binary' | 'decimals'> {
  readonly every: number
  readonly maxAge: number
  /** What to call it, by language, where `names` has nothing in that language. */
  readonly labels?: Readonly<Record<string, string>>
}

export interface LoggedChannel extends ChannelInfo {
  /** The channel is no longer in the profile, but its records stay readable. */
  readonly removed: boolean
}

export interface ClockState {
  /** False while a time is only the guess of a clock that had not been set. */
  readonly clockSynced: boolean
  /** The time was taken before the clock was set, and put right afterwards. */
  readonly clockCorrected?: true
}

export interface Sample extends ClockState {
  /** The epoch changes with a restore or a new database, after which a `seq` can come again. */
  readonly epoch: string
  /** Counts the samples of one channel from 1. */
  readonly seq: number
  readonly at: number
  readonly value: number | null
  readonly status: 'ok' | 'failed'
  readonly simulated?: true
  /** The unit, limits and calibration of that time, if they have changed since. `value` is in this unit. */
  readonly recordedWith?: Basis
}

export type GapCause =
  | 'probe-failed'
  | 'agent-stopped'
  | 'power-lost'
  | 'storage-failed'
  | 'channel-removed'
  | 'clock-jumped'

export interface Gap extends ClockState {
  readonly from: number
  /** Null while the gap lasts. */
  readonly to: number | null
  readonly cause: GapCause
  readonly detail?: Text
  /** How many samples were dropped or damaged, where that is known. */
  readonly lost?: number
}

/** A period includes `from` and excludes `to`. */
export interface Period {
  readonly from: number
  readonly to: number
}

export function clockState(doubtful: boolean, corrected: boolean): ClockState {
  return corrected && !doubtful ? { clockSynced: true, clockCorrected: true } : { clockSynced: !doubtful }
}
