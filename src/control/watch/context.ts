import type { ChannelConfig } from '../../base/profile/profile.ts'
import type { Text } from '../../base/messages.ts'
import type { Records } from '../records.ts'
import { valueText } from '../rules/reasons.ts'

export type WatchContext = Pick<Records, 'store' | 'timeline' | 'clock' | 'notices'>

/** Follows one channel's good values. */
export interface Watcher {
  /** The key under which the watcher saves its state. */
  readonly id: string
  /** The keys of the alerts that it can raise. */
  readonly keys: readonly string[]
  take(value: number): void
  /** Tells the watcher that the trouble with this key is beginning. */
  noteOnset?(key: string): void
  save(): void
}

export function shown(channel: ChannelConfig, value: number): Text {
  return valueText({ kind: 'channel', channel, text: channel.id }, value)
}
