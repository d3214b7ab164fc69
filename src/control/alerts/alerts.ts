import { randomBytes } from 'node:crypto'
import type { Courier, Outbox } from '../../base/outbox/outbox.ts'
import { type Cancel, type Clock, every } from '../../base/clock.ts'
import { MINUTE } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import type { Notice, Notices, Severity, Wording } from '../../base/notices.ts'
import type { Positioned, Slice } from '../../base/slice.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import type { Store } from '../../base/store/store.ts'
import type { Stamp, Timeline } from '../../base/store/timeline.ts'
import { type Alert, AlertTable } from './alert-table.ts'
import { type AlertsConfig, NOWHERE } from './config.ts'
import { type AlertMessage, type Ending, isEnding, PREFIXES, type Sender } from './couriers.ts'
import { Destinations } from './destinations.ts'
import { CALM_MS, Storms } from './storms.ts'
import { inEnglish, type Text } from '../../base/messages.ts'

const MAX_MESSAGE_LENGTH = 1000
const RANK: Record<Severity, number> = { info: 0, warning: 1, critical: 2 }

export interface AlertsOptions {
  readonly store: Store
  readonly timeline: Timeline
  readonly outbox: Outbox
  readonly clock: Clock
  readonly log: Log
}

/** Trouble that the owner should hear of: raised once, repeated until acknowledged, and resolved. */
export class Alerts implements Notices {
  readonly #options: AlertsOptions
  readonly #table: AlertTable
  readonly #events: Topic<AlertMessage>
  readonly #acknowledgements: Topic<string>
  readonly #onsets: Topic<string>
  /** By key. Memory is the truth, so alerts work with no disk. */
  readonly #active: Map<string, Alert>
  /** The latest notice of this run under each raised key. */
  readonly #notices = new Map<string, Notice>()
  readonly #destinations: Destinations
  readonly #storms: Storms
  readonly #stopTicking: Cancel
  #config: AlertsConfig | undefined

  constructor(options: AlertsOptions) {
    const { store, timeline, clock, log } = options
    this.#options = options
    this.#table = new AlertTable(store)
    this.#events = new Topic(log)
    this.#acknowledgements = new Topic(log)
    this.#onsets = new Topic(log)
    // If damage took the timeline, a time in the future would put off every reminder.
    const now = this.#now()
    this.#active = new Map(
      this.#table.unresolved().map(it => [it.key, { ...it, toldAt: Math.min(it.toldAt, now) }]),
    )
    this.#destinations = new Destinations(options, this.#table)
    this.#storms = new Storms(clock)
    for (const { key, returnedAt } of this.#active.values())
      if (returnedAt !== null) this.#retellIfLasting(key)
    store.afterReopening(() => this.#active.forEach(alert => this.#table.write(alert)))
    this.#stopTicking = every(clock, MINUTE, () => this.#tick())
    timeline.corrections.subscribe(({ era, offsetMs }) => {
      this.#table.correct(era, offsetMs)
      for (const [key, alert] of this.#active) {
        if (alert.era === era) this.#active.set(key, corrected(alert, offsetMs))
      }
    })
  }

  get events(): Subscribable<AlertMessage> {
    return this.#events
  }

  /** The key of a trouble each time that it begins, though a storm of them is one alert. */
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

  /** Whether an alert would reach anyone who is not looking. */
  get hasDestination(): boolean {
    return this.#destinations.names.length > 0
  }

  configure(config: AlertsConfig, sender: Sender): void {
    this.#config = config
    this.#changeDestinations(() => this.#destinations.configure(config, sender))
  }

  /** Replaces the destinations that the profile does not list, such as chats. What waits for one that is gone is dropped. */
  deliverTo(couriers: ReadonlyMap<string, Courier['send']>): void {
    this.#changeDestinations(() => this.#destinations.replaceRecipients(couriers))
  }

  stop(): void {
    this.#stopTicking()
    this.#storms.stop()
    this.#destinations.stop()
    for (const alert of this.#active.values()) this.#refresh(alert)
  }

  /** A graver notice under a raised key escalates the alert, and it needs acknowledging again. */
  raise(notice: Notice): void {
    const { key } = notice
    const raised = this.#find(key)
    const begins = !raised || raised.clearedAt !== null
    if (begins) {
      this.#storms.countOnset(key)
      this.#onsets.publish(key)
    }
    // The first notice speaks for the alert, unless a later one is a new onset, is graver or knows the present values.
    const graver = !raised || RANK[notice.severity] > RANK[raised.severity]
    if (begins || graver || notice.current || !this.#notices.has(key)) this.#notices.set(key, notice)
    if (!graver) {
      if (begins) this.#resume(raised)
      return
    }
    const alert = {
      ...this.#create({ ...notice, ...this.#storms.describe(key, notice) }),
      ...(raised && { id: raised.id, at: raised.at, era: raised.era }),
    }
    this.#update(alert)
    this.#tell(alert, 'raised', alert)
  }

  /** Keeps the text of a trouble that is present up to date, and tells nobody. */
  reword(notice: Notice): void {
    const alert = this.#find(notice.key)
    if (!alert) return
    this.#notices.set(notice.key, notice)
    this.#update({
      ...alert,
      message: cut(notice.message),
      messageRussian: notice.russian ?? null,
      latest: null,
    })
    if (alert.clearedAt !== null) this.raise(notice)
  }

  announce(notice: Notice): void {
    const alert = this.#create(notice)
    this.#table.save({ ...alert, resolvedAt: alert.at })
    this.#tell(alert, 'raised', alert)
  }

  /** An alert that keeps coming and going ends only once its cause has stayed away. */
  resolve(key: string): void {
    const alert = this.#active.get(key)
    if (!alert || alert.clearedAt !== null) return
    if (this.#storms.has(key)) this.#active.set(key, { ...alert, clearedAt: this.#now(), returnedAt: null })
    else this.#end(key, 'resolved')
  }

  /** `why` is a sentence to end its last message with. */
  withdraw(key: string, why?: string): void {
    this.#end(key, 'withdrawn', why)
  }

  /** Stops the repeats. The alert stays until its cause is gone. */
  async acknowledge(id: string): Promise<Alert> {
    const alert = this.#raised().find(candidate => candidate.id === id)
    if (!alert)
      throw new HerculesError('NOT_FOUND', 'No raised alert has this id. It may have been resolved.')
    const acknowledged = {
      ...alert,
      acknowledgedAt: alert.acknowledgedAt ?? this.#options.timeline.stamp().at,
    }
    this.#update(acknowledged)
    this.#acknowledgements.publish(alert.key)
    await this.#options.store.flush()
    return this.#asNow(acknowledged)
  }

  isRaised(key: string): boolean {
    return this.#active.has(key)
  }

  /** Oldest first, each with the present values in its text. */
  active(): Alert[] {
    return this.#raised().map(alert => this.#asNow(alert))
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

  /** The cause of an alert that comes and goes is back. */
  #resume(cleared: Alert): void {
    const { key, acknowledgedAt } = cleared
    const returnedAt = acknowledgedAt === null ? null : this.#now()
    const alert = { ...cleared, latest: null, clearedAt: null, clearedRussian: null, returnedAt }
    // During a storm, the next tick saves it.
    if (this.#storms.has(key)) this.#active.set(key, alert)
    else this.#update(alert)
    if (returnedAt !== null) this.#retellIfLasting(key)
  }

  /** An acknowledgement answers for the chatter, and not for a trouble that comes back to stay. */
  #retellIfLasting(key: string): void {
    this.#storms.afterLasting(key, () => {
      const alert = this.#find(key)
      if (!alert || alert.returnedAt === null) return
      const unheard = { ...alert, toldAt: this.#now(), acknowledgedAt: null, returnedAt: null }
      this.#update(unheard)
      this.#tell(this.#asNow(unheard), 'raised', this.#options.timeline.stamp())
    })
  }

  #end(key: string, event: Ending, why?: string): void {
    const raised = this.#find(key)
    if (!raised) return
    const stamp = this.#options.timeline.stamp()
    // The record says what raised the alert: by now, its value is a good one again.
    const stormy = raised.clearedAt !== null && this.#notices.get(key)
    const cause = stormy ? this.#storms.describe(key, stormy).message : raised.message
    const russian = stormy ? this.#storms.describe(key, stormy).russian : raised.messageRussian
    const alert = { ...raised, message: cut(why ? `${inEnglish(cause)} ${why}` : cause) }
    this.#active.delete(key)
    this.#notices.delete(key)
    // Whoever lists past alerts, here or on a hub, must not take a withdrawn one for mended.
    const message = event === 'withdrawn' ? cut(PREFIXES[event] + alert.message) : alert.message
    const messageRussian = event === 'withdrawn' ? null : (russian ?? null)
    this.#table.save({ ...alert, message, messageRussian, latest: null, resolvedAt: stamp.at })
    this.#tell(alert, event, stamp)
  }

  #raised(): Alert[] {
    return [...this.#active.keys()].flatMap(key => this.#find(key) ?? [])
  }

  #asNow(alert: Alert): Alert {
    const wording = this.#wordingOf(alert)
    return { ...alert, ...wording, message: cut(wording.message) }
  }

  #wordingOf({ key, message, latest, clearedAt, clearedRussian }: Alert): Wording {
    const notice = this.#notices.get(key)
    // The present values are good ones, so those that raised it are quoted.
    if (notice && clearedAt !== null) return this.#storms.describeCleared(key, notice)
    const present = notice?.current ? notice.current() : notice
    if (present) return this.#storms.describe(key, present)
    return { message: latest ?? message, ...(clearedRussian !== null && { russian: clearedRussian }) }
  }

  #find(key: string): Alert | undefined {
    const alert = this.#active.get(key)
    const offsetMs = alert && this.#options.timeline.offsetOf(alert.era)
    return alert && offsetMs !== undefined ? corrected(alert, offsetMs) : alert
  }

  #create({ key, severity, message, russian }: Notice): Alert {
    const { timeline } = this.#options
    return {
      id: randomBytes(5).toString('hex'),
      key,
      severity,
      message: cut(message),
      messageRussian: russian ?? null,
      ...timeline.stamp(),
      toldAt: this.#now(),
      acknowledgedAt: null,
      resolvedAt: null,
      latest: null,
      clearedAt: null,
      clearedRussian: null,
      returnedAt: null,
    }
  }

  #update(alert: Alert): void {
    this.#active.set(alert.key, alert)
    this.#table.save(alert)
  }

  #now(): number {
    return Math.round(this.#options.timeline.steady())
  }

  #tick(): void {
    this.#options.outbox.resume()
    for (const alert of this.#active.values()) {
      // If damage took the timeline, `clearedAt` can lie in the future.
      const calm = alert.clearedAt !== null && Math.abs(this.#now() - alert.clearedAt) >= CALM_MS
      if (calm) this.#end(alert.key, 'resolved')
      // The owner may want no destination, and must be able to put that warning away.
      else if (alert.key === NOWHERE.key && alert.acknowledgedAt !== null) this.withdraw(alert.key)
      else this.#remindIfDue(this.#refresh(alert))
    }
    this.#storms.forgetCalm(this.#active)
  }

  #refresh(alert: Alert): Alert {
    const { message, russian = null } = this.#asNow(alert)
    const refreshed = {
      ...alert,
      latest: message === alert.message ? null : message,
      clearedRussian: alert.clearedAt === null ? null : russian,
    }
    this.#active.set(alert.key, refreshed)
    if (refreshed.latest !== alert.latest || this.#storms.has(alert.key))
      this.#table.refresh(() => this.#active.get(alert.key))
    return refreshed
  }

  #remindIfDue(alert: Alert): void {
    if (!this.#config) return
    const { repeat, repeatCritical = repeat } = this.#config
    const critical = alert.severity === 'critical'
    if (alert.acknowledgedAt !== null || alert.severity === 'info' || (!critical && this.quiet)) return
    if (this.#now() - alert.toldAt < (critical ? repeatCritical : repeat)) return
    this.#update({ ...alert, toldAt: this.#now() })
    this.#tell(this.#asNow(alert), 'repeated', alert)
  }

  #tell({ id, key, severity, message }: Alert, event: AlertMessage['event'], stamp: Stamp): void {
    const { log } = this.#options
    const told: AlertMessage = { alertId: id, event, key, severity, message }
    if (isEnding(event)) log.info(PREFIXES[event] + message, { alert: key })
    else if (event === 'raised') log[severity === 'info' ? 'info' : 'warn'](message, { alert: key, severity })
    this.#destinations.send(told, stamp)
    this.#events.publish(told)
  }
}

function cut(message: Text): string {
  return inEnglish(message).slice(0, MAX_MESSAGE_LENGTH)
}

function corrected(alert: Alert, offsetMs: number): Alert {
  const { at, acknowledgedAt } = alert
  return {
    ...alert,
    at: at + offsetMs,
    era: null,
    acknowledgedAt: acknowledgedAt === null ? null : acknowledgedAt + offsetMs,
  }
}
