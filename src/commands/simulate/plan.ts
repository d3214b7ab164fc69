/** Turns the command's options into a plan for the simulation. */
import { TextDecoder } from '@exodus/bytes/encoding-lite.js'
import { readTimeOfDay } from '../../base/profile/fields.ts'
import type { BaseProfile, ChannelConfig } from '../../base/profile/profile.ts'
import { DAY, formatDuration, parseDuration } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { formatLocal } from '../../base/local-format.ts'
import { instantOf, localTime } from '../../base/local-time.ts'
import type { ColumnChoice } from './csv/matching.ts'
import { DATE_ORDERS, readMoment, readOffset } from './csv/dates.ts'
import { DECIMAL_MARKS } from './csv/numbers.ts'
import type { CsvOptions, Recording } from './csv/recording.ts'
import { instantsOf } from './csv/times.ts'
import { type Fault, findChannel, readFault, readHold } from './faults.ts'
import { recordedAt, spanOf, widestGap } from './replay.ts'
import { knownZone } from '../../base/time-zone.ts'
import { type Parsed, text } from '../../cli/arguments.ts'
import { usageError } from '../../cli/terminal.ts'

const many = { ...text, multiple: true } as const
const CSV_OPTIONS = {
  encoding: text,
  column: many,
  'made-up': many,
  dates: text,
  decimal: text,
  timezone: text,
  'max-gap': text,
}
export const OPTIONS = {
  days: text,
  for: text,
  start: text,
  fault: many,
  set: many,
  csv: text,
  ...CSV_OPTIONS,
}

/** The command's options, as text. */
type Request = Parsed<typeof OPTIONS>['values']

export interface Plan {
  /** What the agent's clock shows at first. */
  readonly start: number
  /** The same moment in the recording's time. */
  readonly origin: number
  readonly durationMs: number
  readonly faults: readonly Fault[]
  readonly recording: Recording | undefined
}

/** The default start is a fixed Monday, so that a run can be repeated. */
const USUAL_START = '2027-01-04'
const USUAL_LENGTH = 7 * DAY
const LONGEST = 1100 * DAY
const MOST_READS = 20_000_000
const LONGEST_OPTION = 300

export async function planFor(profile: BaseProfile, request: Request): Promise<Plan> {
  const zone = profile.agent.timezone
  const channels = profile.sensors.flatMap(sensor => sensor.channels)
  const asked = { start: option('start', request.start, text => readTime(text, zone)), ms: lengthOf(request) }
  const recording = await recordingOf(profile, channels, request)
  const span = recording && spanOf(recording)
  const start = asked.start ?? span?.from ?? readTime(USUAL_START, zone)
  const place = (time: number): number => (recording ? recordedAt(recording, time) : time)
  const origin = place(start)
  if (span && (origin < span.from - DAY || origin >= span.to)) {
    const [from, to] = [span.from, span.to].map(time => formatLocal(time, zone))
    throw usageError(`--start is outside the recording, which runs from ${from} to ${to}.`)
  }
  const durationMs = span ? Math.min(span.to - origin, asked.ms ?? Infinity) : (asked.ms ?? USUAL_LENGTH)
  checkLength(durationMs, profile, recording)

  const readAt = (text: string): number => {
    const time = namedTime(text, start, zone)
    const atMs = time === undefined ? parseDuration(text) : place(time) - origin
    if (atMs >= 0 && atMs < durationMs) return atMs
    throw usageError(
      `That is outside the run, which lasts ${formatDuration(durationMs)} from ${formatLocal(start, zone)}.`,
    )
  }
  const context = { channels, outputs: profile.outputs, readAt }
  const faults = [
    ...options('set', request.set, text => readHold(text, context)),
    ...options('fault', request.fault, text => readFault(text, context)),
  ]
  return { start, origin, durationMs, faults, recording }
}

function lengthOf(request: Request): number | undefined {
  if (request.days !== undefined && request.for !== undefined)
    throw usageError('Give --days or --for, not both.')
  const days = option('days', request.days, text => {
    if (/^\d+(\.\d+)?$/.test(text)) return positive(`${text}d`)
    throw usageError('Write a number, such as 30. For other units there is --for.')
  })
  return days ?? option('for', request.for, positive)
}

function checkLength(durationMs: number, { sensors }: BaseProfile, recording: Recording | undefined): void {
  const readsPerMs = sensors.reduce((sum, { every, channels }) => sum + channels.length / every, 0)
  const longest = Math.min(LONGEST, MOST_READS / readsPerMs)
  if (durationMs <= longest) return
  const days = (ms: number): number => Math.floor((10 * ms) / DAY) / 10
  const gap = recording && widestGap(recording)
  const hint =
    gap && gap[1].at - gap[0].at > durationMs / 2
      ? ` Check the dates on lines ${gap[0].line} and ${gap[1].line}.`
      : ''
  throw usageError(
    `The run would last ${days(durationMs)} days, and the limit for this profile is ${days(longest)}. Shorten it with --days.${hint}`,
  )
}

async function recordingOf(
  profile: BaseProfile,
  channels: readonly ChannelConfig[],
  request: Request,
): Promise<Recording | undefined> {
  if (request.csv === undefined) {
    const stray = Object.keys(CSV_OPTIONS).find(name => Reflect.get(request, name) !== undefined)
    if (stray) throw usageError(`--${stray} describes a file of readings. Name one with --csv.`)
    return undefined
  }
  const settings: CsvOptions = {
    encoding: option('encoding', request.encoding, readEncoding),
    columns: options('column', request.column, text => readColumn(text, channels)),
    madeUp: options('made-up', request['made-up'], text => findChannel(text, channels)),
    dates: option('dates', request.dates, text => oneOf(DATE_ORDERS, text)),
    decimal: option('decimal', request.decimal, text => oneOf(DECIMAL_MARKS, text)),
    timezone: option('timezone', request.timezone, readZone),
    maxGapMs: option('max-gap', request['max-gap'], positive),
  }
  const chosen = settings.columns?.map(({ channel }) => channel.id) ?? []
  const twice = chosen.find((id, index) => chosen.indexOf(id) < index)
  if (twice) throw usageError(`--column gives ${twice} two columns. Keep one.`)
  const both = settings.madeUp?.find(({ id }) => chosen.includes(id))
  if (both) throw usageError(`--column and --made-up both name ${both.id}. Keep one.`)
  const { readRecording } = await import('./csv/recording.ts')
  return readRecording(request.csv, profile, settings)
}

function readColumn(text: string, channels: readonly ChannelConfig[]): ColumnChoice {
  const [, name, channel, unit] = /^(.+)=([^=:]+)(?::([^=]+))?$/.exec(text.normalize('NFKC')) ?? []
  if (!name || !channel)
    throw usageError('Write NAME=CHANNEL, or NAME=CHANNEL:UNIT, as in "Probe 1=fridge:F".')
  return { name: name.trim(), channel: findChannel(channel.trim(), channels), unit: unit?.trim() }
}

/** A date and time, or the first time from the start that the clock shows a time of day. */
function namedTime(text: string, start: number, zone: string): number | undefined {
  if (/^\d+[-./]\d+[-./]/.test(text)) return readTime(text, zone)
  if (!text.includes(':')) return undefined
  const today = { ...localTime(start, zone), minutes: readTimeOfDay(text) }
  const time = instantOf(today, zone)
  return time >= start ? time : instantOf({ ...today, day: today.day + 1 }, zone)
}

function readTime(text: string, zone: string): number {
  const moment = /^\d{4}-/.test(text) ? readMoment(text, 'ymd') : undefined
  if (!moment) throw usageError('That is not a time. Write 2027-01-31 or 2027-01-31T09:30.')
  const [time] = instantsOf(moment, zone)
  if (time === undefined)
    throw usageError(`The clocks of ${zone} jump over that time. Give one an hour later.`)
  return time
}

function readEncoding(label: string): string {
  try {
    const decoder = new TextDecoder(label)
    // A byte is decoded as a test, since an East Asian encoding is refused only at its first use.
    decoder.decode(Uint8Array.of(0x20))
    return decoder.encoding
  } catch {
    throw usageError(
      'That encoding cannot be read. Name one such as windows-1251, windows-1252, cp866 or utf-16le.',
    )
  }
}

function readZone(text: string): string {
  if (readOffset(text) !== undefined) return text
  const zone = text.includes('/') && knownZone(text)
  if (zone) return zone
  throw usageError('Write a region and a city, such as Europe/Moscow, or an offset such as +03:00.')
}

function oneOf<Choice extends string>(choices: readonly Choice[], text: string): Choice {
  const found = choices.find(choice => choice === text.toLowerCase())
  if (!found) throw usageError(`Write one of: ${choices.join(', ')}.`)
  return found
}

function positive(text: string): number {
  const ms = parseDuration(text)
  if (ms === 0) throw usageError('It must be more than zero.')
  return ms
}

function option<Value>(
  name: string,
  text: string | undefined,
  read: (text: string) => Value,
): Value | undefined {
  return options(name, text === undefined ? [] : [text], read)[0]
}

/** Reads each value of an option, and names the option in any error. */
function options<Value>(name: string, texts: readonly string[] = [], read: (text: string) => Value): Value[] {
  return texts.map(text => {
    if (text.length > LONGEST_OPTION)
      throw usageError(`--${name} is longer than ${LONGEST_OPTION} characters.`)
    try {
      return read(text.trim())
    } catch (error) {
      throw error instanceof HerculesError ? usageError(`--${name} "${text}": ${error.message}`) : error
    }
  })
}
