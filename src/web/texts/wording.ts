/** Devices, their values and the guard's codes, in the reader's language. */
import type { ChannelAbout } from '../../modules/dashboard/views.ts'
import type { NamedOutput } from '../api/views.ts'
import { onOrOff } from '../../base/profile/labels.ts'
import { decimalsFor } from '../../base/protocol/excursion.ts'
import { capitalised } from './format.ts'
import { type Texts, wordFor } from './index.ts'
import { ruleIn } from '../../base/protocol/rule-keys.ts'

/** What it takes to show a channel's values. */
export type Measure = Pick<ChannelAbout, 'names' | 'unit' | 'decimals' | 'binary' | 'opens' | 'limits'>

export function nameOf(t: Texts, { names }: Pick<ChannelAbout, 'names'>): string {
  return capitalised(names[t.spoken])
}

/** Once it has left the profile, an output is known only by its id. */
export function outputName(t: Texts, outputs: readonly NamedOutput[], id: string): string {
  const output = outputs.find(it => it.id === id)
  return output ? nameOf(t, output) : capitalised(id)
}

export function stateWord(
  t: Texts,
  { opens, names }: { opens: boolean; names?: Measure['names'] },
  on: boolean,
): string {
  if (opens && names && t.spoken === 'ru') return capitalised(onOrOff({ name: names.ru, opens }, on))
  return opens ? t.states[on ? 'open' : 'closed'] : t.states[on ? 'on' : 'off']
}

export function valueParts(t: Texts, channel: Measure, value: number): [amount: string, unit: string] {
  const decimals = decimalsFor(value, channel.decimals, channel.limits)
  if (!channel.binary) return [t.format.number(value, decimals), wordFor(t.units, channel.unit)]
  return [Number.isInteger(value) ? stateWord(t, channel, value === 1) : t.format.percent(value), '']
}

export function valueText(t: Texts, channel: Measure, value: number): string {
  const [amount, unit] = valueParts(t, channel, value)
  return unit === '%' || unit === '' ? amount + unit : `${amount}\u00a0${unit}`
}

export function refusalText(
  t: Texts,
  outputs: readonly NamedOutput[],
  { code = '', blockedBy }: { code?: string | undefined; blockedBy?: string | undefined },
): string {
  const rule = ruleIn(blockedBy)
  if (rule !== undefined) return t.restraints.byRule(rule)
  return blockedBy ? t.blockedBy(outputName(t, outputs, blockedBy)) : wordFor(t.refusals, code)
}

/** Words a caller: `owner`, `guard`, or a kind and a name such as `rule:frost`. */
export function callerText(t: Texts, caller: string): string {
  const [kind = '', ...name] = caller.split(':')
  if (kind === 'peer' || kind === 'hub') return name.join(':')
  return `${wordFor(t.callers, kind)} ${name.join(':')}`.trim()
}

export function failureText(t: Texts, { code }: { code: string }): string {
  return Object.hasOwn(t.failures, code) ? wordFor(t.failures, code) : t.failed
}
