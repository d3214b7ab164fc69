import type { Courier, Parcel } from '../../base/outbox/outbox.ts'
import { type Destination, postJson } from '../../base/outbox/post.ts'
import { HerculesError } from '../../base/errors.ts'
import { formatLocal } from '../../base/local-format.ts'
import type { Severity } from '../../base/notices.ts'
import { packText, type Text, unpackText, word } from '../../base/messages.ts'
import { joined } from '../../base/texts.ts'
import { wordAlert } from './alert.ts'
import { texts } from './texts.ts'

/** `resolved` says that the cause is gone, and `withdrawn` only that nothing watches it any more. */
export type Ending = 'resolved' | 'withdrawn'

/** The alert's words, with what has happened to it in front. */
export function eventText(event: AlertMessage['event'], alert: Text): Text {
  return event === 'raised' ? alert : texts[event]({ alert })
}

export function isEnding(event: AlertMessage['event']): event is Ending {
  return event === 'resolved' || event === 'withdrawn'
}

/** A message's parcel is stamped with the time when the alert was raised or, for an ending, ended. */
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
  /** The language for a destination that sets none of its own. */
  readonly language: string
  readonly simulated: boolean
}

type Send = Courier['send']

type Address = Destination & { readonly language?: string | undefined }

/** A parcel may wait for days, so it is worded only when it is sent. */
export function bodyOf(told: AlertMessage, text: Text): string {
  return JSON.stringify({ ...told, text: packText(text) })
}

export function messageIn(parcel: Parcel, language: string): AlertMessage {
  try {
    const { text, ...told } = JSON.parse(parcel.body) as AlertMessage & { text?: string | null }
    return { ...told, message: wordAlert(unpackText(told.message, text), language) }
  } catch (cause) {
    throw new HerculesError('REJECTED', texts.damaged, { cause })
  }
}

export function timeText(
  { at, era }: Parcel,
  event: AlertMessage['event'],
  { timezone }: Pick<Sender, 'timezone'>,
): Text {
  return texts.time({ time: formatLocal(at, timezone), since: event === 'repeated', clockSet: era === null })
}

export function nameText({ name, simulated }: Pick<Sender, 'name' | 'simulated'>): Text {
  return simulated ? texts.simulated({ name }) : name
}

export function webhook(destination: Address, sender: Sender): Send {
  return (parcel, signal) => {
    const body = {
      id: parcel.id,
      agentId: sender.id,
      agentName: sender.name,
      simulated: sender.simulated,
      ...messageIn(parcel, destination.language ?? sender.language),
      at: new Date(parcel.at).toISOString(),
      clockSynced: parcel.era === null,
    }
    return postJson(destination, body, signal)
  }
}

const PRIORITIES: Record<Severity, number> = { info: 2, warning: 3, critical: 5 }

/** Posts JSON to the server's root, because a topic's address takes the title as a Latin-only header. */
export function ntfy(destination: Address, sender: Sender): Send {
  const { url, token, language = sender.language } = destination
  const root = new URL(url)
  const [, base = '/', topic] = /^(.*\/)([^/]+)\/?$/.exec(root.pathname) ?? []
  root.pathname = base
  return (parcel, signal) => {
    const { event, severity, message } = messageIn(parcel, language)
    const body = {
      topic,
      title: word(nameText(sender), language),
      message: word(joined([eventText(event, message), timeText(parcel, event, sender)], '\n'), language),
      priority: isEnding(event) ? 3 : PRIORITIES[severity],
      tags: [event === 'resolved' ? 'white_check_mark' : 'warning'],
    }
    return postJson({ url: root.href, token }, body, signal)
  }
}
