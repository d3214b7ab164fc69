import type { ChannelConfig, OutputConfig } from '../../base/profile/profile.ts'
import { ruleIn } from '../../base/protocol/rule-keys.ts'
import type { Reason } from '../action.ts'

/** What the arbiter knows of a rule that can start an output. */
export interface Requester {
  readonly id: string
  /** The outputs that it can start, and those of them that it holds. */
  readonly starts: readonly string[]
  readonly holds: readonly string[]
  readonly scheduled: boolean
  readonly channels: readonly ChannelConfig[]
  readonly alertKeys: readonly string[]
  /** Gives the rule's condition with the present values. */
  explain(): Reason
}

/** Whether the rule heats, cools or sounds an alarm with the output, so that a wait can do harm. */
export function protects({ channels, scheduled }: Requester, { kind }: OutputConfig): boolean {
  if (kind === 'heater' || kind === 'cooler' || kind === 'alarm') return true
  const thermal = channels.filter(({ quantity }) => quantity === 'temperature').length
  // A watering rule may look at the temperature too, but it reads something else as well, or the clock.
  return !scheduled && thermal > 0 && (kind === 'fan' || thermal === channels.length)
}

/**
 * Whether an alert tells of the cause for which this rule sounds an alarm: it is the rule's own, or the rule
 * has none and the alert is about a channel that the rule reads.
 */
export function isCauseOf(requester: Requester, key: string, all: readonly Requester[]): boolean {
  if (requester.alertKeys.length > 0) return requester.alertKeys.includes(key)
  const raiser = all.find(({ alertKeys }) => alertKeys.includes(key))
  // The agent's own alerts have keys such as `channel:DEVICE` and `limits:CHANNEL`.
  const subjects = raiser ? raiser.channels.map(({ id }) => id) : ruleIn(key) ? [] : key.split(':').slice(1)
  return requester.channels.some(({ id, device }) => subjects.includes(id) || subjects.includes(device))
}
