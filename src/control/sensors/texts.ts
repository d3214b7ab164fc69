/** Why a channel has no value. */
import { defineTexts } from '../../base/messages.ts'

const comma = (value: number): string => String(value).replace('.', ',')

const en = {
  notRead: 'It has not been read yet.',
  stale: (p: { time: string }) => `No reading has come for ${p.time}.`,
  noValue: 'The driver gave no value.',
  notNumber: 'The driver gave a value that is not a number.',
  faultCode: (p: { value: number }) =>
    `It jumped to ${p.value}, which such sensors send for a fault. Check its power and wiring.`,
  otherUnit: (p: { sent: string; own: string }) =>
    `It sends ${p.sent}, and the channel is in ${p.own || 'no unit'}. Set "unit" to the one that your rules use, such as ${p.sent}.`,
  noProbe: (p: { value: number }) =>
    `It gave ${p.value}, which stands for a missing probe. Check the probe and its wiring.`,
  implausible: (p: { value: number; min: number; max: number }) =>
    `It gave ${p.value}, outside the plausible ${p.min} to ${p.max}. Check the sensor and its wiring.`,
  noAnswer: 'The sensor did not answer. Check its wiring.',
  noReading: (p: { name: string; reason: string }) => `${p.name} gives no reading. ${p.reason}`,
  noChannel: (p: { id: string; known: string }) =>
    `There is no channel "${p.id}". The channels are: ${p.known || 'none'}.`,
}

const ru: typeof en = {
  notRead: 'Показаний ещё не было.',
  stale: p => `Показаний нет уже ${p.time}.`,
  noValue: 'Драйвер не выдал значения.',
  notNumber: 'Драйвер выдал не число.',
  faultCode: p =>
    `Значение скакнуло до ${comma(p.value)}: так эти датчики сообщают о сбое. Проверьте питание и провода.`,
  otherUnit: p =>
    `Датчик присылает ${p.sent}, а канал ${p.own ? `ведётся в ${p.own}` : 'без единицы'}. Задайте в «unit» единицу, которую используют ваши правила, например ${p.sent}.`,
  noProbe: p => `Пришло ${comma(p.value)}, а это значит, что датчика нет. Проверьте датчик и провода.`,
  implausible: p =>
    `Пришло ${comma(p.value)}, а возможны значения от ${comma(p.min)} до ${comma(p.max)}. Проверьте датчик и провода.`,
  noAnswer: 'Датчик не ответил. Проверьте провода.',
  noReading: p => `Нет показаний с датчика «${p.name}». ${p.reason}`,
  noChannel: p => `Канала «${p.id}» нет. Каналы: ${p.known || 'нет'}.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    sensors: typeof en
  }
}

export const texts = defineTexts('sensors', { en, ru })
