/** What the arbiter tells the owner. */
import type { Refusal } from '../action.ts'
import { formatDuration, SECOND } from '../../base/duration.ts'
import type { Notice } from '../../base/notices.ts'
import { STEADY_MS } from './chatter.ts'
import type { Rest } from './stops.ts'
import { ruleKey } from '../../base/protocol/rule-keys.ts'

export const refusalKey = (rule: string, output: string): string => ruleKey(rule, 'refused', output)
export const pauseKey = (output: string): string => `paused:${output}`
export const restKey = (output: string): string => `stopped:${output}`
export const chatterKey = (output: string): string => `chatter:${output}`

const roughly = (ms: number): string => formatDuration(Math.ceil(ms / SECOND) * SECOND)

export function refusalNotice(rule: string, output: string, refusal: Refusal): Notice {
  const wait = refusal.retryInMs ? ` It is free in ${roughly(refusal.retryInMs)}.` : ''
  const message = `Rule ${rule} cannot switch ${output}: ${causeOf(refusal)}.${wait}`
  return { key: refusalKey(rule, output), severity: 'warning', message }
}

function causeOf({ code, blockedBy, condition, unknown }: Refusal): string {
  if (code === 'DAILY_LIMIT') return 'it has used its time for the day (maxOnPerDay)'
  if (code === 'INTERLOCKED') return `it is interlocked with ${blockedBy}, which is on`
  if (code === 'BLOCKED' && blockedBy)
    return `${blockedBy.replace(':', ' ')} has forbidden it for a day or more, ${condition}. Check that its sensor is right`
  if (code === 'BLOCKED')
    return `it requires ${condition}${unknown ? ', which is not known. Check the sensor' : ''}`
  if (code === 'STORAGE') return 'the run could not be recorded. Free some space or replace the card'
  return code === 'HARDWARE' ? 'it does not respond. Check its wiring' : `the guard refused (${code})`
}

export function pauseNotice(output: string, rules: readonly string[]): Notice {
  const named = rules.join(', ')
  return {
    key: pauseKey(output),
    severity: 'warning',
    message: `${output} is needed by rule ${named}, but it was switched off by hand. Say "back to automatic" to hand it back.`,
    russian: `Выход ${output} нужен правилу ${named}, но выключен вручную. Чтобы вернуть его правилам, скажите «верни в автоматический режим».`,
  }
}

export function restNotice(output: string, { rule, reason }: Rest): Notice {
  return {
    key: restKey(output),
    severity: 'warning',
    message: `Rule ${rule} stopped ${output}: ${reason}. Rules try it again after a rest that grows each time. Check it, then say "back to automatic".`,
    russian: `Правило ${rule} остановило выход ${output}: ${reason}. Правила попробуют снова после паузы, и каждый раз она длиннее. Проверьте его и скажите «верни в автоматический режим».`,
  }
}

export function chatterNotice(output: string, rule: string): Notice {
  return {
    key: chatterKey(output),
    severity: 'warning',
    message: `Rule ${rule} keeps switching ${output}, so it now waits until the demand has been steady for ${formatDuration(STEADY_MS)}. Check the input for a loose contact, or give the rule "for" or "until".`,
    russian: `Правило ${rule} слишком часто переключает выход ${output}, поэтому теперь ждёт, пока условие продержится ${STEADY_MS / SECOND} с. Проверьте контакты датчика или добавьте в правило for или until.`,
  }
}
