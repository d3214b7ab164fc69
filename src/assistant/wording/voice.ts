import { DAY, durationParts, HOUR, MINUTE, SECOND } from '../../base/duration.ts'
import type { Language } from '../../base/language.ts'
import { type Text, word } from '../../base/messages.ts'
import { channelLabel, movesDoor, opens, outputLabel } from '../../base/profile/labels.ts'
import { ownSensorOf } from '../../base/profile/own-sensor.ts'
import type { BaseProfile, ChannelConfig, OutputConfig } from '../../base/profile/profile.ts'
import type { ChannelView, OutputView } from '../../base/protocol/devices.ts'
import { decimalsFor } from '../../base/protocol/excursion.ts'
import { ruleIn } from '../../base/protocol/rule-keys.ts'
import { amountText } from '../../base/texts.ts'
import type { Action, Refusal, RefusalCode } from '../../control/action.ts'
import type { Intents } from '../grammar/intent.ts'
import { channelOf } from '../tools/choices.ts'
import type { Effects } from '../tools/tool.ts'
import type { Subject } from './english.ts'
import { replies } from './texts.ts'
import type { Reading } from '../../control/reading.ts'

const MENTION_AGE_FROM_MS = MINUTE

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

/** Puts a profile's devices, their values and what the guard did into one language. */
export class Voice {
  readonly language: Language
  readonly #profile: BaseProfile

  constructor(profile: BaseProfile, language: Language) {
    this.#profile = profile
    this.language = language
  }

  say(text: Text): string {
    return word(text, this.language)
  }

  /** Words a duration in its two largest units, which is exact enough for a person. */
  duration(ms: number): string {
    if (ms < SECOND)
      return this.say(amountText(ms / SECOND, this.say(replies.durationUnits({ unit: 's' })), 1))
    const step = ms < HOUR ? SECOND : ms < DAY ? MINUTE : HOUR
    const parts = durationParts(Math.round(ms / step) * step)
    return parts.map(([amount, unit]) => `${amount} ${this.say(replies.durationUnits({ unit }))}`).join(' ')
  }

  channel(id: string): string {
    return channelLabel(this.#profile, id, this.language)
  }

  output(id: string): Subject {
    const output = this.#output(id)
    if (!output) return { name: id, opens: false }
    const name = outputLabel(this.#profile, output, this.language)
    // The answer names the relay, because the relay's state may differ from that of the door or device.
    if (movesDoor(output) || ownSensorOf(this.#profile, output))
      return { name: this.say(replies.relayOf({ name })), opens: false }
    return { name, opens: output.kind === 'valve' || (output.kind === 'switch' && opens([name])) }
  }

  input(id: string): Subject {
    const profile = this.#profile
    const movers = profile.outputs.filter(output => ownSensorOf(profile, output) === id)
    const names = [channelOf(profile, id), ...movers].flatMap(device => [device.id, ...device.names])
    return { name: this.channel(id), opens: opens(names) }
  }

  value(id: string, value: number): string {
    const channel = channelOf(this.#profile, id)
    if (channel.binary && Number.isInteger(value)) return this.#binary(channel, value === 1)
    const decimals = channel.binary ? 2 : decimalsFor(value, channel.decimals, channel.limits)
    return this.say(amountText(value, channel.unit, decimals))
  }

  /** Words a reading. Pass `reading` to translate a failure's cause, which `view` has only in English. */
  reading(id: string, view: ChannelView, reading?: Reading): string {
    const { value, lastValue, ageMs = 0 } = view
    const reason = view.reason && (reading && reading.status !== 'ok' ? reading.reason : view.reason)
    const name = capitalised(this.channel(id))
    const age = this.duration(ageMs)
    const shown = value ?? lastValue
    const beyond = (shown === undefined ? [] : this.breaches(id, shown, shown))
      .map(({ side, limit }) => ` ${this.say(replies.judged({ side, limit }))}`)
      .join('')
    if (value !== null) {
      return `${name}: ${this.value(id, value)}${ageMs < MENTION_AGE_FROM_MS ? '' : `, ${this.say(replies.readAgo({ age }))}`}.${beyond}`
    }
    const state =
      lastValue === undefined
        ? this.say(replies.noReading)
        : this.say(replies.stale({ value: this.value(id, lastValue), age }))
    return `${name}: ${state}.${beyond} ${reason ? this.say(replies.sensorSays({ reason })) : ''}`.trim()
  }

  /** The limits that values in this range go beyond. */
  breaches(id: string, lowest: number, highest: number): { side: 'below' | 'above'; limit: string }[] {
    const { min = -Infinity, max = Infinity } = channelOf(this.#profile, id).limits ?? {}
    return [
      ...(lowest < min ? [{ side: 'below' as const, limit: this.value(id, min) }] : []),
      ...(highest > max ? [{ side: 'above' as const, limit: this.value(id, max) }] : []),
    ]
  }

  state(id: string, view: OutputView): string {
    const { on, level, leftMs } = view
    const left =
      leftMs === undefined ? '' : `, ${this.say(replies.timeLeft({ time: this.duration(leftMs) }))}`
    const state = capitalised(
      `${this.say(replies.is({ subject: this.output(id), on, level: percent(level) }))}${left}.`,
    )
    return [state, ...this.restraints(id, view)].join(' ')
  }

  /** Words everything that keeps the output from running, each with what would clear it. */
  restraints(
    id: string,
    { lock, blocked, pause, rest, silenced, chattering }: Partial<OutputView>,
  ): string[] {
    return [
      lock && this.heldBack(id, { code: 'LOCKED', ...lock }),
      blocked && this.heldBack(id, { code: 'BLOCKED', ...blocked }),
      pause && this.say(replies.paused({ time: this.duration(pause.leftMs), rules: pause.shutsOut })),
      rest && this.say(replies.resting({ rule: rest.rule, time: this.duration(rest.leftMs) })),
      silenced && this.say(replies.silenced({ time: undefined })),
      chattering && this.say(replies.chattering),
    ].filter(line => typeof line === 'string')
  }

  heldBack(id: string, refusal: Refusal): string {
    const { cause, remedy } = this.#obstacle(id, refusal)
    return `${this.say(replies.heldBack({ cause }))} ${this.say(remedy)}`.trim()
  }

  /** Words the question that confirms an order, such as "Turn on the pump for 5 min?" */
  offer({ outputs, on, forMs, level, force }: Intents['switch']): string {
    const moves = outputs.map(id =>
      this.say(replies.toSwitch({ subject: this.output(id), on, level: percent(level) })),
    )
    const time = forMs === undefined ? '' : ` ${this.say(replies.forTime({ time: this.duration(forMs) }))}`
    return capitalised(`${moves.join(', ')}${time}${force ? `, ${this.say(replies.overruling)}` : ''}?`)
  }

  /** What a request did to outputs and what it left for approval, from the guard's log and nothing else. */
  effects({ actions, approvals, manualMs }: Effects): string[] {
    const lines = actions
      .filter(action => action.outcome !== 'pending')
      .map(action =>
        action.outcome === 'done' ? this.#done(action, manualMs.get(action.output)) : this.refused(action),
      )
    return [
      ...new Set(lines),
      ...approvals.map(({ text, id }) => this.say(replies.awaitsApproval({ what: text, id }))),
    ]
  }

  refused(action: Action): string {
    const { cause, remedy } = this.#obstacle(action.output, action)
    return `${capitalised(this.say(replies.notSwitched({ subject: this.output(action.output), on: action.on, why: cause })))} ${this.say(remedy)}`.trim()
  }

  #obstacle(output: string, refusal: Refusal): { cause: Text; remedy: Text } {
    const { blockedBy, retryInMs, condition = '', unknown = false, withinMs = 0 } = refusal
    const [code, rule] = [refusal.code as RefusalCode, ruleIn(blockedBy)]
    if (code === 'LOCKED') {
      const cause = replies.locked({ condition, time: this.duration(withinMs) })
      return { cause, remedy: replies.toUnlock({ name: this.output(output).name }) }
    }
    if (code === 'BLOCKED') {
      return rule
        ? { cause: replies.stopRule({ rule, condition, unknown }), remedy: replies.toOverrule }
        : { cause: replies.requires({ condition, unknown }), remedy: replies.toMeet({ unknown }) }
    }
    const time = retryInMs === undefined ? undefined : this.duration(Math.max(retryInMs, SECOND))
    return {
      cause: replies.refusal({ code, blockedBy: blockedBy ? this.output(blockedBy).name : '' }),
      remedy: time ? replies.tryAgainIn({ time }) : '',
    }
  }

  #done({ output, on, level, changed, grantedMs, limitedBy }: Action, manualMs: number | undefined): string {
    const moved = changed || !!level
    const state = { subject: this.output(output), on, level: percent(level) }
    let text = this.say(moved ? replies.isNow(state) : replies.isAlready(state))
    if (grantedMs !== undefined) {
      const time = this.duration(grantedMs)
      text += moved ? ` ${this.say(replies.forTime({ time }))}` : `, ${this.say(replies.timeLeft({ time }))}`
      if (limitedBy) text += `, ${this.say(replies.atItsLimit)}`
    }
    const { kind, safe } = this.#output(output) ?? {}
    const time = manualMs === undefined ? undefined : this.duration(manualMs)
    if (kind === 'alarm' && on === safe)
      return capitalised(`${text}. ${this.say(time ? replies.silenced({ time }) : replies.stillArmed)}`)
    // The pause of the rules is mentioned only if it does not end together with the run.
    return capitalised(
      `${text}.${time && manualMs !== grantedMs ? ` ${this.say(replies.rulesPaused({ time }))}` : ''}`,
    )
  }

  /** A reload can remove an output between a command and its reply. */
  #output(id: string): OutputConfig | undefined {
    return this.#profile.outputs.find(output => output.id === id)
  }

  #binary({ id, quantity }: ChannelConfig, on: boolean): string {
    if (quantity === 'reachable' || quantity === 'undervoltage')
      return this.say(on ? replies.yes : replies.no)
    return this.say(replies.onOrOff({ subject: this.input(id), on }))
  }
}

function percent(level: number | undefined): string | undefined {
  return level ? `${Math.round(level * 100)}%` : undefined
}
