import type { RefusalCode, StopCode } from '../../control/action.ts'
import { accusative, splitAtNoun } from '../../base/profile/labels.ts'
import { russianExplanations } from './explanations.ts'
import type { Phrases, Subject } from './phrases.ts'
import { russianRestraints } from './restraints.ts'
import { russianWrites } from './writes.ts'
import { russianForm } from '../../base/language.ts'

const REFUSALS: Record<Exclude<RefusalCode, 'INTERLOCKED' | 'BLOCKED' | 'LOCKED'>, string> = {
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

const STOPS: Record<StopCode, string> = {
  TIME_UP: 'вышло заданное время',
  MAX_ON: 'достигнут предел непрерывной работы',
  MAX_OFF: 'достигнут предел простоя',
  DAILY_LIMIT: 'исчерпан лимит работы за сутки',
  INTERRUPTED: 'агент перезапустился во время работы',
  FROZEN: 'агент завис',
  SHUTDOWN: 'агент был остановлен',
  BLOCKED: 'перестало выполняться обязательное условие',
  LOCKED: 'работа не дала нужного результата, и включилась блокировка',
  RELOAD: 'изменился профиль',
}

const STATISTICS = { min: 'минимум', max: 'максимум', mean: 'в среднем' }
const MONTHS = 'января февраля марта апреля мая июня июля августа сентября октября ноября декабря'

/** The ending that agrees with a name: насос включён, лампа включена, реле включено, шторы включены. */
function ending(name: string): '' | 'а' | 'о' | 'ы' {
  const noun = splitAtNoun(name.toLowerCase())[0].at(-1) ?? ''
  if (/(тель|вентиль|кабель|фонарь|модуль|уровень)$/.test(noun)) return ''
  if (noun === 'ворота') return 'ы'
  if (/[аяь]$/.test(noun)) return 'а'
  if (/[ое]$/.test(noun)) return 'о'
  return /[ыи]$/.test(noun) ? 'ы' : ''
}

function onOrOff({ name, opens }: Subject, on: boolean): string {
  const end = ending(name)
  if (opens) return `${on ? 'открыт' : 'закрыт'}${end}`
  if (!on) return `выключен${end}`
  return end ? `включен${end}` : 'включён'
}

/** A verb in the past that agrees with a name: работал, работала, работали. */
const past = (verb: string, name: string): string => verb + ending(name).replace('ы', 'и')

/** Включался, открывалась; or for one finished move, включился, открылась. */
function moved({ name, opens }: Subject, on: boolean, once = false): string {
  const stem = opens
    ? `${on ? 'от' : 'за'}кры${once ? '' : 'ва'}`
    : `${on ? 'в' : 'вы'}ключ${once ? 'и' : 'а'}`
  return past(`${stem}л`, name) + (ending(name) ? 'сь' : 'ся')
}

function state(adverb: string): Phrases['is'] {
  return (subject, on, level) =>
    `${subject.name} ${adverb}${onOrOff(subject, on)}${level ? ` (${level})` : ''}`
}

function count(n: number, forms: readonly [string, string, string]): string {
  return `${n} ${russianForm(n, forms)}`
}

const listed = (subjects: readonly Subject[]): string =>
  subjects.map(({ name }) => accusative(name)).join(', ')

export const russian: Phrases = {
  decimalMark: ',',
  durationUnits: { d: 'сут', h: 'ч', m: 'мин', s: 'с' },
  units: {
    hPa: 'гПа',
    V: 'В',
    A: 'А',
    W: 'Вт',
    kWh: 'кВт·ч',
    Hz: 'Гц',
    lx: 'лк',
    ms: 'мс',
    kg: 'кг',
    'µg/m³': 'мкг/м³',
  },
  yes: 'да',
  no: 'нет',
  simulated: '(симуляция)',

  onOrOff,
  is: state(''),
  isNow: state(''),
  isAlready: state('уже '),
  forTime: time => `на ${time}`,
  timeLeft: time => `осталось ${time}`,
  atItsLimit: 'это предел',
  rulesPaused: time => `Правила снова вступят в силу через ${time}.`,
  notSwitched: (subject, on, why) => `${subject.name} не ${onOrOff(subject, on)}: ${why}.`,
  refusal: (code, blockedBy) =>
    code === 'INTERLOCKED'
      ? `сейчас ${ending(blockedBy) === 'ы' ? 'работают' : 'работает'} ${blockedBy}, а одновременно нельзя`
      : REFUSALS[code],
  restraints: russianRestraints,
  tryAgainIn: time => `Повторите через ${time}.`,
  awaitsApproval: (what, id) => `Пока не выполнено. Нужно подтверждение владельца: ${what} (запрос ${id}).`,
  nothingSwitched: 'Я ничего не переключал.',
  toSwitch: ({ name, opens }, on, level) =>
    `${opens ? (on ? 'открыть' : 'закрыть') : on ? 'включить' : 'выключить'} ${accusative(name)}${level ? ` (${level})` : ''}`,
  overruling: 'даже вопреки запрещающему правилу',
  offerToAcknowledge: 'Подтвердить тревоги?',
  releases: {
    resume: {
      offer: subjects => `Вернуть ${listed(subjects)} в автоматический режим?`,
      done: ({ name }) => `Вернул ${accusative(name)} в автоматический режим.`,
      needless: ({ name }) => `Менять нечего: ${name} и так в автоматическом режиме.`,
    },
    unlock: {
      offer: subjects => `Разблокировать ${listed(subjects)}?`,
      done: ({ name }) => `Разблокировал ${accusative(name)}.`,
      needless: ({ name }) => `Менять нечего: ${name} не заблокирован${ending(name)}.`,
    },
  },
  allAutomatic: 'Всё и так в автоматическом режиме.',
  sayYes: 'Скажите «да».',
  declined: 'Хорошо, я ничего не менял.',
  noQuestion: 'Сейчас я не жду ответа на вопрос и ничего не менял. Скажите полностью, что нужно сделать.',
  which: names => `Уточните, что именно: ${names}?`,

  readAgo: age => `измерено ${age} назад`,
  stale: (value, age) => `свежих данных нет. Последнее значение (${value}) получено ${age} назад и устарело`,
  noReading: 'данных нет',
  sensorSays: reason => `Причина: ${reason}`,
  noDevices: 'У этого агента нет устройств.',

  remembered: fact => `Запомнил: ${fact}`,
  nothingRemembered: 'Ничего такого не помню.',
  forgotten: fact => `Забыл: ${fact}`,
  whichFact: 'Подходит несколько записей, поэтому я ничего не удалил. Какую забыть?',
  writes: russianWrites,

  noAlerts: 'Тревог нет.',
  alerts: n => `${count(n, ['тревога', 'тревоги', 'тревог'])}:`,
  acknowledgedMark: 'подтверждена',
  acknowledged: n => (n === 0 ? 'Подтверждать нечего.' : `Подтверждено тревог: ${n}.`),

  periods: {
    today: 'сегодня',
    yesterday: 'вчера',
    'last-night': 'этой ночью',
    'this-morning': 'сегодня утром',
    'this-week': 'на этой неделе',
    'last-week': 'на прошлой неделе',
    'this-month': 'в этом месяце',
  },
  // "За последние" would have to agree with the number: за последний 1 ч, за последние 2 ч.
  inTheLast: time => `за ${time}`,
  at: (time, day) => `${day ? `${day} ` : ''}в ${time}`,
  date: (year, month, day) => `${day} ${MONTHS.split(' ')[month - 1]}${year ? ` ${year} года` : ''}`,
  statistic: (which, value, at) => `${STATISTICS[which]} ${value}${at ? ` ${at}` : ''}`,
  allTheTime: value => `всё время ${value}`,
  partOfTheTime: (value, percent) => `${value} ${percent} времени`,
  noSamples: (name, period) => `${name}: ${period} измерений не было.`,
  covered: percent =>
    `Данные есть ${percent < 1 ? 'меньше чем за 1' : `${percent < 100 ? 'только ' : ''}за ${percent}`}% этого времени.`,
  moves: (subject, on, n, atLeast, lastAt) =>
    `${moved(subject, on)} ${atLeast ? 'как минимум ' : ''}${count(n, ['раз', 'раза', 'раз'])}${lastAt ? `, последний раз ${lastAt}` : ''}`,
  timeSpent: (value, time) => `${value} ${time}`,
  used: (amount, resetAt) =>
    resetAt ? `счётчик сброшен ${resetAt}, с тех пор израсходовано ${amount}` : `израсходовано ${amount}`,
  went: (from, to) => `в начале ${from}, в конце ${to}`,
  explanations: russianExplanations,
  ran: (subject, on, time, runs, period) =>
    runs === 0
      ? `${period} ${subject.name} не ${moved(subject, on)}.`
      : `${period} ${subject.name} ${moved(subject, on)} ${count(runs, ['раз', 'раза', 'раз'])}, ${runs > 1 ? 'в общей сложности ' : ''}на ${time}.`,
  someInterrupted:
    'Во время работы агент отключался, и время учтено только до его последней записи. На деле могло быть больше.',
  switchedAt: (subject, on, time, why) =>
    `В последний раз ${subject.name} ${moved(subject, on, true)} ${time}: ${why}.`,
  notInLog: (subject, on, period) =>
    `Судя по журналу, ${period ? `${period} ` : ''}${subject.name} не ${moved(subject, on)}.`,
  byRule: (rule, reason) => `сработало правило ${rule}, ${reason}`,
  byCaller: (caller, reason) =>
    `была команда ${caller === 'owner' ? 'владельца' : `от ${caller}`} «${reason}»`,
  byGuard: code => STOPS[code],

  notUnderstood: 'Я не понял эту фразу и ничего не переключал.',
  tryThese: examples => `Можно сказать: ${examples.map(example => `«${example}»`).join(', ')}.`,
  example: (kind, name) =>
    ({
      read: `${name}?`,
      switch: `включи ${accusative(name)} на 20 секунд`,
      why: `сколько сегодня ${past('работал', name)} ${name}?`,
    })[kind],
  otherExamples: ['статус', 'запомни, что запасной ключ в сарае'],
  modelFailed: {
    timeout: 'Модель не ответила вовремя.',
    budget: 'Суточный лимит модели исчерпан.',
    steps: 'Модель так и не дала ответа, и я её остановил.',
    unavailable: 'Модель недоступна.',
  },
  outcomeUnknown:
    'Агент остановился во время этой команды, и её итог неизвестен. Повторно она не выполнялась.',
  notAllowed: 'Это не разрешено.',
}
