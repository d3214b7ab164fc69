import * as v from 'valibot'
import { historySection } from '../../../src/control/history/config.ts'
import { History } from '../../../src/control/history/queries.ts'
import { Recorder } from '../../../src/control/history/recorder.ts'
import { historySchema } from '../../../src/control/history/schema.ts'
import { MINUTE, parseDuration } from '../../../src/base/duration.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { allowancesSchema } from '../../../src/base/store/allowance.ts'
import { openStorage } from '../../support/storage.ts'

export const START = Date.parse('2027-01-04T09:00:00Z')
export const ALWAYS = { from: -8e15, to: 8e15 }

/** The time so many minutes after the start. */
export const minute = n => START + n * MINUTE

export function sensor(id, { every = MINUTE, ...channel } = {}) {
  const usual = { id, names: [], quantity: 'temperature', unit: '°C', binary: false, decimals: 1 }
  return { id, names: [], every, maxAge: 3 * every, channels: [{ ...usual, ...channel }] }
}

export const configOf = settings => v.parse(historySection.schema, settings)

/** A real recorder and store on simulated time. Its parts are replaced by each `start`. */
export async function startLog(t, options = {}) {
  const { clock = new SimulatedClock(START), keep, simulated = false, sync } = options
  const rig = {
    clock,
    folder: options.folder,
    sensors: options.sensors ?? [sensor('fridge', { limits: { min: 2, max: 8 } })],
    warnings: [],

    async start() {
      const storage = await openStorage([historySchema, allowancesSchema], {
        folder: rig.folder,
        clock,
        sync,
      })
      const log = { ...storage.log, warn: (message, fields) => rig.warnings.push({ message, ...fields }) }
      Object.assign(rig, storage, { history: new History(storage.store) })
      rig.recorder = new Recorder({ ...storage, log, simulated })
      rig.recorder.start(rig.sensors, configOf(keep))
      rig.timeline.start()
      await rig.store.flush()
    },

    async stop() {
      rig.recorder.stop()
      rig.timeline.stop()
      await rig.store.close()
    },

    async kill() {
      await rig.store.abandon()
      clock.dropTimers()
    },

    configure(sensors, settings = keep) {
      rig.sensors = sensors
      rig.recorder.configure(sensors, configOf(settings))
    },

    /** One read of a channel; null fails. */
    read(channel, value) {
      const reading =
        value === null
          ? { status: 'failed', reason: 'The probe does not answer.' }
          : { status: 'ok', value, at: clock.now(), monotonic: clock.monotonic() }
      rig.recorder.record({ channel, reading })
    },

    /** Reads every channel once for each value, at the first sensor's interval, and saves. */
    async feed(values) {
      for (const value of values) {
        for (const { id } of rig.sensors) rig.read(id, value)
        await clock.advance(rig.sensors[0].every)
      }
      await rig.store.flush()
    },

    run(duration, value = 5) {
      const length = parseDuration(duration) / rig.sensors[0].every
      return rig.feed(
        Array.from({ length }, (_, index) => (typeof value === 'function' ? value(index) : value)),
      )
    },

    /** Every page of a channel, joined. */
    all({ channel = rig.sensors[0].id, ...request } = {}) {
      const pages = []
      do pages.push(rig.history.page({ channel, ...ALWAYS, ...request, after: pages.at(-1)?.next }))
      while (pages.at(-1).next)
      return { pages, samples: pages.flatMap(page => page.samples), gaps: pages.flatMap(page => page.gaps) }
    },

    /** Gaps as `[cause, from, to]`, in minutes after the start. */
    gaps(channel) {
      const minutes = at => (at === null ? null : (at - START) / MINUTE)
      return rig.all({ channel }).gaps.map(gap => [gap.cause, minutes(gap.from), minutes(gap.to)])
    },
  }
  await rig.start()
  t?.teardown(() => rig.store.abandon())
  return rig
}

export const countTo = length => Array.from({ length }, (_, index) => index + 1)
