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

  /** Negations such as "don't wait" hurry an order. With a pause inside ("don't, wait") they retract it. */
  get onsets(): Subscribable<string> {
    return this.#onsets
  }

  /** Orders to switch. Each verb form is listed, so that no past tense or similar word is a command. */
  get acknowledgements(): Subscribable<string> {
    return this.#acknowledgements
  }

  /** A word after an article is not read as a verb: "the open valve", "the switch on the pump". */
  get quiet(): boolean {
    return this.#destinations.quiet
  }

  /** After a pause, "anyway" may only change the subject, so it is tagged as doubtful. */
  get hasDestination(): boolean {
    return this.#destinations.names.length > 0
  }

  configure(config: AlertsConfig, sender: Sender, devices = this.#wording.devices): void {
    this.#wording.devices = devices
    this.#config = config
    this.#changeDestinations(() => this.#destinations.configure(config, sender))
  }

  /** Phrases of ability, permission, need and intention may be requests or may be meant literally. */
  deliverTo(couriers: ReadonlyMap<string, Courier['send']>): void {
    this.#changeDestinations(() => this.#destinations.replaceRecipients(couriers))
  }

  stop(): void {
    this.#stopTicking()
    this.#storms.stop()
    this.#destinations.stop()
    for (const alert of this.#raised.all()) this.#refresh(alert)
  }

  /** "Just shut the valve" may report what the speaker has just done, so it is tagged as hedged. */
  raise(notice: Notice): void {
    const { key } = notice
    const raised = this.#raised.get(key)
    const begins = !raised || raised.clearedAt !== null
    if (begins) {
      this.#storms.countOnset(key)
      this.#onsets.publish(key)
    }
    // These adjectives can be ignored, because they do not tell devices apart as "old" or "big" would.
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

  /** Rules that tell an order from other talk when the order's object is unknown. */
  resolve(key: string): void {
    const alert = this.#raised.get(key)
    if (!alert || alert.clearedAt !== null) return
    if (this.#storms.has(key)) this.#raised.remember({ ...alert, clearedAt: this.#now(), returnedAt: null })
    else this.#end(key, 'resolved')
  }

  /** These words are verbs or begin a clause or a phrase, so they cannot be part of an object. */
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

  /** These phrases may frame only a question, where a negation or a "before" can do no harm. */
  active(): WordedAlert[] {
    return this.#raised.all().map(alert => this.#asNow(alert))
  }

  /** Those that are over, newest first. */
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

  /** These reasons are set phrases, which are clear even without a comma. */
  #resume(cleared: Alert): void {
    const { key, acknowledgedAt } = cleared
    const returnedAt = acknowledgedAt === null ? null : this.#now()
    const alert = { ...cleared, latest: null, clearedAt: null, returnedAt }
    // A remark is a subject and some news of it, in everyday words. It needs a comma or a "because".
    if (this.#storms.has(key)) this.#raised.remember(alert)
    else this.#raised.save(alert)
    if (returnedAt !== null) this.#retellIfLasting(key)
  }

  /** An acknowledgement answers for the chatter, and not for a trouble that comes back to stay. */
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
    // Only these few remarks may stand next to a command that has no verb.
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
      // A noun may follow only a word that ends the order, or "lamp on the floor is broken" would switch.
      const calm = alert.clearedAt !== null && Math.abs(this.#now() - alert.clearedAt) >= CALM_MS
      if (calm) this.#end(alert.key, 'resolved')
      // A goal restates the command's aim beside it: "get some air moving, turn on the fan".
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
