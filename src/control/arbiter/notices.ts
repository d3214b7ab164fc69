/** What the arbiter tells the owner. */
import type { Refusal } from '../action.ts'
import { SECOND } from '../../base/duration.ts'
import type { Notice } from '../../base/notices.ts'
import { STEADY_MS } from './chatter.ts'
import type { Rest } from './stops.ts'
import { ruleIn, ruleKey } from '../../base/protocol/rule-keys.ts'
import type { Message } from '../../base/messages.ts'
import { deviceText, durationText, joined } from '../../base/texts.ts'
import { texts } from '../texts.ts'

export const refusalKey = (rule: string, output: string): string => ruleKey(rule, 'refused', output)
export const pauseKey = (output: string): string => `paused:${output}`
export const restKey = (output: string): string => `stopped:${output}`
export const chatterKey = (output: string): string => `chatter:${output}`

export function refusalNotice(rule: string, id: string, refusal: Refusal): Notice {
  const { retryInMs } = refusal
  const wait = retryInMs ? [texts.freeIn({ time: durationText(Math.ceil(retryInMs / SECOND) * SECOND) })] : []
  const refused = texts.cannotSwitch({ rule, output: deviceText({ id }), cause: causeOf(refusal) })
  return warning(refusalKey(rule, id), joined([refused, ...wait]))
}

function causeOf({ code, blockedBy = '', condition = '', unknown = false }: Refusal): Message {
  if (code === 'DAILY_LIMIT') return texts.dailyLimit
  if (code === 'INTERLOCKED') return texts.interlocked({ other: deviceText({ id: blockedBy }) })
  const rule = ruleIn(blockedBy)
  if (code === 'BLOCKED' && rule) return texts.forbidden({ rule, condition })
  if (code === 'BLOCKED') return texts.requires({ condition, unknown })
  if (code === 'STORAGE') return texts.notRecorded
  return code === 'HARDWARE' ? texts.noResponse : texts.refused({ code: code ?? '' })
}

export function pauseNotice(id: string, rules: readonly string[]): Notice {
  return warning(pauseKey(id), texts.paused({ output: deviceText({ id }), rules: rules.join(', ') }))
}

export function restNotice(id: string, { rule, reason }: Rest): Notice {
  return warning(restKey(id), texts.resting({ rule, output: deviceText({ id }), reason }))
}

export function chatterNotice(id: string, rule: string): Notice {
  return warning(
    chatterKey(id),
    texts.chattering({ rule, output: deviceText({ id }), time: durationText(STEADY_MS) }),
  )
}

function warning(key: string, message: Message): Notice {
  return { key, severity: 'warning', message }
}
