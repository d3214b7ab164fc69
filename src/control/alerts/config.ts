import * as v from 'valibot'
import { dailyWindow, duration, optional, secret, section, url } from '../../base/profile/fields.ts'
import type { Section } from '../../base/profile/section.ts'
import { MINUTE } from '../../base/duration.ts'
import type { Notice } from '../../base/notices.ts'

/** Whoever knows a webhook's path or an ntfy topic can use it, so the whole address is a secret. */
const address = v.pipe(url(), v.metadata({ secret: true }))

const topicAddress = v.pipe(
  url(),
  v.check(
    value => !URL.canParse(value) || /\/[-\w]{1,64}\/?$/.test(new URL(value).pathname),
    'The address must end with a topic of Latin letters, digits, - and _, as in https://ntfy.sh/my-topic. [BAD_URL]',
  ),
  v.metadata({ secret: true }),
)

const schema = optional(
  section({
    repeat: optional(duration({ min: MINUTE }), '4h'),
    repeatCritical: optional(duration({ min: MINUTE })),
    quietHours: optional(dailyWindow()),
    webhook: optional(section({ url: address, token: optional(secret()) })),
    ntfy: optional(section({ url: topicAddress, token: optional(secret()) })),
  }),
  {},
)

export type AlertsConfig = v.InferOutput<typeof schema>

export const alertsSection: Section<AlertsConfig> = { schema }

export const PROFILE_DESTINATIONS = ['webhook', 'ntfy'] as const

export function destinationsIn(config: AlertsConfig): string[] {
  return PROFILE_DESTINATIONS.filter(name => config[name])
}

export const NO_DESTINATION =
  'Alerts go nowhere: you would see one only by looking at the dashboard or the log. Add "alerts: { ntfy: { url: … } }" or a webhook to the profile, or pair a Telegram chat. A hub or MQTT does not pass alerts on.'

export const NOWHERE: Notice = {
  key: 'alerts:nowhere',
  severity: 'warning',
  message: `The last destination was removed. ${NO_DESTINATION}`,
}
