import type { Board } from '../../hardware/board/board.ts'
import type { Reading } from '../../control/reading.ts'
import { Sensors } from '../../control/sensors/sensors.ts'
import { History } from '../../control/history/queries.ts'
import type { ChannelConfig, SensorConfig } from '../../base/profile/profile.ts'
import { decimalsFor } from '../../base/protocol/excursion.ts'
import type { Clock } from '../../base/clock.ts'
import { formatDuration, SECOND } from '../../base/duration.ts'
import { silentLog } from '../../base/log.ts'
import { FLUSH_EVERY_MS } from '../../base/store/store.ts'
import { type Hardware, sensorDriverIn, sensorSource } from '../../hardware/hardware.ts'
import { readLastProfile } from '../../base/last-profile.ts'
import type { Loaded } from '../../host/profile.ts'
import { readDatabase, unheardNotices } from '../stored-data.ts'
import { failed, type Finding, ok, skipped, warning } from '../../base/finding.ts'
import { inEnglish } from '../../base/messages.ts'

const NEEDS_OUTPUT =
  'Reading it would change a pin that is an output, which doctor never does. Start the agent, then run doctor again.'

/** One read of every sensor, through its driver and its channels' checks, as the agent makes it. */
export async function readSensors(
  loaded: Loaded,
  { board, world }: Hardware,
  folder: string,
  clock: Clock,
): Promise<Finding[]> {
  const { sensors: configs, outputs } = loaded.profile
  const channels = configs.flatMap(sensor => sensor.channels)
  const source = sensorSource({ board: withoutOutputs(board, folder), world }, clock)
  const sensors = new Sensors({ source, clock, notices: unheardNotices, log: silentLog })
  const first = new Map<string, Reading>()
  const allRead = new Promise<void>(resolve => {
    sensors.events.subscribe(({ channel, reading }) => {
      if (reading.status !== 'stale' && !first.has(channel)) first.set(channel, reading)
      if (first.size === channels.length) resolve()
    })
  })
  try {
    world?.configure(configs, outputs, sensorDriverIn(loaded))
    await Promise.all([sensors.configure(configs, sensorDriverIn(loaded)), allRead])
    return channels.map(channel => {
      const { id } = channel
      const reading = first.get(id) ?? sensors.reading(id)
      if (reading.status === 'ok') return valueFinding(channel, reading.value, world ? ' (simulated)' : '')
      if (inEnglish(reading.reason) === NEEDS_OUTPUT) return skipped(`${id}: ${inEnglish(reading.reason)}`)
      // A sensor that is warming up, or lacks this reading, has counted no failure and gets only a warning.
      return (sensors.failures(id) > 0 ? failed : warning)(`${id}: ${inEnglish(reading.reason)}`)
    })
  } finally {
    await sensors.stop()
  }
}

/** Keeps sensor drivers from driving a pin, or reading one that the last profile left at its safe level. */
function withoutOutputs(board: Board, folder: string): Board {
  const driven = readLastProfile(folder)?.outputs.map(({ options }) => options.gpio) ?? []
  const refuse = (): Promise<never> => Promise.reject(new Error(NEEDS_OUTPUT))
  return {
    simulated: board.simulated,
    files: board.files,
    output: refuse,
    pwm: refuse,
    input: (gpio, options) => (driven.includes(gpio) ? refuse() : board.input(gpio, options)),
    i2c: (bus, address) => board.i2c(bus, address),
    serial: options => board.serial(options),
    close: () => board.close(),
  }
}

/** A running agent holds the pins and ports, so its own latest reads are taken from its log. */
export function recallSensors(
  sensors: readonly SensorConfig[],
  folder: string,
  clock: Clock,
): Promise<Finding[]> {
  return readDatabase(folder, reader => {
    const history = new History(reader)
    return sensors.flatMap(sensor => sensor.channels.map(({ id }) => recall(history, id, clock.now())))
  })
}

function recall(history: History, id: string, now: number): Finding {
  const channel = history.channels().find(logged => logged.id === id && !logged.removed)
  if (!channel)
    return warning(`${id}: the running agent has no such channel. Give doctor the agent's profile.`)
  const since = now - channel.maxAge - FLUSH_EVERY_MS
  const gap = history.gaps(id, since, Infinity).find(({ to }) => to === null)
  if (gap) return failed(`${id}: ${inEnglish(gap.detail ?? gap.cause)}`)
  const samples = [...history.walk(id, { from: since, to: Infinity })].flatMap(({ span, rows = [] }) =>
    rows.map(({ at, value }) => ({ at, value, simulated: span.simulated })),
  )
  const sample = samples.findLast(({ value }) => value !== null)
  if (typeof sample?.value !== 'number') {
    const fix = 'If it has just started, try again in a minute; otherwise look at its alerts and its log.'
    return warning(`${id}: the running agent has saved no fresh value. ${fix}`)
  }
  const age = formatDuration(Math.max(0, Math.round((now - sample.at) / SECOND)) * SECOND)
  const label = sample.simulated ? ' (simulated)' : ''
  return valueFinding(channel, sample.value, `${label}, read by the running agent ${age} ago`)
}

function valueFinding(
  channel: Pick<ChannelConfig, 'id' | 'binary' | 'decimals' | 'unit' | 'limits'>,
  value: number,
  remark: string,
): Finding {
  const { id, binary, decimals, unit, limits } = channel
  if (binary) return ok(`${id}: ${value ? 'on' : 'off'}${remark}`)
  const amount = `${value.toFixed(decimalsFor(value, decimals, limits))} ${unit}`.trim()
  return ok(`${id}: ${amount}${remark}`)
}
