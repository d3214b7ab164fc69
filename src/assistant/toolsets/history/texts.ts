import { defineTexts } from '../../../base/messages.ts'
import type { StopCode } from '../../../control/action.ts'
import type { StartingRule } from '../../../control/ports.ts'
import { count, onOrOff, type State, switched } from '../../wording/english.ts'
import { count as russianCount, moved } from '../../wording/russian.ts'

type Moves = State & { n: number; atLeast: boolean; lastAt: string | undefined }
type Figure = { which: 'min' | 'max' | 'mean'; value: string; at: string | undefined }

const EN_STOPS: Record<StopCode, string> = {
  TIME_UP: 'its time was up',
  MAX_ON: 'it reached its longest allowed run',
  MAX_OFF: 'it had been off for as long as is allowed',
  DAILY_LIMIT: 'it reached its daily limit',
  INTERRUPTED: 'the agent restarted in the middle of its run',
  FROZEN: 'the agent was frozen',
  SHUTDOWN: 'the agent was stopped',
  BLOCKED: 'what it requires stopped being true',
  LOCKED: 'it ran without the effect that it must have, and was locked',
  RELOAD: 'the profile changed',
}

const EN_STATISTICS = { min: 'lowest', max: 'highest', mean: 'mean' }

const en = {
  statistic: ({ which, value, at }: Figure) => `${EN_STATISTICS[which]} ${value}${at ? ` ${at}` : ''}`,
  allTheTime: ({ value }: { value: string }) => `${value} the whole time`,
  partOfTheTime: ({ value, percent }: Record<'value' | 'percent', string>) =>
    `${value} ${percent} of the time`,
  noSamples: ({ name, period }: Record<'name' | 'period', string>) =>
    `There are no readings of ${name} ${period}.`,
  covered: ({ percent }: { percent: number }) =>
    `Readings cover ${percent < 1 ? 'less than 1' : `${percent < 100 ? 'only ' : ''}${percent}`}% of that time.`,
  moves: ({ subject, on, n, atLeast, lastAt }: Moves) =>
    `${switched(subject, on)} ${atLeast ? 'at least ' : ''}${count(n, 'time')}${lastAt ? `, last ${lastAt}` : ''}`,
  timeSpent: ({ value, time }: Record<'value' | 'time', string>) => `${value} for ${time}`,
  used: ({ amount, resetAt }: { amount: string; resetAt?: string | undefined }) =>
    resetAt ? `the meter was reset ${resetAt}, and ${amount} was used since` : `${amount} used`,
  went: ({ from, to }: Record<'from' | 'to', string>) =>
    from === to ? `began and ended at ${to}` : `went from ${from} to ${to}`,
  ran: ({ subject, on, time, runs, period }: State & { time: string; runs: number; period: string }) =>
    runs === 0
      ? `The ${subject.name} was not ${switched(subject, on)} ${period}.`
      : `The ${subject.name} was ${onOrOff(subject, on)} for ${time} ${period}, in ${count(runs, on ? 'run' : 'break')}.`,
  someInterrupted:
    'The agent went down during a run, which counts only until its last sign of life. It may have been longer.',
  switchedAt: ({ subject, on, time, why }: State & { time: string; why: string }) =>
    `The ${subject.name} was last ${switched(subject, on)} ${time}: ${why}.`,
  notInLog: ({ subject, on, period }: State & { period?: string | undefined }) =>
    `The log does not show the ${subject.name} being ${switched(subject, on)}${period ? ` ${period}` : ''}.`,
  byRule: ({ rule, reason }: Record<'rule' | 'reason', string>) => `rule ${rule}, ${reason}`,
  byCaller: ({ caller, reason }: Record<'caller' | 'reason', string>) =>
    `${caller === 'owner' ? 'the owner' : caller} asked: “${reason}”`,
  byGuard: ({ code }: { code: StopCode }) => EN_STOPS[code],
  starter: ({ state, rule, condition }: { state: StartingRule['state']; rule: string; condition: string }) =>
    ({
      idle: `Rule ${rule} does not call for it now. Its condition: ${condition}.`,
      pending: `Rule ${rule} waits until this has lasted long enough: ${condition}.`,
      active: `Rule ${rule} has already fired: ${condition}.`,
      unknown: `Rule ${rule} waits for readings: ${condition}.`,
      failed: `Rule ${rule} cannot tell, because a sensor has failed: ${condition}.`,
      suspended: `Rule ${rule} is suspended, because it switched outputs in a loop.`,
    })[state],
  nextRun: ({ at }: { at: string }) => `It is next due ${at}.`,
  noStarter: 'No rule starts it.',
  judgedPast: ({ side, limit }: { side: 'below' | 'above'; limit: string }) =>
    ({
      below: `It went below its limit of ${limit}.`,
      above: `It went above its limit of ${limit}.`,
    })[side],
  withinPast: 'Every reading was within its present limits.',
}

const RU_STOPS: Record<StopCode, string> = {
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

const RU_STATISTICS = { min: 'минимум', max: 'максимум', mean: 'в среднем' }

const ru: typeof en = {
  statistic: ({ which, value, at }) => `${RU_STATISTICS[which]} ${value}${at ? ` ${at}` : ''}`,
  allTheTime: ({ value }) => `всё время ${value}`,
  partOfTheTime: ({ value, percent }) => `${value} ${percent} времени`,
  noSamples: ({ name, period }) => `${name}: ${period} измерений не было.`,
  covered: ({ percent }) =>
    `Данные есть ${percent < 1 ? 'меньше чем за 1' : `${percent < 100 ? 'только ' : ''}за ${percent}`}% этого времени.`,
  moves: ({ subject, on, n, atLeast, lastAt }) =>
    `${moved(subject, on)} ${atLeast ? 'как минимум ' : ''}${russianCount(n, ['раз', 'раза', 'раз'])}${lastAt ? `, последний раз ${lastAt}` : ''}`,
  timeSpent: ({ value, time }) => `${value} ${time}`,
  used: ({ amount, resetAt }) =>
    resetAt ? `счётчик сброшен ${resetAt}, с тех пор израсходовано ${amount}` : `израсходовано ${amount}`,
  went: ({ from, to }) => `в начале ${from}, в конце ${to}`,
  ran: ({ subject, on, time, runs, period }) =>
    runs === 0
      ? `${period} ${subject.name} не ${moved(subject, on)}.`
      : `${period} ${subject.name} ${moved(subject, on)} ${russianCount(runs, ['раз', 'раза', 'раз'])}, ${runs > 1 ? 'в общей сложности ' : ''}на ${time}.`,
  someInterrupted:
    'Во время работы агент отключался, и время учтено только до его последней записи. На деле могло быть больше.',
  switchedAt: ({ subject, on, time, why }) =>
    `В последний раз ${subject.name} ${moved(subject, on, true)} ${time}: ${why}.`,
  notInLog: ({ subject, on, period }) =>
    `Судя по журналу, ${period ? `${period} ` : ''}${subject.name} не ${moved(subject, on)}.`,
  byRule: ({ rule, reason }) => `сработало правило ${rule}, ${reason}`,
  byCaller: ({ caller, reason }) =>
    `была команда ${caller === 'owner' ? 'владельца' : `от ${caller}`} «${reason}»`,
  byGuard: ({ code }) => RU_STOPS[code],
  starter: ({ state, rule, condition }) =>
    ({
      idle: `Правило ${rule} сейчас не требует включения. Его условие: ${condition}.`,
      pending: `Правило ${rule} ждёт, пока условие продержится нужное время: ${condition}.`,
      active: `Правило ${rule} уже сработало: ${condition}.`,
      unknown: `Правило ${rule} ждёт измерений: ${condition}.`,
      failed: `Правило ${rule} не может решить, потому что отказал датчик: ${condition}.`,
      suspended: `Правило ${rule} приостановлено: оно переключало выходы по кругу.`,
    })[state],
  nextRun: ({ at }) => `Следующий срок — ${at}.`,
  noStarter: 'Правил для включения нет.',
  judgedPast: ({ side, limit }) =>
    ({
      below: `Были показания ниже предела ${limit}.`,
      above: `Были показания выше предела ${limit}.`,
    })[side],
  withinPast: 'Все показания были в нынешних пределах.',
}

declare module '../../../base/messages.ts' {
  interface Catalogue {
    historyReplies: typeof en
  }
}

export const texts = defineTexts('historyReplies', { en, ru })
