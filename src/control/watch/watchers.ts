import type { Readings } from '../ports.ts'
import type { BaseProfile, ChannelConfig, SensorConfig } from '../../base/profile/profile.ts'
import { sidePassed } from '../../base/protocol/excursion.ts'
import type { Cancel } from '../../base/clock.ts'
import { DAY } from '../../base/duration.ts'
import { Names } from '../expressions/names.ts'
import type { RuleConfigs } from '../rules/rule-config.ts'
import { SavedValues } from '../rules/saved.ts'
import { shown, type WatchContext, type Watcher } from './context.ts'
import { type AlertingRule, alertingRules } from './coverage.ts'
import { type Excursions, LimitWatcher } from './limit-watcher.ts'
import { OutageWatcher } from './outage-watcher.ts'
import { type Stillness, StuckWatcher } from './stuck-watcher.ts'
import { deviceText, joined } from '../../base/texts.ts'

const CHANNEL_KEYS = /^(limit|excursions|stuck):/

interface WatchOptions extends WatchContext {
  readonly readings: Readings
}

/** The alerts that need no rule: a channel outside its limits, a stuck sensor, and a long outage. */
export class Watchers {
  readonly #options: WatchOptions
  readonly #excursions: SavedValues<Excursions>
  readonly #stillness: SavedValues<Stillness>
  readonly #outages: OutageWatcher
  readonly #subscriptions: readonly Cancel[]
  #byChannel = new Map<string, Watcher[]>()
  /** Channels with limits that have given no value since the start. */
  #unread = new Map<string, ChannelConfig>()

  constructor(options: WatchOptions) {
    this.#options = options
    this.#excursions = new SavedValues(options.store, 'excursions')
    this.#stillness = new SavedValues(options.store, 'stillness')
    this.#outages = new OutageWatcher(options)
    this.#subscriptions = [
      options.readings.events.subscribe(({ channel, reading }) => {
        if (reading.status === 'ok') this.#take(channel, reading.value)
      }),
      options.notices.onsets.subscribe(key => this.#all().forEach(watcher => watcher.noteOnset?.(key))),
    ]
  }

  start(profile: BaseProfile, rules: RuleConfigs): void {
    const { sensors, outputs, agent } = profile
    const limited = sensors.flatMap(sensor => sensor.channels).filter(({ limits }) => limits)
    const protects =
      limited.length > 0 ||
      Object.values(rules).some(({ when }) => when) ||
      outputs.some(({ requires, expect }) => requires.length + expect.length > 0)
    this.#unread = new Map(limited.map(channel => [channel.id, channel]))
    this.configure(profile, rules)
    // The agent leaves a sign of life with each reading that it logs.
    const slackMs = Math.min(DAY, ...sensors.map(({ every }) => every))
    this.#outages.start(agent.timezone, protects ? slackMs : undefined)
  }

  configure(profile: BaseProfile, rules: RuleConfigs): void {
    const { notices } = this.#options
    const alerting = alertingRules(rules, new Names(profile))
    this.#save()
    this.#byChannel = new Map(
      profile.sensors.flatMap(sensor =>
        sensor.channels.map(channel => [channel.id, this.#watchersOf(channel, sensor, alerting)]),
      ),
    )
    const watchers = this.#all()
    const [ids, keys] = [new Set(watchers.map(({ id }) => id)), watchers.flatMap(watcher => watcher.keys)]
    this.#excursions.keepOnly(ids)
    this.#stillness.keepOnly(ids)
    for (const { key } of notices.active())
      if (CHANNEL_KEYS.test(key) && !keys.includes(key)) notices.withdraw(key)
  }

  stop(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe()
    this.#outages.stop()
    this.#save()
  }

  #all(): Watcher[] {
    return [...this.#byChannel.values()].flat()
  }

  #watchersOf(channel: ChannelConfig, { maxAge }: SensorConfig, rules: readonly AlertingRule[]): Watcher[] {
    const { limits, stuckAfter } = channel
    const shared = { ...this.#options, channel, maxAge }
    const ofLimits = (['min', 'max'] as const).flatMap(side => {
      const limit = limits?.[side]
      return limit === undefined
        ? []
        : new LimitWatcher({ ...shared, side, limit, rules, saved: this.#excursions })
    })
    if (stuckAfter === undefined) return ofLimits
    return [...ofLimits, new StuckWatcher({ ...shared, stuckAfter, saved: this.#stillness })]
  }

  #take(id: string, value: number): void {
    const channel = this.#unread.get(id)
    this.#unread.delete(id)
    if (channel && sidePassed(value, channel.limits))
      this.#outages.noteBreach(joined([deviceText(channel), shown(channel, value)]))
    for (const watcher of this.#byChannel.get(id) ?? []) watcher.take(value)
  }

  #save(): void {
    for (const watcher of this.#all()) watcher.save()
  }
}
