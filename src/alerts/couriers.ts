import type { Courier, Parcel } from '../outbox/outbox.ts'
import { HerculesError } from '../runtime/errors.ts'
import { httpRequest } from '../runtime/http-client.ts'
import { formatLocal } from '../runtime/local-format.ts'
import type { Severity } from '../runtime/notices.ts'

export interface Destination {
  readonly url: string
  readonly token?: string | undefined
}

/** A parcel's body. Its stamp is when the alert was raised or, for `resolved`, when it ended. */
export interface AlertMessage {
  readonly alertId: string
  readonly event: 'raised' | 'repeated' | 'resolved'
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

/** The receiver will never take this message. Other refusals, such as a wrong token, can be mended. */
const REJECTIONS = [400, 413, 415, 422]

export function messageIn(parcel: Parcel): AlertMessage {
  return JSON.parse(parcel.body) as AlertMessage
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
    return post(destination, body, signal)
  }
}

const PRIORITIES: Record<Severity, number> = { info: 2, warning: 3, critical: 5 }
const PREFIXES = { raised: '', repeated: 'Still: ', resolved: 'Resolved: ' }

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
      priority: event === 'resolved' ? 3 : PRIORITIES[severity],
      tags: [event === 'resolved' ? 'white_check_mark' : 'warning'],
    }
    return post({ url: root.href, token }, body, signal)
  }
}

async function post({ url, token }: Destination, body: object, signal: AbortSignal): Promise<void> {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) }
  const { status } = await httpRequest(url, { method: 'POST', headers, body: JSON.stringify(body), signal })
  if (status >= 200 && status < 300) return
  const code = REJECTIONS.includes(status) ? 'REJECTED' : 'NOT_DELIVERED'
  throw new HerculesError(code, `The receiver answered HTTP ${status}. Check its address and token.`)
}
