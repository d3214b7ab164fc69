import type { ChannelConfig } from '../../base/profile/profile.ts'
import type { Notices } from '../../base/notices.ts'
import type { Subscribable } from '../../base/topic.ts'
import type { Text } from '../../base/messages.ts'
import type { Uses } from '../../base/services.ts'
import { valueText } from '../rules/reasons.ts'

/** Notices that also say what is raised, by this run or an earlier one. */
export interface StandingNotices extends Notices {
  readonly onsets: Subscribable<string>
  withdraw(key: string, why?: Text): void
  isRaised(key: string): boolean
  active(): readonly { readonly key: string; readonly acknowledgedAt: number | null }[]
}

export interface WatchContext extends Uses<'timeline' | 'clock'> {
  readonly notices: StandingNotices
}

/** Follows one channel's good values. */
export interface Watcher {
  /** Names what it saves. */
  readonly id: string
  /** Of the alerts that it can raise. */
  readonly keys: readonly string[]
  take(value: number): void
  /** The trouble with this key is beginning. */
  noteOnset?(key: string): void
  save(): void
}

export function shown(channel: ChannelConfig, value: number): Text {
  return valueText({ kind: 'channel', channel, text: channel.id }, value)
}
