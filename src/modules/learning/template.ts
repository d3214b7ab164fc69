/** What examples of one wording have in common: the steps, the devices, and how far each amount may range. */
import type { BaseProfile } from '../../base/profile/profile.ts'
import { SECOND } from '../../base/duration.ts'
import { channelOf, outputOf } from '../../assistant/tools/choices.ts'
import type { Examples } from './evidence.ts'
import { type Call, type Filler, isSwitch } from './example.ts'
import type { Binding, Need } from '../skill-packages/api.ts'

/** An amount may go this far beyond the examples. Too little does less harm, so that side is wider. */
const TIMES_LESS = 5
const TIMES_MORE = 2

export interface Range {
  readonly type: 'duration' | 'number'
  readonly min: number
  readonly max: number
}

export interface Template {
  readonly steps: readonly Call[]
  readonly ranges: Readonly<Record<string, Range>>
  /** The devices that the sentence names, which can differ from one request to the next. */
  readonly choices: Readonly<Record<string, Need>>
  /** The devices that are the same in every example. `binding` gives their ids on this agent. */
  readonly needs: Readonly<Record<string, Need>>
  readonly binding: Binding
}

export function templateOf(examples: Examples, profile: BaseProfile): Template {
  const [{ steps, fillers }] = examples
  const ranges: Record<string, Range> = {}
  const choices: Record<string, Need> = {}
  const needs: Record<string, Need> = {}
  const binding: Record<string, string> = {}
  for (const { name, type, span, value } of fillers) {
    const seen = examples.flatMap(it => it.fillers.filter(filler => filler.name === name))
    if (type === 'duration' || type === 'number') {
      ranges[name] = rangeAround(type, seen)
      continue
    }
    const varies = seen.some(filler => filler.value !== value)
    // Reading any sensor is harmless, but "water the soil" must not teach "water the door".
    if (type === 'channel' && (varies || (span && !steps.some(isSwitch)))) choices[name] = { type }
    else if (varies) choices[name] = outputLike(name, seen, steps, profile)
    else {
      binding[name] = String(value)
      needs[name] =
        type === 'channel'
          ? { type, kind: [channelOf(profile, String(value)).quantity] }
          : outputLike(name, seen, steps, profile)
    }
  }
  return { steps, ranges, choices, needs, binding }
}

function rangeAround(type: Range['type'], seen: readonly Filler[]): Range {
  const values = seen.map(({ value }) => Number(value))
  const [least, most] = [Math.min(...values), Math.max(...values)]
  const unit = type === 'duration' ? SECOND : 1
  const min = Math.min(least, Math.ceil(least / TIMES_LESS / unit) * unit)
  return { type, min, max: Math.min(most * TIMES_MORE, type === 'number' ? 100 : Infinity) }
}

function outputLike(
  name: string,
  seen: readonly Filler[],
  steps: readonly Call[],
  profile: BaseProfile,
): Need {
  const kind = [...new Set(seen.map(({ value }) => outputOf(profile, String(value)).kind))].sort()
  const dims = steps.some(step => isSwitch(step) && step.output === `{${name}}` && step.level !== undefined)
  return { type: 'output', kind, ...(dims && { dimmable: true }) }
}
