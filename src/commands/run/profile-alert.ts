import type { Alerts } from '../../control/alerts/alerts.ts'
import { textOf } from '../../base/errors.ts'
import type { Refusal } from './profile-source.ts'
import { PROFILE_TROUBLE, raiseAnew } from '../../base/starter.ts'
import { texts } from '../../host/texts.ts'
import { deviceText, joined } from '../../base/texts.ts'
import type { Text } from '../../base/messages.ts'

/** Raises the alert of a refused profile, or with no `refusal` resolves it. */
export function tellOfRefusal(notices: Alerts, refusal: Refusal | undefined, advice?: Text): void {
  if (!refusal) return notices.resolve(PROFILE_TROUBLE)
  const { error, held, leftOut } = refusal
  const sentences = [
    texts.profileRefused,
    held.length > 0 && texts.outputsHeld({ outputs: held.map(id => deviceText({ id })) }),
    leftOut.length > 0 && texts.settingsLost({ paths: leftOut }),
    advice,
    textOf(error),
  ]
  const lacksControl = held.length > 0 || leftOut.some(path => /^(devices|rules)/.test(path))
  const message = joined(sentences.flatMap(it => it || []))
  raiseAnew(notices, { key: PROFILE_TROUBLE, severity: lacksControl ? 'critical' : 'warning', message })
}
