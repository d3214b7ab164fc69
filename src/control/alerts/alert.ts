import { type Text, word } from '../../base/messages.ts'
import type { Severity } from '../../base/notices.ts'
import type { Stamp } from '../../base/store/timeline.ts'

const MAX_MESSAGE_LENGTH = 1000

/** Its stamp is when it was raised. */
export interface Alert extends Stamp {
  readonly id: string
  readonly key: string
  readonly severity: Severity
  readonly text: Text
  /** In steady time. */
  readonly toldAt: number
  readonly acknowledgedAt: number | null
  readonly resolvedAt: number | null
  /** How it read when it was last saved, if that is not `text`. A hub lists this, and so does the next run. */
  readonly latest: Text | null
  /** When the cause of an alert that comes and goes last went away, in steady time. */
  readonly clearedAt: number | null
  /** When the cause came back after an acknowledgement, in steady time, until that is told. */
  readonly returnedAt: number | null
}

/** An alert with its text worded in English. */
export type WordedAlert = Alert & { readonly message: string }

export function wordAlert(text: Text, language = 'en'): string {
  return word(text, language).slice(0, MAX_MESSAGE_LENGTH)
}

export function worded(alert: Alert): WordedAlert {
  return { ...alert, message: wordAlert(alert.text) }
}
