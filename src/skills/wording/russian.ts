import type { RefusalCode, StopCode } from '../../devices/action.ts'
import type { Phrases, Subject } from './phrases.ts'

const REFUSALS: Record<Exclude<RefusalCode, 'INTERLOCKED'>, string> = {
  MIN_OFF: 'ещё не прошла пауза после выключения',
  MIN_ON: 'ещё не прошла пауза после включения',
  DAILY_LIMIT: 'исчерпан лимит работы за сутки',
  CANCELLED: 'эту команду отменила следующая',
  HARDWARE: 'оборудование не отвечает',
  STORAGE: 'карта памяти не успевает записать команду',
  STOPPING: 'агент останавливается или перечитывает профиль',
  MODEL_DENIED: 'профиль запрещает это модели',
  FORBIDDEN: 'у вас нет на это прав',
}

const STOPS: Record<StopCode, string> = {
  TIME_UP: 'вышло заданное время',
  MAX_ON: 'достигнут предел непрерывной работы',
  MAX_OFF: 'достигнут предел простоя',
  DAILY_LIMIT: 'исчерпан лимит работы за сутки',
  INTERRUPTED: 'агент перезапустился во время работы',
  SHUTDOWN: 'агент был остановлен',
  RELOAD: 'изменился профиль',
}

const STATISTICS = { min: 'минимум', max: 'максимум', mean: 'в среднем' }
const ADJECTIVE = /(ый|ий|ой|ая|яя|ое|ее|ые|ие)$/

/** The ending that agrees with a name: насос включён, лампа включена, реле включено, шторы включены. */
function ending(name: string): '' | 'а' | 'о' | 'ы' {
  const words = name.toLowerCase().split(/\s+/)
  const noun = words.slice(0, -1).find(word => !ADJECTIVE.test(word)) ?? words.at(-1) ?? ''
  if (/(тель|вентиль|кабель|фонарь)$/.test(noun)) return ''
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

const was = ({ name }: Subject): string => `был${ending(name).replace('ы', 'и')}`

function state(adverb: string): Phrases['is'] {
  return (subject, on, level) =>
    `${subject.name} ${adverb}${onOrOff(subject, on)}${level ? ` (${level})` : ''}`
}

function count(n: number, [one, few, many]: readonly [string, string, string]): string {
  const form = new Intl.PluralRules('ru').select(n)
  return `${n} ${form === 'one' ? one : form === 'few' ? few : many}`
}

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
  atItsLimit: 'дольше нельзя',
  rulesPaused: time => `Правила не будут вмешиваться ${time}.`,
  notSwitched: (subject, on, why) => `${subject.name} не ${onOrOff(subject, on)}: ${why}.`,
  refusal: (code, blockedBy) =>
    code === 'INTERLOCKED' ? `нельзя, пока работает ${blockedBy}` : REFUSALS[code],
  tryAgainIn: time => `Повторите через ${time}.`,
  awaitsApproval: (what, id) => `Пока не выполнено. Нужно подтверждение владельца: ${what} (запрос ${id}).`,
  nothingSwitched: 'Ничего не переключалось.',
  which: names => `Что именно: ${names}?`,

  readAgo: age => `измерено ${age} назад`,
  stale: (value, age) => `свежих данных нет. Последнее значение устарело: ${value}, ${age} назад`,
  noReading: 'данных нет',
  noDevices: 'У этого агента нет устройств.',

  remembered: fact => `Запомнил: ${fact}`,
  nothingRemembered: 'Ничего такого не помню.',
  forgotten: fact => `Забыл: ${fact}`,
  whichFact: 'Подходит несколько записей, поэтому я ничего не удалил. Какую забыть?',

  noAlerts: 'Тревог нет.',
  alerts: n => `${count(n, ['тревога', 'тревоги', 'тревог'])}:`,
  acknowledgedMark: 'подтверждена',
  acknowledged: n => (n === 0 ? 'Подтверждать нечего.' : `Подтверждено тревог: ${n}.`),

  between: (from, to) => `с ${from} до ${to}`,
  statistic: (which, value, at) => `${STATISTICS[which]} ${value}${at ? ` в ${at}` : ''}`,
  noSamples: (name, period) => `${name}: ${period} измерений нет.`,
  covered: percent => `Измерения покрывают только ${percent}% этого времени.`,
  ran: (subject, on, time, runs, period) =>
    runs === 0
      ? `${subject.name} ни разу не ${was(subject)} ${onOrOff(subject, on)} ${period}.`
      : `${subject.name} ${was(subject)} ${onOrOff(subject, on)} ${count(runs, ['раз', 'раза', 'раз'])}, всего ${time}, ${period}.`,
  someInterrupted: 'Работу прервал перезапуск, поэтому это оценка сверху.',
  switchedAt: (subject, on, time, why) =>
    `В последний раз ${subject.name} ${was(subject)} ${onOrOff(subject, on)} в ${time}: ${why}.`,
  notInLog: (subject, on, period) =>
    `По журналу ${subject.name} не ${was(subject)} ${onOrOff(subject, on)}${period ? ` ${period}` : ''}.`,
  byRule: (rule, reason) => `правило ${rule}, ${reason}`,
  byCaller: (caller, reason) => `попросил ${caller === 'owner' ? 'владелец' : caller}: «${reason}»`,
  byGuard: code => STOPS[code],

  notUnderstood: 'Я не понял и ничего не переключал.',
  tryThese: examples => `Можно сказать: ${examples}.`,
  example: (kind, name) =>
    ({
      read: `${name}?`,
      switch: `включи ${name} на 20 секунд`,
      why: `сколько сегодня работал${ending(name).replace('ы', 'и')} ${name}?`,
    })[kind],
  otherExamples: ['статус', 'запомни, что запасной ключ в сарае'],
  modelFailed: {
    timeout: 'Модель не ответила вовремя.',
    budget: 'Суточный лимит модели исчерпан.',
    steps: 'Модель не пришла к ответу, и я её остановил.',
    unavailable: 'Модель недоступна.',
  },
  outcomeUnknown:
    'Агент остановился во время этой команды, и её итог неизвестен. Повторно она не выполнялась.',
  notAllowed: 'Это не разрешено.',
}
