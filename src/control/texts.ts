/** What the guard, arbiter and watchers tell the owner. Russian cannot decline a name, so a noun leads it. */
import { defineTexts } from '../base/messages.ts'

type Params<Name extends string> = Record<Name, string>
type Limit = Params<'channel' | 'bound' | 'value'> & { above: boolean }
type Missed = Params<'output' | 'time' | 'condition'>

const en = {
  cannotSwitch: (p: Params<'rule' | 'output' | 'cause'>) =>
    `Rule ${p.rule} cannot switch ${p.output}: ${p.cause}.`,
  freeIn: (p: Params<'time'>) => `It is free in ${p.time}.`,
  dailyLimit: 'it has used its time for the day (maxOnPerDay)',
  interlocked: (p: Params<'other'>) => `it is interlocked with ${p.other}, which is on`,
  forbidden: (p: Params<'rule' | 'condition'>) =>
    `rule ${p.rule} has forbidden it for a day or more, ${p.condition}. Check that its sensor is right`,
  requires: (p: Params<'condition'> & { unknown: boolean }) =>
    `it requires ${p.condition}${p.unknown ? ', which is not known. Check the sensor' : ''}`,
  notRecorded: 'the run could not be recorded. Free some space or replace the card',
  noResponse: 'it does not respond. Check its wiring',
  refused: (p: Params<'code'>) => `the guard refused (${p.code})`,
  paused: (p: Params<'output' | 'rules'>) =>
    `${p.output} is needed by rule ${p.rules}, but it was switched off by hand. Say "back to automatic" to hand it back.`,
  resting: (p: Params<'rule' | 'output' | 'reason'>) =>
    `Rule ${p.rule} stopped ${p.output}: ${p.reason}. Rules try it again after a rest that grows each time. Check it, then say "back to automatic".`,
  chattering: (p: Params<'rule' | 'output' | 'time'>) =>
    `Rule ${p.rule} keeps switching ${p.output}, so it now waits until the demand has been steady for ${p.time}. Check the input for a loose contact, or give the rule "for" or "until".`,
  locked: (p: Missed) =>
    `${p.output} is locked off: it ran for ${p.time} without ${p.condition}. Find the cause, then say "unlock ${p.output}" or press Unlock on its card.`,
  noEffect: (p: Missed) =>
    `${p.output} has run for ${p.time} without ${p.condition}. It is left running. Check it, its power and its sensor.`,
  frozen: (p: Params<'output'>) => `The agent was frozen, so the run of ${p.output} was ended early.`,
  notSwitched: (p: Params<'output' | 'error'>) =>
    `${p.output} could not be switched: ${p.error} Check it by hand.`,
  notClaimed: 'Its line is not claimed.',
  guardOf: (p: Params<'output'>) => `the guard of ${p.output}`,
  notRun: 'An output is not run, and its state is not known.',
  noRecord:
    'The record of how long outputs have run may be incomplete. Each waits out its rest before it switches, and daily limits count from what is known.',
  limitSpent: (p: { outputs: string[] }) =>
    `The whole daily limit of ${p.outputs.join(', ')} may have been used, so it counts as spent.`,
  noOutput: (p: Params<'id'> & { known: string[] }) =>
    `There is no output "${p.id}". The outputs are: ${p.known.join(', ') || 'none'}.`,
  cannotRewire: (p: Params<'output'>) =>
    `${p.output} cannot be made safe, so its wiring cannot change. Check it by hand.`,
  pastLimit: (p: Limit) =>
    `${p.channel} is ${p.above ? 'above' : 'below'} its limit of ${p.bound}: ${p.value}.`,
  excursions: (p: Limit) =>
    `${p.channel} keeps going ${p.above ? 'above' : 'below'} ${p.bound} for short spells. It is now ${p.value}.`,
  givesWay: 'The alert of a rule takes its place.',
  stuck: (p: Params<'channel' | 'value' | 'time'>) =>
    `${p.channel} has read exactly ${p.value} for over ${p.time}, so its sensor may be stuck. Check it. If the value really is that steady, give the channel "stuckAfter: off".`,
  outage: (p: Params<'length'> & { since?: string | undefined }) =>
    `The agent was not running for ${p.length}${p.since ? ` from ${p.since}` : ''}, so nothing was watched or protected.`,
  unknownTime: 'an unknown time',
  atLeast: (p: Params<'time'>) => `at least ${p.time}`,
  breaches: (p: { found: string[] }) => `Outside its limits at the start: ${p.found.join(', ')}.`,
}

const ru: typeof en = {
  cannotSwitch: p => `Правило ${p.rule} не может переключить выход «${p.output}»: ${p.cause}.`,
  freeIn: p => `Он освободится через ${p.time}.`,
  dailyLimit: 'исчерпано время работы на сутки (maxOnPerDay)',
  interlocked: p => `включён выход «${p.other}», а вместе им работать нельзя`,
  forbidden: p =>
    `правило ${p.rule} запрещает это уже сутки или дольше, ${p.condition}. Проверьте его датчик`,
  requires: p => `нужно условие ${p.condition}${p.unknown ? ', а о нём нет данных. Проверьте датчик' : ''}`,
  notRecorded: 'не удалось записать запуск. Освободите место или замените карту',
  noResponse: 'он не отвечает. Проверьте подключение',
  refused: p => `защита отказала (${p.code})`,
  paused: p =>
    `Выход «${p.output}» нужен правилу ${p.rules}, но выключен вручную. Чтобы вернуть его правилам, скажите «верни в автоматический режим».`,
  resting: p =>
    `Правило ${p.rule} остановило выход «${p.output}»: ${p.reason}. Правила попробуют снова после паузы, и каждый раз она длиннее. Проверьте его и скажите «верни в автоматический режим».`,
  chattering: p =>
    `Правило ${p.rule} слишком часто переключает выход «${p.output}», поэтому теперь ждёт, пока условие продержится ${p.time}. Проверьте контакты датчика или добавьте в правило for или until.`,
  locked: p =>
    `Выход «${p.output}» выключен и заблокирован: за ${p.time} работы не было ${p.condition}. Найдите причину и скажите «разблокируй ${p.output}» или нажмите «Разблокировать» на его карточке.`,
  noEffect: p =>
    `Выход «${p.output}» работает без результата: за ${p.time} не было ${p.condition}. Он не отключён. Проверьте его, питание и датчик.`,
  frozen: p => `Агент завис, поэтому выход «${p.output}» остановлен досрочно.`,
  notSwitched: p => `Выход «${p.output}» не переключается: ${p.error} Проверьте его на месте.`,
  notClaimed: 'Агент не смог занять его линию.',
  guardOf: p => `защита выхода «${p.output}»`,
  notRun: 'Один из выходов не управляется, и его состояние неизвестно.',
  noRecord:
    'Учёт времени работы выходов может быть неполным. Каждый выдержит паузу перед переключением, а суточные пределы считаются по тому, что известно.',
  limitSpent: p =>
    `Суточный предел мог быть исчерпан, поэтому считается исчерпанным: ${p.outputs.join(', ')}.`,
  noOutput: p => `Выхода «${p.id}» нет. Выходы: ${p.known.join(', ') || 'не заданы'}.`,
  cannotRewire: p =>
    `Выход «${p.output}» не переходит в безопасное состояние, поэтому менять его подключение нельзя. Проверьте его на месте.`,
  pastLimit: p => `Показание «${p.channel}» ${p.above ? 'выше' : 'ниже'} предела ${p.bound}: ${p.value}.`,
  excursions: p =>
    `Показание «${p.channel}» раз за разом ненадолго уходит ${p.above ? 'выше' : 'ниже'} ${p.bound}. Сейчас ${p.value}.`,
  givesWay: 'Это оповещение заменено оповещением правила.',
  stuck: p =>
    `Показание «${p.channel}» уже ${p.time} равно ровно ${p.value}: возможно, датчик завис. Проверьте его. Если значение и правда не меняется, задайте каналу «stuckAfter: off».`,
  outage: p => `Агент не работал ${p.length}${p.since ? ` с ${p.since}` : ''}, контроля и защиты не было.`,
  unknownTime: 'неизвестное время',
  atLeast: p => `как минимум ${p.time}`,
  breaches: p => `При запуске вне пределов: ${p.found.join(', ')}.`,
}

declare module '../base/messages.ts' {
  interface Catalogue {
    control: typeof en
  }
}

export const texts = defineTexts('control', { en, ru })
