import type { ReadingEvent } from '../reading.ts'
import type { SensorConfig } from '../../base/profile/profile.ts'
import type { Cancel } from '../../base/clock.ts'
import { formatDuration, HOUR } from '../../base/duration.ts'
import { Allowance, type AllowanceParts } from '../../base/store/allowance.ts'
import type { Store } from '../../base/store/store.ts'
import type { Stamp } from '../../base/store/timeline.ts'
import type { Uses } from '../../base/services.ts'
import { type Batch, Batches } from './batches.ts'
import { channelsInUse, describeChannels, markRemoved, saveChannel } from './channel-list.ts'
import type { HistoryConfig } from './config.ts'
import { ChannelWatch } from './channel-watch.ts'
import { auditStep, isReplaced, noteLostBeginnings } from './damage.ts'
import { GapWriter } from './gap-writer.ts'
import { ENDINGS, explainOutage } from './outage.ts'
import type { ChannelInfo } from './records.ts'
import { pruneStep, timeThatFits } from './retention.ts'
import { endingBefore } from './rollups.ts'
import { SampleWriter } from './sample-writer.ts'
import { texts } from './texts.ts'

export interface RecorderOptions extends AllowanceParts, Uses<'clock' | 'log'> {
  /** Labels every sample of this run as simulated. */
  readonly simulated: boolean
}

/** Writes every reading to the log, and a gap for all the time that has none. */
export class Recorder {
  readonly #options: RecorderOptions
  readonly #store: Store
  readonly #gaps: GapWriter
  readonly #samples: SampleWriter
  readonly #batches: Batches
  /** Channels known to have no open gap in the database, so that a good sample need not look for one. */
  readonly #unbroken = new Set<string>()
  readonly #allowances: Readonly<Record<keyof HistoryConfig, Allowance>>
  #watched = new Map<string, ChannelWatch>()
  #running = false
  #upkeepDue = false
  #unsubscribe: Cancel = () => {}

  constructor(options: RecorderOptions) {
    const { store, timeline, simulated } = options
    this.#options = options
    this.#store = store
    this.#allowances = {
      keep: new Allowance(options, 'history.keep'),
      keepRollups: new Allowance(options, 'history.keepRollups'),
      maxSize: new Allowance(options, 'history.maxSize', bytes => `${bytes / 1e6}MB`),
    }
    this.#gaps = new GapWriter(store)
    this.#batches = new Batches(store, batch => this.#write(batch))
    this.#samples = new SampleWriter({
      store,
      simulated,
      gaps: this.#gaps,
      steady: () => timeline.steady(),
      onNewBlock: () => {
        this.#unbroken.clear()
        this.#upkeepDue = true
      },
    })
  }

  /** Call this before `timeline.start()`, which can correct the times of an earlier run at once. */
  start(sensors: readonly SensorConfig[], config: HistoryConfig): void {
    const { timeline } = this.#options
    const now = timeline.stamp()
    this.#unsubscribe = timeline.corrections.subscribe(correction =>
      this.#keep(() => {
        this.#samples.correct(correction)
        this.#gaps.correct(correction)
      }),
    )
    this.#store.withEveryWrite(() => this.#upkeep())
    this.#keep(() => this.#writeOutage(now))
    this.configure(sensors, config)
  }

  configure(sensors: readonly SensorConfig[], config: HistoryConfig): void {
    const { timeline, clock, log } = this.#options
    const now = timeline.stamp()
    const channels = describeChannels(sensors)
    const watch = (channel: ChannelInfo): ChannelWatch =>
      new ChannelWatch(channel, now, clock.monotonic(), this.#watched.get(channel.id))
    this.#watched = new Map(channels.map(channel => [channel.id, watch(channel)]))
    this.#running = true
    for (const key of ['keep', 'keepRollups', 'maxSize'] as const) this.#allowances[key].set(config[key])
    this.#keep(() => this.#writeChannels(channels, now))

    const fits = timeThatFits(channels, config)
    if (fits >= config.keep) return
    log.warn('Samples will go before history.keep has passed. Raise history.maxSize, or read less often.', {
      keptFor: formatDuration(Math.floor(fits / HOUR) * HOUR),
    })
  }

  record({ channel: id, reading }: ReadingEvent): void {
    const watched = this.#watched.get(id)
    if (!watched) return
    const { timeline, clock } = this.#options
    const now = timeline.stamp()
    const gap = watched.hear(reading, now, clock.monotonic())
    const value = reading.status === 'ok' ? reading.value : reading.status === 'failed' ? null : undefined
    this.#batches.add({ channel: watched.channel, at: now.at, era: now.era, value, gap })
  }

  /** Call this before the store closes. */
  stop(): void {
    if (!this.#running) return
    const { timeline, clock } = this.#options
    const from = timeline.stamp()
    const jumps = new Map([...this.#watched].map(([id, watch]) => [id, watch.jump(from, clock.monotonic())]))
    this.#unsubscribe()
    this.#running = false
    this.#watched = new Map()
    this.#keep(() => {
      for (const [id, jump] of jumps) if (jump) this.#gaps.open(id, jump)
      for (const id of channelsInUse(this.#store)) this.#gaps.open(id, { from, ...ENDINGS.stopped })
    })
  }

  /** Writes a rare change at once, in order with the samples, and ends the present block. */
  #keep(change: () => void): void {
    this.#batches.cut()
    this.#store.keepInOrder(() => {
      this.#samples.endBlock()
      change()
    })
  }

  #write({ entries, losses }: Batch): void {
    this.#samples.resume()
    for (const [id, { from, to, count }] of losses ?? []) {
      const detail = texts.notSaved({ count })
      this.#gaps.add(id, { from, cause: 'storage-failed', detail, lost: count }, to)
    }
    for (const entry of entries) {
      const { channel, at, era, value, gap } = entry
      if (gap) {
        this.#samples.save()
        this.#gaps.open(channel.id, gap)
        this.#unbroken.delete(channel.id)
      }
      if (value === undefined) continue
      this.#samples.append({ channel, at, era, value })
      if (value === null || this.#unbroken.has(channel.id)) continue
      this.#gaps.close(channel.id, entry)
      this.#unbroken.add(channel.id)
    }
    this.#samples.save()
  }

  #writeOutage(now: Stamp): void {
    const store = this.#store
    const { previous } = this.#options.timeline
    const { wholeAtStart: whole, wentBack } = store
    const explanation = explainOutage({ previous, whole, wentBack, replaced: isReplaced(store) })
    for (const id of channelsInUse(store)) {
      const from = previous?.unsavedSince ?? previous ?? endingBefore(store, id, Infinity)
      if (from) this.#gaps.open(id, { from, ...explanation })
      this.#gaps.close(id, now, previous?.provenDowntimeMs)
    }
  }

  #writeChannels(channels: readonly ChannelInfo[], now: Stamp): void {
    const leaving = new Set(channelsInUse(this.#store))
    for (const channel of channels) {
      if (!leaving.delete(channel.id)) this.#gaps.close(channel.id, now)
      saveChannel(this.#store, channel)
    }
    const ids = channels.map(({ id }) => id)
    noteLostBeginnings(this.#store, this.#gaps, ids, now)
    for (const id of leaving) {
      markRemoved(this.#store, id)
      this.#gaps.open(id, { from: now, cause: 'channel-removed', detail: texts.removed })
    }
  }

  /** Audits and prunes one small step per round of writes, from a block's start until the work is done. */
  #upkeep(): void {
    if (!this.#upkeepDue || !this.#running) return
    const { timeline } = this.#options
    const now = { ...timeline.stamp(), steady: timeline.steady() }
    const { keep, keepRollups, maxSize } = this.#allowances
    const inForce = { keep: keep.value, keepRollups: keepRollups.value, maxSize: maxSize.value }
    this.#upkeepDue = false
    noteLostBeginnings(this.#store, this.#gaps, this.#watched.keys(), now)
    this.#upkeepDue = auditStep(this.#store, this.#gaps) || pruneStep(this.#store, inForce, now)
  }
}
