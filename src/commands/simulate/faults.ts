/** What `--fault` and `--set` can do to a simulation. */
import type { ChannelConfig, OutputConfig } from '../../base/profile/profile.ts'
import { readNumber } from '../../base/profile/fields.ts'
import { formatDuration, parseDuration } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { fold } from '../../base/language.ts'
import { nearest } from '../../base/nearest.ts'
import { readSwitch } from './csv/numbers.ts'

/** `atMs` counts from the start. With no end, `forMs` is infinite. */
export type Fault = { readonly atMs: number; readonly forMs: number } & (
  | { readonly kind: 'unplug' | 'stuck'; readonly channel: string }
  | { readonly kind: 'dead' | 'dry'; readonly output: string }
  | { readonly kind: 'hold'; readonly channel: string; readonly value: number }
  | { readonly kind: 'power-cut' }
  | { readonly kind: 'clock-jump'; readonly byMs: number }
)

export interface FaultContext {
  readonly channels: readonly ChannelConfig[]
  readonly outputs: readonly OutputConfig[]
  /** Reads what follows `at`, as time since the start. */
  readonly readAt: (text: string) => number
}

const FORMS =
  '"unplug CHANNEL at 2h for 30m", "stuck CHANNEL", "dead OUTPUT", "dry OUTPUT", "power-cut at 1d for 2h" or "clock-jump -1h at 12h"'

export function readFault(text: string, context: FaultContext): Fault {
  const { what, ...timing } = splitTiming(text, context)
  const [, word = '', name = ''] = /^(\S+) (.+)$/.exec(what) ?? []
  const kind = word.toLowerCase()
  if (kind === 'unplug' || kind === 'stuck')
    return { kind, channel: findChannel(name, context.channels).id, ...timing }
  if (kind === 'dead' || kind === 'dry')
    return { kind, output: find('output', name, context.outputs).id, ...timing }
  if (/^power[- ]?cut$/i.test(what)) {
    if (timing.forMs === Infinity) throw badFault('Say how long it lasts, as in "power-cut at 1d for 2h".')
    return { kind: 'power-cut', ...timing }
  }
  const [, sign, size] = /^clock[- ]?jump (?:by )?([-+]?)(.+)$/i.exec(what) ?? []
  if (size === undefined) throw badFault(`There is no such fault. Write ${FORMS}.`)
  if (timing.forMs < Infinity)
    throw badFault('A jump has no length. To put the clock right, add a second jump.')
  return { kind: 'clock-jump', byMs: parseDuration(size) * (sign === '-' ? -1 : 1), ...timing }
}

/** Reads a `--set` such as `soil=12 at 2h for 30m`. */
export function readHold(text: string, context: FaultContext): Fault {
  const { what, ...timing } = splitTiming(text, context)
  const [, name, written = ''] = /^([^=]+?) ?= ?(.+)$/.exec(what) ?? []
  if (name === undefined) throw badFault('Write CHANNEL=VALUE, as in "soil=12" or "door=on at 2h for 5m".')
  const { id, binary, unit } = findChannel(name, context.channels)
  const value = (binary ? readSwitch(written) : undefined) ?? readNumber(written)
  if (binary ? value !== 0 && value !== 1 : !Number.isFinite(value)) {
    throw badFault(`${id} takes ${binary ? 'on or off' : `a bare number${unit && `, in ${unit}`}`}.`)
  }
  return { kind: 'hold', channel: id, value, ...timing }
}

export function findChannel(name: string, channels: readonly ChannelConfig[]): ChannelConfig {
  return find('channel', name, channels)
}

function find<Named extends ChannelConfig | OutputConfig>(
  what: 'channel' | 'output',
  name: string,
  all: readonly Named[],
): Named {
  const found = all.find(({ id, names }) => [id, ...names].some(it => fold(it) === fold(name)))
  if (found) return found
  const ids = all.map(({ id }) => id)
  const near = nearest(name, ids)
  const advice = near ? `Did you mean ${near}?` : `The profile has: ${ids.join(', ') || 'none'}.`
  throw new HerculesError(`UNKNOWN_${what.toUpperCase()}`, `There is no ${what} "${name}". ${advice}`)
}

export function describeFault(fault: Fault, moment: 'begins' | 'ends'): string {
  const begins = moment === 'begins'
  switch (fault.kind) {
    case 'unplug':
      return `${fault.channel} is ${begins ? 'unplugged' : 'plugged in again'}`
    case 'stuck':
      return `${fault.channel} ${begins ? 'is stuck at its present reading' : 'measures again'}`
    case 'dead':
    case 'dry':
      return `${fault.output} ${begins ? `is ${fault.kind}: it switches, and has no effect` : 'works again'}`
    case 'hold':
      return `${fault.channel} is ${begins ? 'held' : 'no longer held'} at ${fault.value}`
    case 'power-cut':
      return begins ? 'the power is cut' : 'the power is back'
    case 'clock-jump':
      return `the clock jumps ${fault.byMs < 0 ? 'back' : 'forward'} ${formatDuration(Math.abs(fault.byMs))}`
  }
}

function splitTiming(text: string, { readAt }: FaultContext): { what: string; atMs: number; forMs: number } {
  const [what = '', ...clauses] = text
    .trim()
    .replace(/\s+/g, ' ')
    .split(/ (?=(?:at|for) )/i)
  const clause = (word: string): string | undefined => {
    const [found, twice] = clauses.filter(it => it.toLowerCase().startsWith(word))
    if (twice) throw badFault(`It has "${word}" twice. Give the option again for a second fault.`)
    return found?.slice(word.length + 1)
  }
  const [at, length] = [clause('at'), clause('for')]
  const forMs = length === undefined ? Infinity : parseDuration(length)
  return { what, atMs: at === undefined ? 0 : readAt(at), forMs }
}

function badFault(message: string): HerculesError {
  return new HerculesError('BAD_FAULT', message)
}
