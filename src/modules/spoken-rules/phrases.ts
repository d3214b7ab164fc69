/** What is said of proposed rules. Durations, names and conditions come already worded. */
import { accusative } from '../../base/profile/labels.ts'
import { type Language, russianForm } from '../../base/language.ts'
import type { Severity } from '../../base/notices.ts'
import type { Weekday } from '../../control/rules/calendar.ts'
import type { Limit } from './backtest.ts'

export interface RulePhrases {
  add(id: string, description: string, findings: string): string
  remove(id: string, description: string): string
  inForce(id: string, description: string): string
  notAdded(id: string): string
  readonly noRules: string
  readonly states: Record<'profile' | 'waiting' | 'approved' | 'suspended', string>

  at(times: string): string
  cron(pattern: string): string
  when(condition: string): string
  trueFor(time: string): string
  until(condition: string): string
  during(hours: string): string
  days(days: readonly Weekday[]): string
  turn(name: string, on: boolean): string
  keep(name: string, on: boolean): string
  level(percent: number): string
  runFor(time: string): string
  limitedTo(time: string): string
  readonly endless: string
  blocks(names: readonly string[]): string
  alert(text: string, severity: Severity): string
  repeat(time: string): string
  readonly once: string
  missed(time: string): string
  readonly onFailure: Record<'keep' | 'act', string>
  readonly and: string

  readonly noHistory: string
  inTheLast(time: string): string
  inTheFirst(time: string, from: string): string
  wouldHave(period: string, deeds: string): string
  ran(times: number, total: string): string
  stopped(times: number): string
  alerted(times: number): string
  limited(limit: Limit, times: number): string
  usage(name: string, on: boolean, withRule: string, without: string): string
  coverage(percent: number): string
  warmUp(time: string): string
  readonly caveat: string
}

const LIMITS_EN: Record<Limit, string> = {
  DAILY_LIMIT: 'the daily limit would have stopped it',
  MAX_ON: 'the limit on one run would have cut it short',
  MAX_OFF: 'the limit on time off would have cut it short',
  MIN_OFF: 'the rest between runs would have held it back',
  MIN_ON: 'the least time on would have held it back',
  INTERLOCKED: 'an interlock would have held it back',
  BLOCKED: 'a stop rule, or what the output requires, would have held it back',
}

const times = (n: number): string => (n === 1 ? 'once' : `${n} times`)
const onOrOff = (on: boolean): string => (on ? 'on' : 'off')

const english: RulePhrases = {
  add: (id, description, findings) => `Add the rule ${id}: ${description}. ${findings}`,
  remove: (id, description) => `Remove the rule ${id}: ${description}`,
  inForce: (id, description) => `The rule ${id} is now in force: ${description}.`,
  notAdded: id => `The rule ${id} was not added.`,
  noRules: 'There are no rules.',
  states: {
    profile: 'in the profile',
    waiting: 'waits for approval',
    approved: 'approved',
    suspended: 'suspended',
  },

  at: when => `at ${when}`,
  cron: pattern => `on the cron schedule ${pattern}`,
  when: condition => `when ${condition}`,
  trueFor: time => `once that has lasted ${time}`,
  until: condition => `until ${condition}`,
  during: hours => `during ${hours}`,
  days: days => `on ${days.map(day => day.charAt(0).toUpperCase() + day.slice(1)).join(', ')}`,
  turn: (name, on) => `turn ${onOrOff(on)} the ${name}`,
  keep: (name, on) => `keep the ${name} ${onOrOff(on)}`,
  level: percent => `at ${percent}%`,
  runFor: time => `for ${time}`,
  limitedTo: time => `(its limit is ${time} at a time)`,
  endless: 'with no time limit',
  blocks: names => `(which keeps the ${names.join(' and the ')} from starting)`,
  alert: (text, severity) =>
    `send the ${{ info: 'notice', warning: 'warning', critical: 'critical alert' }[severity]} ${text}`,
  repeat: time => `again every ${time} while that lasts`,
  once: 'once each time that begins',
  missed: time => `up to ${time} late`,
  onFailure: { keep: 'carrying on if a sensor fails', act: 'and also if a sensor fails' },
  and: 'and',

  noHistory: 'There are no recorded readings to backtest it on yet.',
  inTheLast: time => `In the last ${time}`,
  inTheFirst: (time, from) => `The backtest was too much work to finish. In the ${time} from ${from}`,
  wouldHave: (period, deeds) => `${period} this would have ${deeds}`,
  ran: (n, total) => (n === 0 ? 'started no run' : `run ${times(n)}, ${total} in all`),
  stopped: n => (n === 0 ? 'ended no run' : `ended a run ${times(n)}`),
  alerted: n => (n === 0 ? 'sent no alert' : `alerted ${times(n)}`),
  limited: (limit, n) => `${LIMITS_EN[limit]} ${times(n)}`,
  usage: (name, on, withRule, without) =>
    `With the other rules, the ${name} would have been ${onOrOff(on)} for ${withRule}, against ${without} without this one.`,
  coverage: percent => `Readings cover ${percent}% of that time.`,
  warmUp: time => `Its condition is unknown for the first ${time}, while it gathers readings.`,
  caveat: 'A backtest cannot show how the action would have changed the readings.',
}

const LIMITS_RU: Record<Limit, string> = {
  DAILY_LIMIT: 'суточный лимит остановил бы его',
  MAX_ON: 'предел непрерывной работы прервал бы его',
  MAX_OFF: 'предел простоя прервал бы его',
  MIN_OFF: 'пауза после выключения задержала бы его',
  MIN_ON: 'пауза после включения задержала бы его',
  INTERLOCKED: 'взаимная блокировка задержала бы его',
  BLOCKED: 'его задержало бы запрещающее правило или обязательное условие',
}
const DAYS_RU = { mon: 'пн', tue: 'вт', wed: 'ср', thu: 'чт', fri: 'пт', sat: 'сб', sun: 'вс' }

const timesRu = (n: number): string => `${n} ${russianForm(n, ['раз', 'раза', 'раз'])}`

const russian: RulePhrases = {
  add: (id, description, findings) => `Добавить правило ${id}: ${description}. ${findings}`,
  remove: (id, description) => `Удалить правило ${id}: ${description}`,
  inForce: (id, description) => `Правило ${id} вступило в силу: ${description}.`,
  notAdded: id => `Правило ${id} не добавлено.`,
  noRules: 'Правил нет.',
  states: {
    profile: 'из профиля',
    waiting: 'ждёт подтверждения',
    approved: 'подтверждено',
    suspended: 'приостановлено',
  },

  at: when => `в ${when}`,
  cron: pattern => `по расписанию cron ${pattern}`,
  when: condition => `когда ${condition}`,
  trueFor: time => `если это длится ${time}`,
  until: condition => `пока не станет ${condition}`,
  during: hours => `в часы ${hours}`,
  days: days => `по ${days.map(day => DAYS_RU[day]).join(', ')}`,
  turn: (name, on) => `${on ? 'включать' : 'выключать'} ${accusative(name)}`,
  keep: (name, on) => `держать ${accusative(name)} ${on ? 'во включённом' : 'в выключенном'} состоянии`,
  level: percent => `(${percent}%)`,
  runFor: time => `на ${time}`,
  limitedTo: time => `(предел — ${time} подряд)`,
  endless: 'без ограничения времени',
  blocks: names => `(в это время нельзя включить ${names.map(accusative).join(' и ')})`,
  alert: (text, severity) =>
    `отправлять ${{ info: 'сообщение', warning: 'предупреждение', critical: 'тревогу' }[severity]} ${text}`,
  repeat: time => `повторяя через ${time}, пока это так`,
  once: 'по одному разу на каждый такой случай',
  missed: time => `с опозданием до ${time}`,
  onFailure: { keep: 'продолжая при отказе датчика', act: 'а также при отказе датчика' },
  and: 'и',

  noHistory: 'Записанных показаний пока нет, поэтому проверить его не на чем.',
  inTheLast: time => `За последние ${time}`,
  inTheFirst: (time, from) => `Проверка оказалась слишком долгой и не закончена. За ${time} с ${from}`,
  wouldHave: (period, deeds) => `${period} оно ${deeds}`,
  ran: (n, total) => (n === 0 ? 'не сработало бы ни разу' : `сработало бы ${timesRu(n)}, всего на ${total}`),
  stopped: n => (n === 0 ? 'ни разу не прервало бы работу' : `прервало бы работу ${timesRu(n)}`),
  alerted: n => (n === 0 ? 'не отправило бы оповещений' : `отправило бы оповещение ${timesRu(n)}`),
  limited: (limit, n) => `${LIMITS_RU[limit]} ${timesRu(n)}`,
  usage: (name, on, withRule, without) =>
    `Вместе с другими правилами время ${on ? 'работы' : 'простоя'} (${name}) составило бы ${withRule}, а без него — ${without}.`,
  coverage: percent => `Показания есть за ${percent}% этого времени.`,
  warmUp: time => `Первые ${time} условие неизвестно: оно накапливает показания.`,
  caveat: 'Проверка на истории не показывает, как само действие изменило бы показания.',
}

export const RULE_PHRASES: Record<Language, RulePhrases> = { en: english, ru: russian }
