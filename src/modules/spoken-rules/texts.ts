/** The messages about proposed rules. Durations, names and conditions are passed in already worded. */
import { defineTexts } from '../../base/messages.ts'
import { russianForm } from '../../base/language.ts'
import type { Limit } from './backtest.ts'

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

type Described = { id: string; description: string }

const en = {
  add: (p: Described & { findings: string }) => `Add the rule ${p.id}: ${p.description}. ${p.findings}`,
  remove: (p: Described) => `Remove the rule ${p.id}: ${p.description}`,
  inForce: (p: Described) => `The rule ${p.id} is now in force: ${p.description}.`,
  notAdded: (p: { id: string }) => `The rule ${p.id} was not added.`,
  noLongerFits: (p: { id: string; problem: string }) =>
    `Rule ${p.id} is suspended. ${p.problem} Change the profile back, or run: hercules-edge rules remove ${p.id}`,
  noLongerProposed: 'This rule is no longer proposed. Ask for it again.',
  noRules: 'There are no rules.',
  profile: 'in the profile',
  waiting: 'waits for approval',
  approved: 'approved',
  suspended: 'suspended',

  noHistory: 'There are no recorded readings to backtest it on yet.',
  inTheLast: (p: { time: string }) => `In the last ${p.time}`,
  inTheFirst: (p: { time: string; from: string }) =>
    `The backtest was too much work to finish. In the ${p.time} from ${p.from}`,
  wouldHave: (p: { period: string; deeds: string[]; limits: string[] }) =>
    `${p.period} this would have ${[p.deeds.join(', and '), ...p.limits].join('; ')}.`,
  ran: (p: { n: number; total: string }) =>
    p.n === 0 ? 'started no run' : `run ${times(p.n)}, ${p.total} in all`,
  stopped: (p: { n: number }) => (p.n === 0 ? 'ended no run' : `ended a run ${times(p.n)}`),
  alerted: (p: { n: number }) => (p.n === 0 ? 'sent no alert' : `alerted ${times(p.n)}`),
  limited: (p: { limit: Limit; n: number }) => `${LIMITS_EN[p.limit]} ${times(p.n)}`,
  usage: (p: { output: string; on: boolean; withRule: string; without: string }) =>
    `With the other rules, the ${p.output} would have been ${p.on ? 'on' : 'off'} for ${p.withRule}, against ${p.without} without this one.`,
  coverage: (p: { percent: number }) => `Readings cover ${p.percent}% of that time.`,
  warmUp: (p: { time: string }) =>
    `Its condition is unknown for the first ${p.time}, while it gathers readings.`,
  caveat: 'A backtest cannot show how the action would have changed the readings.',

  nameInProfile: (p: { id: string }) =>
    `The profile has a rule called ${p.id}, which only the profile can change. Choose another name.`,
  denied: (p: { id: string }) => `${p.id} has byModel: deny, so only a rule in the profile may switch it.`,
  meaningChanged: (p: { name: string; was: string }) =>
    `It was made for ${p.name} with ${p.was}, and that has changed.`,
  inProfile: (p: { id: string }) => `The rule ${p.id} is part of the profile. Change it there.`,
  noRule: (p: { name: string }) =>
    `There is no proposed rule "${p.name}". List the rules to see their names.`,
  notSaved:
    'This is done, but could not be saved, so a restart may undo it. Free some space or replace the card.',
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

const timesRu = (n: number): string => `${n} ${russianForm(n, ['раз', 'раза', 'раз'])}`

const ru: typeof en = {
  add: p => `Добавить правило ${p.id}: ${p.description}. ${p.findings}`,
  remove: p => `Удалить правило ${p.id}: ${p.description}`,
  inForce: p => `Правило ${p.id} вступило в силу: ${p.description}.`,
  notAdded: p => `Правило ${p.id} не добавлено.`,
  noLongerFits: p =>
    `Правило ${p.id} приостановлено: изменился профиль. ${p.problem} Верните прежний профиль или выполните: hercules-edge rules remove ${p.id}`,
  noLongerProposed: 'Это предложение уже снято. Попросите о правиле ещё раз.',
  noRules: 'Правил нет.',
  profile: 'из профиля',
  waiting: 'ждёт подтверждения',
  approved: 'подтверждено',
  suspended: 'приостановлено',

  noHistory: 'Записанных показаний пока нет, поэтому проверить его не на чем.',
  inTheLast: p => `За последние ${p.time}`,
  inTheFirst: p => `Проверка оказалась слишком долгой и не закончена. За ${p.time} с ${p.from}`,
  wouldHave: p => `${p.period} оно ${[p.deeds.join(', и '), ...p.limits].join('; ')}.`,
  ran: p => (p.n === 0 ? 'не сработало бы ни разу' : `сработало бы ${timesRu(p.n)}, всего на ${p.total}`),
  stopped: p => (p.n === 0 ? 'ни разу не прервало бы работу' : `прервало бы работу ${timesRu(p.n)}`),
  alerted: p => (p.n === 0 ? 'не отправило бы оповещений' : `отправило бы оповещение ${timesRu(p.n)}`),
  limited: p => `${LIMITS_RU[p.limit]} ${timesRu(p.n)}`,
  usage: p =>
    `Вместе с другими правилами время ${p.on ? 'работы' : 'простоя'} (${p.output}) составило бы ${p.withRule}, а без него — ${p.without}.`,
  coverage: p => `Показания есть за ${p.percent}% этого времени.`,
  warmUp: p => `Первые ${p.time} условие неизвестно: оно накапливает показания.`,
  caveat: 'Проверка на истории не показывает, как само действие изменило бы показания.',

  nameInProfile: p => `Правило ${p.id} есть в профиле, и изменить его можно только там. Выберите другое имя.`,
  denied: p =>
    `У выхода ${p.id} указано byModel: deny, поэтому переключать его может только правило из профиля.`,
  meaningChanged: p => `Оно составлено, когда у ${p.name} было ${p.was}, а теперь это не так.`,
  inProfile: p => `Правило ${p.id} записано в профиле. Измените его там.`,
  noRule: p => `Предложенного правила «${p.name}» нет. Посмотрите имена в списке правил.`,
  notSaved:
    'Сделано, но не сохранено, поэтому перезапуск может это отменить. Освободите место или замените карту памяти.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    spokenRules: typeof en
  }
}

export const texts = defineTexts('spokenRules', { en, ru })
