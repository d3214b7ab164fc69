import { randomBytes } from 'node:crypto'
import { type Text, word } from '../../base/messages.ts'
import type { Notice, Severity } from '../../base/notices.ts'
import type { Stamp, Timeline } from '../../base/store/timeline.ts'
import type { AlertsConfig } from './config.ts'

const MAX_MESSAGE_LENGTH = 1000

/** An alert's stamp is the time when it was raised. */
export interface Alert extends Stamp {
  readonly id: string
  readonly key: string
  readonly severity: Severity
  readonly text: Text
  /** When it was last sent, in steady time. */
  readonly toldAt: number
  readonly acknowledgedAt: number | null
  readonly resolvedAt: number | null
  /** The wording when last saved, if it differs from `text`. A hub and the next run list this one. */
  readonly latest: Text | null
  /** When the cause of an alert that comes and goes last went away, in steady time. */
  readonly clearedAt: number | null
  /** When the cause came back after an acknowledgement, in steady time. Null once the owner is told. */
  readonly returnedAt: number | null
}

/** An alert with its text worded in English. */
export type WordedAlert = Alert & { readonly message: string }

export function newAlert({ key, severity }: Notice, text: Text, timeline: Timeline): Alert {
  const id = randomBytes(5).toString('hex')
  const toldAt = Math.round(timeline.steady())
  const unset = { acknowledgedAt: null, resolvedAt: null, latest: null, clearedAt: null, returnedAt: null }
  return { id, key, severity, text, ...timeline.stamp(), toldAt, ...unset }
}

/** `now` is in steady time. Only a critical alert is repeated in the quiet hours. */
export function isReminderDue(alert: Alert, config: AlertsConfig, now: number, quiet: boolean): boolean {
  const { repeat, repeatCritical = repeat } = config
  const critical = alert.severity === 'critical'
  if (alert.acknowledgedAt !== null || alert.severity === 'info' || (!critical && quiet)) return false
  return now - alert.toldAt >= (critical ? repeatCritical : repeat)
}

export function wordAlert(text: Text, language = 'en'): string {
  return word(text, language).slice(0, MAX_MESSAGE_LENGTH)
}

export function worded(alert: Alert): WordedAlert {
  return { ...alert, message: wordAlert(alert.text) }
}
