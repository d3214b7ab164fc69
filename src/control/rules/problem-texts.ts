/** What is wrong with a rule or an `expect`, and how to mend it. */
import { defineTexts } from '../../base/messages.ts'

const en = {
  doesNothing: 'This rule does nothing. Add hold or then.',
  strayLevel: 'This level is for hold. For turnOn, put it beside that key.',
  cannotFail: 'This rule has no input that could fail. Add when, or remove onFailure.',
  twice: (p: { id: string }) =>
    `This rule switches ${p.id} twice, and its steps all happen at once. Keep one; "for" switches back later.`,
  noStart: 'Nothing starts this rule. Add when, during, at or cron.',
  strayUntil: 'until ends what when started. Add when, or write when: not (…).',
  strayMissed: 'Only a schedule can miss a run. Add at or cron, or remove missed.',
  strayRepeat:
    'repeat is for turnOn and turnOff. A hold lasts, and a raised alert is repeated by the alerts section. Remove it.',
  twoSchedules: 'A rule has one schedule. Keep either at or cron.',
  notForSchedule: (p: { key: string; fix: string }) =>
    `A schedule is a moment, so ${p.key} does not apply. ${p.fix}`,
  useStep: (p: { step: string }) =>
    `Write then: [{ ${p.step}: …, for: 10m }], or use during in place of the schedule.`,
  moveFor: 'To say how long an output runs, put for beside turnOn.',
  useFor: 'Put for beside turnOn, or use during in place of the schedule.',
  moreTimes: 'List more times under at, or use cron.',
  outsideHours: (p: { time: string }) =>
    `${p.time} is outside these hours, so it would never run. Remove during.`,
  neverOpen: 'These times never fall within days and during, so the rule would never run. Remove those keys.',
  heldSafeOn: (p: { id: string }) =>
    `${p.id} has safe: on, so it is on unless a rule holds it off. Write holdOff, with the condition for being off.`,
  heldSafeOff: (p: { id: string }) =>
    `${p.id} is off unless a rule turns it on. Add "and not (…)" to that rule, or give ${p.id} safe: on.`,
  interlocked: (p: { id: string; rival: string }) =>
    `${p.id} and ${p.rival} are interlocked, so they are never on together. Hold only one.`,
  alreadySafe: (p: { id: string; on: boolean; key: string }) =>
    `${p.id} is ${p.on ? 'on' : 'off'} in its safe state, and stays so until something switches it. Remove ${p.key}.`,
  runLength: 'A rule runs an output for 100ms to 365d. Change for.',
  zeroLevel: 'A level of 0 is off. Write a level above 0.',
  notDimmable: (p: { id: string }) => `${p.id} is only on or off. Remove level, or use the pwm driver.`,
  neverComes: (p: { pattern: string }) =>
    `"${p.pattern}" names a date that never comes. Check the day and the month.`,
  notCron: (p: { pattern: string; cause: string }) =>
    `"${p.pattern}" is not a cron pattern${p.cause && ` (${p.cause})`}. Write five fields, minute hour day month weekday, such as "30 6 * * mon-fri".`,
  oneEffect: 'An expectation has exactly one of that, rises and falls. Give each its own item in a list.',
  strayBy: 'by goes with rises or falls. Remove it.',
  binaryEffect: (p: { id: string }) => `${p.id} is only on or off. Write "that: ${p.id}".`,
  noChange: (p: { id: string }) =>
    `Say by how much ${p.id} must move, with a number above 0, such as "by: 0.5".`,
}

const ru: typeof en = {
  doesNothing: 'Это правило ничего не делает. Добавьте hold или then.',
  strayLevel: 'Этот level относится к hold. Для turnOn укажите его рядом с turnOn.',
  cannotFail: 'У правила нет входа, который мог бы отказать. Добавьте when или уберите onFailure.',
  twice: p =>
    `Правило переключает ${p.id} дважды, а все его шаги выполняются разом. Оставьте один: обратно переключит «for».`,
  noStart: 'Это правило ничто не запускает. Добавьте when, during, at или cron.',
  strayUntil: 'until завершает то, что начал when. Добавьте when или напишите when: not (…).',
  strayMissed: 'Пропустить запуск может только расписание. Добавьте at или cron либо уберите missed.',
  strayRepeat:
    'repeat нужен для turnOn и turnOff. hold и так длится, а оповещения повторяет раздел alerts. Уберите repeat.',
  twoSchedules: 'У правила одно расписание. Оставьте либо at, либо cron.',
  notForSchedule: p => `Расписание задаёт момент, поэтому ${p.key} здесь не действует. ${p.fix}`,
  useStep: p => `Напишите then: [{ ${p.step}: …, for: 10m }] или замените расписание на during.`,
  moveFor: 'Чтобы задать время работы выхода, укажите for рядом с turnOn.',
  useFor: 'Укажите for рядом с turnOn или замените расписание на during.',
  moreTimes: 'Перечислите в at больше моментов или используйте cron.',
  outsideHours: p => `${p.time} не попадает в эти часы, и запуска не будет. Уберите during.`,
  neverOpen: 'Эти моменты не попадают в days и during, и правило не сработает. Уберите эти ключи.',
  heldSafeOn: p =>
    `У ${p.id} задано safe: on: выход включён, пока правило его не выключит. Напишите holdOff с условием выключения.`,
  heldSafeOff: p =>
    `Выход ${p.id} выключен, пока правило его не включит. Добавьте в то правило «and not (…)» или задайте выходу safe: on.`,
  interlocked: p => `Выходы ${p.id} и ${p.rival} не могут работать вместе (interlock). Оставьте в hold один.`,
  alreadySafe: p =>
    `В безопасном состоянии выход ${p.id} ${p.on ? 'включён' : 'выключен'} и остаётся таким, пока его не переключат. Уберите ${p.key}.`,
  runLength: 'Правило включает выход на время от 100ms до 365d. Измените for.',
  zeroLevel: 'Уровень 0 означает «выключено». Укажите уровень больше 0.',
  notDimmable: p => `Выход ${p.id} только включается и выключается. Уберите level или возьмите драйвер pwm.`,
  neverComes: p => `В «${p.pattern}» указана дата, которой не бывает. Проверьте день и месяц.`,
  notCron: p =>
    `«${p.pattern}» — не шаблон cron${p.cause && ` (${p.cause})`}. Укажите пять полей: минуту, час, день, месяц и день недели, например «30 6 * * mon-fri».`,
  oneEffect: 'В ожидании должно быть ровно одно из that, rises и falls. Вынесите каждое в свой пункт списка.',
  strayBy: 'by относится к rises или falls. Уберите его.',
  binaryEffect: p => `Канал ${p.id} бывает только включён или выключен. Напишите «that: ${p.id}».`,
  noChange: p => `Укажите числом больше 0, насколько должен измениться канал ${p.id}, например «by: 0.5».`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    ruleProblems: typeof en
  }
}

export const problemTexts = defineTexts('ruleProblems', { en, ru })
