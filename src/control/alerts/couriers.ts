import type { Courier, Parcel } from '../../base/outbox/outbox.ts'
import { type Destination, postJson } from '../../base/outbox/post.ts'
import { HerculesError } from '../../base/errors.ts'
import { formatLocal } from '../../base/local-format.ts'
import type { Severity } from '../../base/notices.ts'

/** `resolved` says that the cause is gone, and `withdrawn` only that nothing watches it any more. */
export type Ending = 'resolved' | 'withdrawn'

export const PREFIXES = {
  raised: '',
  repeated: 'Still: ',
  resolved: 'Resolved: ',
  withdrawn: 'No longer watched: ',
}

export function isEnding(event: AlertMessage['event']): event is Ending {
  return event === 'resolved' || event === 'withdrawn'
}

/** A parcel's body. Its stamp is when the alert was raised or, for an ending, when it ended. */
export interface AlertMessage {
  readonly alertId: string
  readonly event: 'raised' | 'repeated' | Ending
  readonly key: string
  readonly severity: Severity
  readonly message: string
}

export interface Sender {
  readonly id: string
  readonly name: string
  readonly timezone: string
  readonly simulated: boolean
}

type Send = Courier['send']

export function messageIn(parcel: Parcel): AlertMessage {
  try {
    return JSON.parse(parcel.body) as AlertMessage
  } catch (cause) {
    throw new HerculesError('REJECTED', 'The stored message is damaged.', { cause })
  }
}

export function webhook(destination: Destination, sender: Sender): Send {
  return (parcel, signal) => {
    const body = {
      id: parcel.id,
      agentId: sender.id,
      agentName: sender.name,
      simulated: sender.simulated,
      ...messageIn(parcel),
      at: new Date(parcel.at).toISOString(),
      clockSynced: parcel.era === null,
    }
    return postJson(destination, body, signal)
  }
}

const PRIORITIES: Record<Severity, number> = { info: 2, warning: 3, critical: 5 }

/** As JSON to the server's root, because the topic's own address takes the title as a Latin-only header. */
export function ntfy({ url, token }: Destination, sender: Sender): Send {
  const root = new URL(url)
  const [, base = '/', topic] = /^(.*\/)([^/]+)\/?$/.exec(root.pathname) ?? []
  root.pathname = base
  return (parcel, signal) => {
    const { event, severity, message } = messageIn(parcel)
    const time =
      formatLocal(parcel.at, sender.timezone) + (parcel.era === null ? '' : ', by a clock that was not set')
    const body = {
      topic,
      title: sender.simulated ? `${sender.name} (simulated)` : sender.name,
      message: `${PREFIXES[event]}${message}\n${event === 'repeated' ? 'Since ' : ''}${time}`,
      priority: isEnding(event) ? 3 : PRIORITIES[severity],
      tags: [event === 'resolved' ? 'white_check_mark' : 'warning'],
    }
    return postJson({ url: root.href, token }, body, signal)
  }
}
