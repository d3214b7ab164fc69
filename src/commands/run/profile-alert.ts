import type { Alerts } from '../../control/alerts/alerts.ts'
import { messageOf } from '../../base/errors.ts'
import type { Refusal } from './profile-source.ts'
import { PROFILE_TROUBLE, raiseAnew } from '../../base/starter.ts'

/** Raises the alert of a refused profile, or with no `refusal` resolves it. */
export function tellOfRefusal(notices: Alerts, refusal: Refusal | undefined, advice?: string): void {
  if (!refusal) return notices.resolve(PROFILE_TROUBLE)
  const { error, held, leftOut } = refusal
  const sentences = [
    'The edited profile was not loaded, and the one before it is still in force.',
    held.length > 0 &&
      `These outputs are not run until it is mended, since their wiring or rules may have changed: ${held.join(', ')}.`,
    leftOut.length > 0 && `These settings could not be kept: ${leftOut.join(', ')}.`,
    advice,
    messageOf(error),
  ]
  const lacksControl = held.length > 0 || leftOut.some(path => /^(devices|rules)/.test(path))
  const message = sentences.filter(Boolean).join(' ')
  raiseAnew(notices, { key: PROFILE_TROUBLE, severity: lacksControl ? 'critical' : 'warning', message })
}
