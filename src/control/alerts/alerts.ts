import type { Courier } from '../../base/outbox/outbox.ts'
import { type Cancel, every } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Notice, Notices, Severity } from '../../base/notices.ts'
import type { Positioned, Slice } from '../../base/slice.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import { AlertTable } from './alert-table.ts'
import { type AlertsConfig, NOWHERE } from './config.ts'
import { type AlertMessage, type Ending, eventText, type Sender } from './couriers.ts'
import { Destinations } from './destinations.ts'
import { CALM_MS, Storms } from './storms.ts'
import type { Text } from '../../base/messages.ts'
import { type Alert, isReminderDue, newAlert, wordAlert, worded, type WordedAlert } from './alert.ts'
import { AlertWording } from './alert-wording.ts'
import { RaisedAlerts } from './raised-alerts.ts'
import { joined } from '../../base/texts.ts'
import type { Uses } from '../../base/services.ts'
import { texts } from './texts.ts'

const RANK: Record<Severity, number> = { info: 0, warning: 1, critical: 2 }

type AlertsOptions = Uses<'store' | 'timeline' | 'outbox' | 'clock' | 'log'>

/** Trouble that the owner should hear of: raised once, repeated until acknowledged, and resolved. */
export class Alerts implements Notices {
  readonly #options: AlertsOptions
  readonly #table: AlertTable
  readonly #acknowledgements: Topic<string>
  readonly #onsets: Topic<string>
  readonly #raised: RaisedAlerts
  readonly #wording: AlertWording
  readonly #destinations: Destinations
  readonly #storms: Storms
  readonly #stopTicking: Cancel
  #config: AlertsConfig | undefined

  constructor(options: AlertsOptions) {
    const { store, clock, log } = options
    this.#options = options
    this.#table = new AlertTable(store)
    this.#acknowledgements = new Topic(log)
    this.#onsets = new Topic(log)
    this.#raised = new RaisedAlerts(options, this.#table)
    this.#destinations = new Destinations(options, this.#table)
    this.#storms = new Storms(clock)
    this.#wording = new AlertWording(this.#storms)
    for (const { key, returnedAt } of this.#raised.all()) if (returnedAt !== null) this.#retellIfLasting(key)
    this.#stopTicking = every(clock, MINUTE, () => this.#tick())
  }

  get events(): Subscribable<AlertMessage> {
    return this.#destinations.events
  }

  /** Gives a trouble's key each time that it begins, even while repeated onsets share one alert. */
  get onsets(): Subscribable<string> {
    return this.#onsets
  }

  /** The key of each alert that someone acknowledges. */
  get acknowledgements(): Subscribable<string> {
    return this.#acknowledgements
  }

  /** Whether these are the quiet hours. */
  get quiet(): boolean {
    return this.#destinations.quiet
  }

  /** Whether an alert would be sent anywhere, and not only shown to those who look. */
  get hasDestination(): boolean {
    return this.#destinations.names.length > 0
  }

  configure(config: AlertsConfig, sender: Sender, devices = this.#wording.devices): void {
    this.#wording.devices = devices
    this.#config = config
    this.#changeDestinations(() => this.#destinations.configure(config, sender))
  }

  /** Replaces the destinations that the profile does not list. A removed one loses its queued messages. */
  deliverTo(couriers: ReadonlyMap<string, Courier['send']>): void {
    this.#changeDestinations(() => this.#destinations.replaceRecipients(couriers))
  }

  stop(): void {
    this.#stopTicking()
    this.#storms.stop()
    this.#destinations.stop()
    for (const alert of this.#raised.all()) this.#refresh(alert)
  }

  /** A graver notice under a raised key escalates the alert, and it needs acknowledging again. */
  raise(notice: Notice): void {
    const { key } = notice
    const raised = this.#raised.get(key)
    const begins = !raised || raised.clearedAt !== null
    if (begins) {
      this.#storms.countOnset(key)
      this.#onsets.publish(key)
    }
    // The first notice words the alert, unless a later one is a new onset, is graver or has present values.
    const graver = !raised || RANK[notice.severity] > RANK[raised.severity]
    if (begins || graver || notice.current || !this.#wording.notices.has(key))
      this.#wording.notices.set(key, notice)
    if (!graver) {
      if (begins) this.#resume(raised)
      return
    }
    const alert = {
      ...newAlert(notice, this.#wording.of(notice), this.#options.timeline),
      ...(raised && { id: raised.id, at: raised.at, era: raised.era }),
    }
    this.#raised.save(alert)
    this.#destinations.tell(alert, 'raised')
  }

  /** Keeps the text of a trouble that is present up to date, and tells nobody. */
  reword(notice: Notice): void {
    const alert = this.#raised.get(notice.key)
    if (!alert) return
    this.#wording.notices.set(notice.key, notice)
    this.#raised.save({ ...alert, text: this.#wording.named(notice.message), latest: null })
    if (alert.clearedAt !== null) this.raise(notice)
  }

  announce(notice: Notice): void {
    const alert = newAlert(notice, this.#wording.named(notice.message), this.#options.timeline)
    this.#table.save({ ...alert, resolvedAt: alert.at })
    this.#destinations.tell(alert, 'raised')
  }

  /** An alert that keeps coming and going ends only once its cause has stayed away. */
  resolve(key: string): void {
    const alert = this.#raised.get(key)
    if (!alert || alert.clearedAt !== null) return
    if (this.#storms.has(key)) this.#raised.remember({ ...alert, clearedAt: this.#now(), returnedAt: null })
    else this.#end(key, 'resolved')
  }

  /** Ends an alert that nothing watches any more. `why` is appended to its last message. */
  withdraw(key: string, why?: Text): void {
    this.#end(key, 'withdrawn', why)
  }

  /** Stops the repeats. The alert stays until its cause is gone. */
  async acknowledge(id: string): Promise<WordedAlert> {
    const alert = this.#raised.all().find(candidate => candidate.id === id)
    if (!alert) throw new HerculesError('NOT_FOUND', texts.notRaised)
    const acknowledged = {
      ...alert,
      acknowledgedAt: alert.acknowledgedAt ?? this.#options.timeline.stamp().at,
    }
    this.#raised.save(acknowledged)
    this.#acknowledgements.publish(alert.key)
    await this.#options.store.flush()
    return this.#asNow(acknowledged)
  }

  isRaised(key: string): boolean {
    return this.#raised.has(key)
  }

  /** Returns the raised alerts, oldest first, each with the present values in its text. */
  active(): WordedAlert[] {
    return this.#raised.all().map(alert => this.#asNow(alert))
  }

  /** Returns the alerts that have ended, newest first. */
  async past(slice: Slice): Promise<Positioned<Alert>[]> {
    await this.#options.store.flush()
    return this.#table.resolved(slice)
  }

  #changeDestinations(change: () => void): void {
    const had = this.hasDestination
    change()
    if (this.hasDestination) this.resolve(NOWHERE.key)
    else if (had) this.raise(NOWHERE)
  }

  /** Handles the return of a cause that had gone away while its alert stayed raised. */
  #resume(cleared: Alert): void {
    const { key, acknowledgedAt } = cleared
    const returnedAt = acknowledgedAt === null ? null : this.#now()
    const alert = { ...cleared, latest: null, clearedAt: null, returnedAt }
    // During a storm the alert changes too often to save at once, so the next tick saves it.
    if (this.#storms.has(key)) this.#raised.remember(alert)
    else this.#raised.save(alert)
    if (returnedAt !== null) this.#retellIfLasting(key)
  }

  /** An acknowledgement covers brief returns, but a trouble that comes back to stay is told again. */
  #retellIfLasting(key: string): void {
    this.#storms.afterLasting(key, () => {
      const alert = this.#raised.get(key)
      if (!alert || alert.returnedAt === null) return
      const unheard = { ...alert, toldAt: this.#now(), acknowledgedAt: null, returnedAt: null }
      this.#raised.save(unheard)
      this.#destinations.tell(this.#asNow(unheard), 'raised', this.#options.timeline.stamp())
    })
  }

  #end(key: string, event: Ending, why?: Text): void {
    const raised = this.#raised.get(key)
    if (!raised) return
    const stamp = this.#options.timeline.stamp()
    const cause = this.#wording.atEnd(raised)
    const text = why ? joined([cause, why]) : cause
    this.#wording.notices.delete(key)
    // The stored text says "withdrawn", so that nobody who lists past alerts takes the cause for mended.
    this.#raised.end({ ...raised, text: event === 'withdrawn' ? eventText(event, text) : text }, stamp.at)
    this.#destinations.tell({ ...raised, text }, event, stamp)
  }

  #asNow(alert: Alert): WordedAlert {
    return worded({ ...alert, text: this.#wording.now(alert) })
  }

  #now(): number {
    return Math.round(this.#options.timeline.steady())
  }

  #tick(): void {
    this.#options.outbox.resume()
    for (const alert of this.#raised.all()) {
      // If the stored timeline was lost to damage, `clearedAt` can lie in the future.
      const calm = alert.clearedAt !== null && Math.abs(this.#now() - alert.clearedAt) >= CALM_MS
      if (calm) this.#end(alert.key, 'resolved')
      // The owner may want no destination, and must be able to put that warning away.
      else if (alert.key === NOWHERE.key && alert.acknowledgedAt !== null) this.withdraw(alert.key)
      else this.#remindIfDue(this.#refresh(alert))
    }
    this.#storms.forgetCalm(this.#raised)
  }

  #refresh(alert: Alert): Alert {
    const text = this.#wording.now(alert)
    const says = (other: Text): boolean => wordAlert(other) === wordAlert(text)
    const refreshed = { ...alert, latest: says(alert.text) ? null : text }
    this.#raised.remember(refreshed)
    if (!says(alert.latest ?? alert.text) || this.#storms.has(alert.key)) this.#raised.saveLater(alert.key)
    return refreshed
  }

  #remindIfDue(alert: Alert): void {
    if (!this.#config || !isReminderDue(alert, this.#config, this.#now(), this.quiet)) return
    this.#raised.save({ ...alert, toldAt: this.#now() })
    this.#destinations.tell(this.#asNow(alert), 'repeated')
  }
}
