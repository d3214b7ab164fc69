import { defineTexts } from '../../base/messages.ts'
import type { NamedPeriod } from '../../assistant/tools/periods.ts'

const en = {
  outOfRange: (p: { value: string; min: string; max: string }) =>
    `This skill takes from ${p.min} to ${p.max}, not ${p.value}.`,
  run: (p: { name: string }) => `Run the skill ${p.name}, which switches outputs?`,
  stepsLeft: 'The rest of the skill was not run.',
  unclear: 'That can be read in more than one way. Say it differently.',
  stillInForce: (p: { name: string; version: number }) =>
    `The skill ${p.name} was edited, but version ${p.version} stays in force. \`hercules-edge skills list\` gives the cause.`,
  doesNotRun: (p: { name: string }) =>
    `The skill ${p.name} does not run. \`hercules-edge skills list\` gives the cause.`,

  inOrder: (p: { steps: string[] }) => p.steps.join(', then '),
  read: (p: { channel: string }) => `read ${p.channel}`,
  tellState: (p: { output: string }) => `tell whether ${p.output} is on`,
  tellRange: (p: { channel: string; period: string }) =>
    `tell the lowest, highest and mean of ${p.channel} ${p.period}`,
  tellRuntime: (p: { output: string; period: string }) => `tell how long ${p.output} ran ${p.period}`,
  tellStatus: 'tell the status',
  tellAlerts: 'list the alerts',
  namedPeriod: (p: { name: NamedPeriod }) => p.name.replace('-', ' '),
  lastPeriod: (p: { time: string }) => `in the last ${p.time}`,
}

const ru: typeof en = {
  outOfRange: p => `Этот навык принимает от ${p.min} до ${p.max}, а не ${p.value}.`,
  run: p => `Выполнить навык ${p.name}? Он переключает выходы.`,
  stepsLeft: 'Остальные шаги навыка не выполнены.',
  unclear: 'Это можно понять по-разному. Скажите иначе.',
  stillInForce: p =>
    `Навык ${p.name} изменён, но продолжает действовать версия ${p.version}. Причину покажет \`hercules-edge skills list\`.`,
  doesNotRun: p => `Навык ${p.name} не работает. Причину покажет \`hercules-edge skills list\`.`,

  inOrder: p => p.steps.join(', затем '),
  read: p => `читать ${p.channel}`,
  tellState: p => `сообщать, включён ли выход ${p.output}`,
  tellRange: p => `сообщать минимум, максимум и среднее для ${p.channel} ${p.period}`,
  tellRuntime: p => `сообщать, сколько работал выход ${p.output} ${p.period}`,
  tellStatus: 'сообщать состояние',
  tellAlerts: 'перечислять оповещения',
  namedPeriod: p =>
    ({
      today: 'за сегодня',
      yesterday: 'за вчера',
      'last-night': 'за прошлую ночь',
      'this-morning': 'за это утро',
      'this-week': 'за эту неделю',
      'last-week': 'за прошлую неделю',
      'this-month': 'за этот месяц',
    })[p.name],
  lastPeriod: p => `за последние ${p.time}`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    skillPackages: typeof en
  }
}

export const texts = defineTexts('skillPackages', { en, ru })
