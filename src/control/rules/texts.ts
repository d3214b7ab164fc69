import { defineTexts } from '../../base/messages.ts'
import { onOrOff } from '../../base/profile/labels.ts'

type Summary = { name: string; kind: 'avg' | 'min' | 'max' | 'rate' | 'anomaly'; span: string }

const en = {
  missed: (p: { rule: string; time: string; outputs: string[] }) =>
    `Rule ${p.rule} missed its run at ${p.time}, so it did not switch ${p.outputs.join(', ')}. To let a run start late, give the rule "missed: 2h".`,
  loop: (p: { rule: string; output: string }) =>
    `Rule ${p.rule} is suspended: it reads ${p.output}, which rules were switching in a loop. Add "for" or change the condition, then reload the profile.`,
  blind: (p: { channel: string; cause: string; rules: string[] }) =>
    `${p.channel} gives no reading.${sentence(p.cause)} Rules that use this sensor: ${p.rules.join(', ')}.`,
  damaged: (p: { names: string[] }) =>
    `Part of what the rules had saved was damaged, and is forgotten: ${p.names.join(', ')}. Check your pauses and your rules from words, and the SD card.`,
  notADay: (p: { text: string }) =>
    `"${p.text}" is not a day. Write mon, a range such as mon-fri, weekdays or weekends.`,
  noDay: 'Name at least one day, or leave the key out.',
  skipOrLateness: 'skip, or how late a run may still start, such as 2h',
  itemCount: (p: { most: number }) => `Write from 1 to ${p.most} items here, or leave the key out.`,
  tooMany: (p: { most: number }) => `A profile has at most ${p.most} rules. Remove some.`,
  bySchedule: 'by its schedule',
  noReading: 'no reading',
  timeUp: 'its time was up',
  silenced: 'silenced',
  handedBack: 'manual control ended',
  reloaded: 'the rule was changed',
  looped: 'the rule was suspended',
  summary: (p: Summary) =>
    `${p.name}, ${{ avg: 'mean of', min: 'lowest in', max: 'highest in', rate: 'change over', anomaly: 'deviation over' }[p.kind]} ${p.span}`,
  state: (p: { on: boolean; opens: boolean; name?: string | undefined }): string =>
    p.opens ? (p.on ? 'open' : 'closed') : p.on ? 'on' : 'off',
}

const ru: typeof en = {
  missed: p =>
    `Правило ${p.rule} пропустило запуск в ${p.time} и не переключило: ${p.outputs.join(', ')}. Чтобы разрешить запуск с опозданием, добавьте в правило «missed: 2h».`,
  loop: p =>
    `Правило ${p.rule} приостановлено: оно читает выход «${p.output}», который правила переключали по кругу. Добавьте for или измените условие и перезагрузите профиль.`,
  blind: p =>
    `Нет показаний: ${p.channel}.${sentence(p.cause)} Этот датчик нужен правилам: ${p.rules.join(', ')}.`,
  damaged: p =>
    `Часть сохранённого состояния правил повреждена и забыта: ${p.names.join(', ')}. Проверьте паузы, правила, заданные словами, и SD-карту.`,
  notADay: p => `«${p.text}» — не день недели. Напишите пн, диапазон вроде пн-пт, будни или выходные.`,
  noDay: 'Назовите хотя бы один день или уберите этот ключ.',
  skipOrLateness: 'skip или допустимое опоздание запуска, например 2h',
  itemCount: p => `Укажите здесь от 1 до ${p.most} элементов или уберите этот ключ.`,
  tooMany: p => `Правил в профиле может быть не больше ${p.most}. Удалите лишние.`,
  bySchedule: 'по расписанию',
  noReading: 'нет показаний',
  timeUp: 'время вышло',
  silenced: 'сигнал заглушён',
  handedBack: 'ручное управление закончилось',
  reloaded: 'правило изменено',
  looped: 'правило приостановлено',
  summary: p =>
    `${p.name}, ${{ avg: 'среднее', min: 'минимум', max: 'максимум', rate: 'изменение', anomaly: 'отклонение' }[p.kind]} за ${p.span}`,
  // A state with no name beside it is neuter.
  state: ({ name = 'оно', opens, on }) => onOrOff({ name, opens }, on),
}

function sentence(text: string): string {
  return text && ` ${text.replace(/\.?$/, '.')}`
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    rules: typeof en
  }
}

export const texts = defineTexts('rules', { en, ru })
