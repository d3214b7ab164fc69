import * as v from 'valibot'
import { dailyWindow, duration, must, optional, secret, section, url } from '../../base/profile/fields.ts'
import type { Section } from '../../base/profile/section.ts'
import { MINUTE } from '../../base/duration.ts'
import type { Notice } from '../../base/notices.ts'
import { language } from '../../base/profile/agent.ts'
import { inEnglish } from '../../base/messages.ts'
import { joined } from '../../base/texts.ts'
import { texts } from './texts.ts'

/** Whoever knows a webhook's path or an ntfy topic can use it, so the whole address is a secret. */
const address = v.pipe(url(), v.metadata({ secret: true }))

const topicAddress = v.pipe(
  url(),
  must(
    value => !URL.canParse(value) || /\/[-\w]{1,64}\/?$/.test(new URL(value).pathname),
    'BAD_URL',
    texts.badTopic,
  ),
  v.metadata({ secret: true }),
)

const destination = { token: optional(secret()), language: optional(language) }

const schema = optional(
  section({
    repeat: optional(duration({ min: MINUTE }), '4h'),
    repeatCritical: optional(duration({ min: MINUTE })),
    quietHours: optional(dailyWindow()),
    webhook: optional(section({ url: address, ...destination })),
    ntfy: optional(section({ url: topicAddress, ...destination })),
  }),
  {},
)

export type AlertsConfig = v.InferOutput<typeof schema>

export const alertsSection: Section<AlertsConfig> = { schema }

export const PROFILE_DESTINATIONS = ['webhook', 'ntfy'] as const

export function destinationsIn(config: AlertsConfig): string[] {
  return PROFILE_DESTINATIONS.filter(name => config[name])
}

export const NO_DESTINATION = inEnglish(texts.noDestination)

export const NOWHERE: Notice = {
  key: 'alerts:nowhere',
  severity: 'warning',
  message: joined([texts.lastRemoved, texts.noDestination]),
}
