import { isDeepStrictEqual } from 'node:util'
import type { Courier, Parcel } from '../../base/outbox/outbox.ts'
import type { Cancel } from '../../base/clock.ts'
import { inWindow } from '../../base/local-time.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import type { AlertTable } from './alert-table.ts'
import { type AlertsConfig, PROFILE_DESTINATIONS } from './config.ts'
import { type AlertMessage, bodyOf, eventText, isEnding, ntfy, type Sender, webhook } from './couriers.ts'
import { sendFarewell } from './farewell.ts'
import { inEnglish, type Text } from '../../base/messages.ts'
import type { Uses } from '../../base/services.ts'
import { Topic } from '../../base/topic.ts'
import { type Alert, wordAlert } from './alert.ts'

const COURIERS = { webhook, ntfy }

type DestinationsOptions = Uses<'store' | 'outbox' | 'timeline' | 'clock' | 'log'>

/** Where alerts go, and what waits for each place. */
export class Destinations {
  readonly events: Topic<AlertMessage>
  readonly #options: DestinationsOptions
  readonly #table: AlertTable
  /** The profile's destinations, by name. */
  readonly #configured = new Map<string, { url: string; send: Courier['send'] }>()
  /** The last message that is on its way to each removed address. */
  readonly #farewells = new Map<string, Cancel>()
  /** The destinations outside the profile. They are stored, as a start can alert before couriers exist. */
  #recipients: readonly string[]
  #quiet = (): boolean => false

  constructor(options: DestinationsOptions, table: AlertTable) {
    this.#options = options
    this.#table = table
    this.events = new Topic(options.log)
    this.#recipients = table.recipients()
    options.store.afterReopening(() => table.writeRecipients(this.#recipients))
  }

  get names(): string[] {
    return [...this.#configured.keys(), ...this.#recipients]
  }

  get quiet(): boolean {
    return this.#quiet()
  }

  configure(config: AlertsConfig, sender: Sender): void {
    const { outbox, clock } = this.#options
    const { quietHours } = config
    const before = [...this.#configured]
    this.#configured.clear()
    // A clock that was never set cannot say that it is night.
    this.#quiet = () =>
      !!quietHours && clock.synchronised() && inWindow(quietHours, clock.now(), sender.timezone)
    for (const name of PROFILE_DESTINATIONS) {
      const destination = config[name]
      const courier = destination && { url: destination.url, send: COURIERS[name](destination, sender) }
      outbox.route(name, courier && { send: courier.send, holding: this.#quiet })
      if (courier) this.#configured.set(name, courier)
    }
    const kept = [...this.#configured.values()].map(({ url }) => url)
    // An address that is back in the profile must not get a late message that it was removed.
    for (const url of kept) this.#farewells.get(url)?.()
    for (const [name, { url, send }] of before)
      if (!kept.includes(url)) this.#farewells.set(url, sendFarewell(name, send, this.#options))
  }

  stop(): void {
    for (const cancel of this.#farewells.values()) cancel()
  }

  replaceRecipients(couriers: ReadonlyMap<string, Courier['send']>): void {
    const { outbox, store } = this.#options
    const recipients = [...couriers.keys()]
    for (const gone of this.#recipients.filter(name => !couriers.has(name))) {
      outbox.route(gone, undefined)
      for (const parcel of outbox.waiting(gone)) outbox.withdraw(parcel)
    }
    if (!isDeepStrictEqual(new Set(recipients), new Set(this.#recipients)))
      void store.keep(() => this.#table.writeRecipients(recipients))
    this.#recipients = recipients
    for (const [name, send] of couriers) outbox.route(name, { send, holding: () => this.quiet })
  }

  /** Passes what has happened to an alert to the log, to each destination, and to the listeners. */
  tell(alert: Alert, event: AlertMessage['event'], stamp: Stamp = alert): void {
    const { id, key, severity, text } = alert
    const { log } = this.#options
    const message = wordAlert(text)
    const told: AlertMessage = { alertId: id, event, key, severity, message }
    if (isEnding(event)) log.info(inEnglish(eventText(event, message)), { alert: key })
    else if (event === 'raised') log[severity === 'info' ? 'info' : 'warn'](message, { alert: key, severity })
    this.#send(told, text, stamp)
    this.events.publish(told)
  }

  #send(told: AlertMessage, text: Text, { at, era }: Stamp): void {
    const { outbox } = this.#options
    const { alertId, event, severity } = told
    for (const destination of this.names) {
      const unsent = outbox.waiting(destination).filter(parcel => parcel.body.includes(`"${alertId}"`))
      // No reminder is queued behind an unsent message, or a week offline would end in a flood of them.
      if (event === 'repeated' && unsent.length > 0) continue
      // An escalation jumps the queue, so milder messages are dropped lest they arrive after it.
      if (event === 'raised') for (const parcel of unsent) outbox.withdraw(parcel)
      const body = bodyOf(told, text)
      outbox.add({ destination, at, era, urgent: severity === 'critical', body }, oldestOfNoisiest)
    }
  }
}

/** Picks the message to drop: the oldest of the trouble with the most. Its last onset and end stay. */
function oldestOfNoisiest(parcels: readonly Parcel[]): Parcel | undefined {
  const byKey = new Map<string | undefined, Parcel[]>()
  for (const parcel of parcels) {
    const key = /"key":"(.*?)","severity"/.exec(parcel.body)?.[1]
    const alike = byKey.get(key) ?? []
    byKey.set(key, alike)
    alike.push(parcel)
  }
  const [noisiest = []] = [...byKey.values()].toSorted((a, b) => b.length - a.length)
  return noisiest.length > 2 ? noisiest[0] : undefined
}
