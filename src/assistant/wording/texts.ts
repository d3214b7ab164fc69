/** What replies of every kind say. The texts of one toolset are in its own folder. */
import { defineTexts } from '../../base/messages.ts'
import { accusative, ending, onOrOff } from '../../base/profile/labels.ts'
import type { RefusalCode } from '../../control/action.ts'
import type { NamedPeriod } from '../tools/periods.ts'
import * as english from './english.ts'
import * as russian from './russian.ts'

const EN_REFUSALS: Record<Exclude<RefusalCode, 'INTERLOCKED' | 'BLOCKED' | 'LOCKED'>, string> = {
  MIN_OFF: 'it has to stay off a while longer',
  MIN_ON: 'it has to stay on a while longer',
  DAILY_LIMIT: 'it has used up its time for these 24 hours',
  CANCELLED: 'a later command cancelled this one',
  HARDWARE: 'the hardware did not respond',
  STORAGE: 'the card is too slow to record it',
  STOPPING: 'the agent is stopping or reloading',
  MODEL_DENIED: 'the profile does not let a model switch it',
  FORBIDDEN: 'you are not allowed to switch it',
}

const EN_MONTHS = 'January February March April May June July August September October November December'

const en = {
  forCaller: (p: { what: string; caller: string }) => `${p.what}, for ${p.caller}`,
  setEntity: (p: { id: string; fields: string }) => `Set ${p.id}: ${p.fields}`,
  durationUnits: ({ unit }: { unit: 'd' | 'h' | 'm' | 's' }) => ({ d: 'd', h: 'h', m: 'min', s: 's' })[unit],
  yes: 'yes',
  no: 'no',
  simulated: '(simulated)',
  onOrOff: ({ subject, on }: { subject: english.Subject; on: boolean }) => english.onOrOff(subject, on),
  is: english.state(''),
  isNow: english.state('now '),
  isAlready: english.state('already '),
  forTime: ({ time }: { time: string }) => `for ${time}`,
  timeLeft: ({ time }: { time: string }) => `${time} left`,
  atItsLimit: 'which is its limit',
  rulesPaused: ({ time }: { time: string }) => `Rules will leave it alone for ${time}.`,
  notSwitched: ({ subject, on, why }: { subject: english.Subject; on: boolean; why: string }) =>
    `I did not ${english.toSwitch(subject, on)}: ${why}.`,
  refusal: ({ code, blockedBy }: { code: Exclude<RefusalCode, 'BLOCKED' | 'LOCKED'>; blockedBy: string }) =>
    code === 'INTERLOCKED' ? `it may not run together with the ${blockedBy}` : EN_REFUSALS[code],
  tryAgainIn: ({ time }: { time: string }) => `Try again in ${time}.`,
  awaitsApproval: ({ what, id }: Record<'what' | 'id', string>) =>
    `Not done yet. The owner has to approve this first: ${what} (approval ${id}).`,
  nothingSwitched: 'Nothing was switched.',
  toSwitch: ({ subject, on, level }: english.State) =>
    english.toSwitch(subject, on) + (level ? ` at ${level}` : ''),
  overruling: 'even against a stop rule',
  sayYes: 'Say yes.',
  declined: 'All right. Nothing was changed.',
  noQuestion:
    'No question of mine is waiting for an answer, so nothing was changed. Say what you want in full.',
  which: ({ names }: { names: string }) => `Which one do you mean: ${names}?`,
  readAgo: ({ age }: { age: string }) => `read ${age} ago`,
  stale: ({ value, age }: Record<'value' | 'age', string>) =>
    `no current reading. The last one is stale: ${value}, ${age} ago`,
  noReading: 'no reading',
  sensorSays: ({ reason }: { reason: string }) => reason,
  periods: ({ name }: { name: NamedPeriod }) =>
    ({
      today: 'today',
      yesterday: 'yesterday',
      'last-night': 'last night',
      'this-morning': 'this morning',
      'this-week': 'this week',
      'last-week': 'last week',
      'this-month': 'this month',
    })[name],
  inTheLast: ({ time }: { time: string }) => `in the last ${time}`,
  at: ({ time, day }: { time: string; day?: string | undefined }) => `at ${time}${day ? ` ${day}` : ''}`,
  date: ({ year, month, day }: { year?: number | undefined; month: number; day: number }) =>
    `on ${day} ${EN_MONTHS.split(' ')[month - 1]}${year ? ` ${year}` : ''}`,
  notUnderstood: 'I did not understand that, and nothing was switched.',
  modelFailed: ({ why }: { why: 'timeout' | 'budget' | 'steps' | 'unavailable' }) =>
    ({
      timeout: 'The model did not answer in time.',
      budget: "The model's budget for the day is spent.",
      steps: 'The model did not reach an answer, so I stopped it.',
      unavailable: 'The model cannot be reached.',
    })[why],
  outcomeUnknown: 'The agent stopped while doing this, so its outcome is unknown. It was not run again.',
  notAllowed: 'That is not allowed.',
  needsGrant: (p: { grant: string; caller: string; agent: string }) =>
    `It needs a grant (${p.grant}) for ${p.caller} under access in the profile of ${p.agent}, and for each caller before it.`,
  modelDenied: 'The profile never lets a model do this.',
  toolGone: (p: { tool: string }) => `The profile no longer offers ${p.tool}.`,
  requires: ({ condition, unknown }: { condition: string; unknown: boolean }) =>
    `it requires ${condition}${unknown ? ', which is not known' : ''}`,
  stopRule: ({ rule, condition, unknown }: { rule: string; condition: string; unknown: boolean }) =>
    unknown ? `rule ${rule} is waiting for its first reading` : `rule ${rule} forbids it, ${condition}`,
  locked: ({ condition, time }: Record<'condition' | 'time', string>) =>
    `it is locked, because it ran for ${time} without ${condition}`,
  heldBack: ({ cause }: { cause: string }) => `It is held back: ${cause}.`,
  toMeet: ({ unknown }: { unknown: boolean }): string =>
    unknown ? 'Check the sensor.' : 'It can run once that is true.',
  toOverrule: 'That lasts until the rule ends, unless the owner adds "anyway".',
  toUnlock: ({ name }: { name: string }) => `Find the cause, then say "unlock the ${name}".`,
  paused: ({ time, rules }: { time: string; rules: string[] }) =>
    `Rules are paused for another ${time}${rules.length > 0 ? `, though rule ${rules.join(', ')} wants it` : ''}. Say "back to automatic" to end the pause.`,
  resting: ({ rule, time }: Record<'rule' | 'time', string>) =>
    `Rule ${rule} stopped it, so rules wait another ${time}. Say "back to automatic" to end the wait.`,
  chattering: 'Its input keeps changing, so rules wait until that is steady.',
  silenced: ({ time }: { time?: string | undefined }) =>
    `The present cause is silenced${time ? ` for ${time}` : ''}. A new one will still sound it.`,
  stillArmed: 'It will still sound when there is a cause.',
  done: ({ what }: { what: string }) => `Done: ${what}`,
  failed: ({ tool, why }: Record<'tool' | 'why', string>) => `The call to ${tool} failed. ${why}`,
  nothingChanged: 'Nothing was saved or changed.',
  judged: ({ side, limit }: { side: 'below' | 'above'; limit: string }) =>
    ({
      below: `That is below its limit of ${limit}.`,
      above: `That is above its limit of ${limit}.`,
    })[side],
  noLimits: 'It has no limits to judge that by.',
  relayOf: ({ name }: { name: string }) => (/\brelay\b/i.test(name) ? name : `${name} relay`),
  offer: ({ sentence }: { sentence: string }) => `Do this now: “${sentence}”?`,
}

const RU_REFUSALS: Record<Exclude<RefusalCode, 'INTERLOCKED' | 'BLOCKED' | 'LOCKED'>, string> = {
  MIN_OFF: 'ещё не прошла пауза после выключения',
  MIN_ON: 'ещё не прошла пауза после включения',
  DAILY_LIMIT: 'исчерпан лимит работы за сутки',
  CANCELLED: 'эту команду отменила следующая',
  HARDWARE: 'оборудование не отвечает',
  STORAGE: 'карта памяти не успевает записать команду',
  STOPPING: 'агент останавливается или перечитывает профиль',
  MODEL_DENIED: 'модели это запрещено в профиле',
  FORBIDDEN: 'у вас нет на это прав',
}

const RU_MONTHS = 'января февраля марта апреля мая июня июля августа сентября октября ноября декабря'

const ru: typeof en = {
  forCaller: p => `${p.what}, по просьбе ${p.caller}`,
  setEntity: p => `Настроить «${p.id}»: ${p.fields}`,
  durationUnits: ({ unit }) => ({ d: 'сут', h: 'ч', m: 'мин', s: 'с' })[unit],
  yes: 'да',
  no: 'нет',
  simulated: '(симуляция)',
  onOrOff: ({ subject, on }) => onOrOff(subject, on),
  is: russian.state(''),
  isNow: russian.state(''),
  isAlready: russian.state('уже '),
  forTime: ({ time }) => `на ${time}`,
  timeLeft: ({ time }) => `осталось ${time}`,
  atItsLimit: 'это предел',
  rulesPaused: ({ time }) => `Правила снова вступят в силу через ${time}.`,
  notSwitched: ({ subject, on, why }) => `${subject.name} не ${onOrOff(subject, on)}: ${why}.`,
  refusal: ({ code, blockedBy }) =>
    code === 'INTERLOCKED'
      ? `сейчас ${ending(blockedBy) === 'ы' ? 'работают' : 'работает'} ${blockedBy}, а одновременно нельзя`
      : RU_REFUSALS[code],
  tryAgainIn: ({ time }) => `Повторите через ${time}.`,
  awaitsApproval: ({ what, id }) =>
    `Пока не выполнено. Нужно подтверждение владельца: ${what} (запрос ${id}).`,
  nothingSwitched: 'Я ничего не переключал.',
  toSwitch: ({ subject: { name, opens }, on, level }) =>
    `${opens ? (on ? 'открыть' : 'закрыть') : on ? 'включить' : 'выключить'} ${accusative(name)}${level ? ` (${level})` : ''}`,
  overruling: 'даже вопреки запрещающему правилу',
  sayYes: 'Скажите «да».',
  declined: 'Хорошо, я ничего не менял.',
  noQuestion: 'Сейчас я не жду ответа на вопрос и ничего не менял. Скажите полностью, что нужно сделать.',
  which: ({ names }) => `Уточните, что именно: ${names}?`,
  readAgo: ({ age }) => `измерено ${age} назад`,
  stale: ({ value, age }) =>
    `свежих данных нет. Последнее значение (${value}) получено ${age} назад и устарело`,
  noReading: 'данных нет',
  sensorSays: ({ reason }) => `Причина: ${reason}`,
  periods: ({ name }) =>
    ({
      today: 'сегодня',
      yesterday: 'вчера',
      'last-night': 'этой ночью',
      'this-morning': 'сегодня утром',
      'this-week': 'на этой неделе',
      'last-week': 'на прошлой неделе',
      'this-month': 'в этом месяце',
    })[name],
  // "Последние" is left out, as it would have to agree with the number: последний 1 ч, последние 2 ч.
  inTheLast: ({ time }) => `за ${time}`,
  at: ({ time, day }) => `${day ? `${day} ` : ''}в ${time}`,
  date: ({ year, month, day }) => `${day} ${RU_MONTHS.split(' ')[month - 1]}${year ? ` ${year} года` : ''}`,
  notUnderstood: 'Я не понял эту фразу и ничего не переключал.',
  modelFailed: ({ why }) =>
    ({
      timeout: 'Модель не ответила вовремя.',
      budget: 'Суточный лимит модели исчерпан.',
      steps: 'Модель так и не дала ответа, и я её остановил.',
      unavailable: 'Модель недоступна.',
    })[why],
  outcomeUnknown:
    'Агент остановился во время этой команды, и её итог неизвестен. Повторно она не выполнялась.',
  notAllowed: 'Это не разрешено.',
  requires: ({ condition, unknown }) =>
    `${unknown ? 'неизвестно, выполнено ли' : 'не выполнено'} обязательное условие ${condition}`,
  stopRule: ({ rule, condition, unknown }) =>
    unknown ? `правило ${rule} ждёт первого измерения` : `это запрещает правило ${rule}, ${condition}`,
  locked: ({ condition, time }) => `действует блокировка, потому что за ${time} работы не было ${condition}`,
  heldBack: ({ cause }) => `Запуск невозможен: ${cause}.`,
  toMeet: ({ unknown }) => (unknown ? 'Проверьте датчик.' : 'Когда оно выполнится, запрет снимется сам.'),
  toOverrule: 'Запрет действует, пока действует правило; владелец может добавить к команде «всё равно».',
  toUnlock: ({ name }) => `Найдите причину и скажите «разблокируй ${accusative(name)}».`,
  paused: ({ time, rules }) =>
    `Правила приостановлены ещё на ${time}${rules.length > 0 ? `, хотя этого выхода ждёт правило ${rules.join(', ')}` : ''}. Чтобы снять паузу, скажите «верни в автоматический режим».`,
  resting: ({ rule, time }) =>
    `После остановки по правилу ${rule} правила ждут ещё ${time}. Чтобы не ждать, скажите «верни в автоматический режим».`,
  chattering: 'Входной сигнал всё время меняется, и правила ждут, пока он установится.',
  silenced: ({ time }) =>
    `Нынешняя причина заглушена${time ? ` на ${time}` : ''}. При новой сигнал включится.`,
  stillArmed: 'Если появится причина, сигнал включится.',
  done: ({ what }) => `Выполнено: ${what}`,
  failed: ({ tool, why }) => `Вызов ${tool} не удался. ${why}`,
  nothingChanged: 'Я ничего не сохранял и не менял.',
  judged: ({ side, limit }) =>
    ({
      below: `Это ниже предела ${limit}.`,
      above: `Это выше предела ${limit}.`,
    })[side],
  noLimits: 'Пределы не заданы, так что оценить это я не могу.',
  relayOf: ({ name }) => (name.toLowerCase().startsWith('реле ') ? name : `реле «${name}»`),
  offer: ({ sentence }) => `Выполнить сейчас: «${sentence}»?`,
  needsGrant: p =>
    `Для этого у ${p.caller} и у всех, через кого шёл запрос, должно быть право (${p.grant}) в разделе access профиля ${p.agent}.`,
  modelDenied: 'Профиль запрещает модели это делать.',
  toolGone: p => `В профиле больше нет ${p.tool}.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    replies: typeof en
  }
}

export const replies = defineTexts('replies', { en, ru })
