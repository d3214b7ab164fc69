/** Why an output is idle, what is not measured, and whether a value is right. Values arrive already worded. */
import type { Starter } from '../../control/ports.ts'

interface Verdicts {
  readonly within: string
  readonly below: (limit: string) => string
  readonly above: (limit: string) => string
}

export interface ExplanationPhrases {
  readonly starter: Readonly<Record<Starter['state'], (rule: string, condition: string) => string>>
  readonly nextRun: (at: string) => string
  readonly noStarter: string
  readonly unmeasured: (quantity: string, others: string) => string
  readonly judged: Verdicts
  readonly judgedPast: Verdicts
  /** Of the alerts of the last day. */
  readonly ended: Readonly<Record<'heading' | 'none' | 'more', string>>
  readonly raisedAndEnded: (raisedAt: string, endedAt: string) => string
  readonly noLimits: string
  /** The name of an output whose state is not that of the thing it moves. */
  readonly relayOf: (name: string) => string
  readonly positionUnknown: string
}

export const englishExplanations: ExplanationPhrases = {
  starter: {
    idle: (rule, condition) => `Rule ${rule} does not call for it now. Its condition: ${condition}.`,
    pending: (rule, condition) => `Rule ${rule} waits until this has lasted long enough: ${condition}.`,
    active: (rule, condition) => `Rule ${rule} has already fired: ${condition}.`,
    unknown: (rule, condition) => `Rule ${rule} waits for readings: ${condition}.`,
    failed: (rule, condition) => `Rule ${rule} cannot tell, because a sensor has failed: ${condition}.`,
    suspended: rule => `Rule ${rule} is suspended, because it switched outputs in a loop.`,
  },
  nextRun: at => `It is next due ${at}.`,
  noStarter: 'No rule starts it.',
  unmeasured: (quantity, others) =>
    `No sensor here measures the ${quantity} of that. There is only: ${others}.`,
  judged: {
    within: 'That is within its limits.',
    below: limit => `That is below its limit of ${limit}.`,
    above: limit => `That is above its limit of ${limit}.`,
  },
  judgedPast: {
    within: 'Every reading was within its present limits.',
    below: limit => `It went below its limit of ${limit}.`,
    above: limit => `It went above its limit of ${limit}.`,
  },
  ended: {
    heading: 'Ended in the last 24 hours:',
    none: 'None ended in the last 24 hours.',
    more: 'There were more before these. The dashboard lists them.',
  },
  raisedAndEnded: (raisedAt, endedAt) => `raised ${raisedAt}, ended ${endedAt}`,
  noLimits: 'It has no limits to judge that by.',
  relayOf: name => (/\brelay\b/i.test(name) ? name : `${name} relay`),
  positionUnknown: 'No sensor tells whether it is open or closed.',
}

export const russianExplanations: ExplanationPhrases = {
  starter: {
    idle: (rule, condition) => `Правило ${rule} сейчас не требует включения. Его условие: ${condition}.`,
    pending: (rule, condition) =>
      `Правило ${rule} ждёт, пока условие продержится нужное время: ${condition}.`,
    active: (rule, condition) => `Правило ${rule} уже сработало: ${condition}.`,
    unknown: (rule, condition) => `Правило ${rule} ждёт измерений: ${condition}.`,
    failed: (rule, condition) => `Правило ${rule} не может решить, потому что отказал датчик: ${condition}.`,
    suspended: rule => `Правило ${rule} приостановлено: оно переключало выходы по кругу.`,
  },
  nextRun: at => `Следующий срок — ${at}.`,
  noStarter: 'Правил для включения нет.',
  unmeasured: (quantity, others) =>
    `Там ${quantity} не измеряется: такого датчика нет. Есть только: ${others}.`,
  judged: {
    within: 'Это в заданных пределах.',
    below: limit => `Это ниже предела ${limit}.`,
    above: limit => `Это выше предела ${limit}.`,
  },
  judgedPast: {
    within: 'Все показания были в нынешних пределах.',
    below: limit => `Были показания ниже предела ${limit}.`,
    above: limit => `Были показания выше предела ${limit}.`,
  },
  ended: {
    heading: 'За последние сутки закончились:',
    none: 'Закончившихся за последние сутки нет.',
    more: 'До них были и другие: они есть на панели.',
  },
  raisedAndEnded: (raisedAt, endedAt) => `начало ${raisedAt}, конец ${endedAt}`,
  noLimits: 'Пределы не заданы, так что оценить это я не могу.',
  relayOf: name => (name.toLowerCase().startsWith('реле ') ? name : `реле «${name}»`),
  positionUnknown: 'Открыто там или закрыто, я не знаю: датчика нет.',
}
