import { defineTexts } from '../../../base/messages.ts'
import { accusative } from '../../../base/profile/labels.ts'
import { past } from '../../wording/russian.ts'

const en = {
  turn: (p: { output: string; on: boolean; level?: number | undefined }) =>
    `Turn ${p.on ? 'on' : 'off'} ${p.output}${p.level === undefined ? '' : ` at ${p.level}`}`,
  lasting: (p: { time: string }) => ` for ${p.time}`,
  upTo: (p: { time: string }) => ` for up to ${p.time}`,
  unlimited: ' with no time limit',
  forced: ', overruling its stop rules',
  noDevices: 'This agent has no devices.',
  tryThese: ({ examples }: { examples: string[] }) =>
    `You can say: ${examples.map(example => `"${example}"`).join(', ')}.`,
  example: ({ kind, name }: { kind: 'read' | 'switch' | 'why'; name: string }) =>
    ({
      read: `what is the ${name}?`,
      switch: `turn on the ${name} for 20 seconds`,
      why: `why did the ${name} run?`,
    })[kind],
  notPaused: 'Its rules are not paused.',
  unmeasured: ({ quantity, others }: Record<'quantity' | 'others', string>) =>
    `No sensor here measures the ${quantity} of that. There is only: ${others}.`,
  positionUnknown: 'No sensor tells whether it is open or closed.',
  within: 'That is within its limits.',
  exampleOfStatus: 'status',
  exampleOfMemory: 'remember that the spare key is in the shed',
}

const ru: typeof en = {
  turn: p =>
    `${p.on ? 'Включить' : 'Выключить'} выход «${p.output}»${p.level === undefined ? '' : ` (${Math.round(p.level * 100)}%)`}`,
  lasting: p => ` на ${p.time}`,
  upTo: p => ` не дольше чем на ${p.time}`,
  unlimited: ' без ограничения по времени',
  forced: ', вопреки запрещающим правилам',
  noDevices: 'У этого агента нет устройств.',
  tryThese: ({ examples }) => `Можно сказать: ${examples.map(example => `«${example}»`).join(', ')}.`,
  example: ({ kind, name }) =>
    ({
      read: `${name}?`,
      switch: `включи ${accusative(name)} на 20 секунд`,
      why: `сколько сегодня ${past('работал', name)} ${name}?`,
    })[kind],
  notPaused: 'Правила и так не на паузе.',
  unmeasured: ({ quantity, others }) =>
    `Там ${quantity} не измеряется: такого датчика нет. Есть только: ${others}.`,
  positionUnknown: 'Открыто там или закрыто, я не знаю: датчика нет.',
  within: 'Это в заданных пределах.',
  exampleOfStatus: 'статус',
  exampleOfMemory: 'запомни, что запасной ключ в сарае',
}

declare module '../../../base/messages.ts' {
  interface Catalogue {
    deviceReplies: typeof en
  }
}

export const texts = defineTexts('deviceReplies', { en, ru })
