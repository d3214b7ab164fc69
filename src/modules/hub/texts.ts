import { defineTexts } from '../../base/messages.ts'

const en = {
  silent: (p: { id: string; since: string }) =>
    `${p.id} has been silent since ${p.since}. Check its power and network.`,
  manySilent: (p: { count: number }) =>
    `Many agents fell silent together (${p.count} so far). Check the network. "hercules-edge fleet" lists them.`,
  noLink: (p: { id: string }) => `${p.id} has no link to the hub now.`,
  noTrace:
    'No agent shows this trace. It may be old, or its agents are offline or do not grant the hub logs.',
  noAgent: (p: { id: string }) => `No agent "${p.id}" is in the fleet. List them with: hercules-edge fleet`,
  longChart: (p: { days: number }) => `A hub charts up to ${p.days} days. Ask for less, or ask the agent.`,
}

const ru: typeof en = {
  silent: p => `Агент ${p.id} молчит с ${p.since}. Проверьте его питание и сеть.`,
  manySilent: p =>
    `Сразу много агентов замолчало (пока ${p.count}). Проверьте сеть. Их список даёт «hercules-edge fleet».`,
  noLink: p => `У агента ${p.id} сейчас нет связи с хабом.`,
  noTrace:
    'Этого запроса нет ни у одного агента. Возможно, он старый, либо агенты не на связи или не открыли хабу свои журналы.',
  noAgent: p => `Хаб не знает агента «${p.id}». Список агентов даёт команда hercules-edge fleet`,
  longChart: p =>
    `Хаб строит график не больше чем за ${p.days} сут. Выберите период короче или откройте сам агент.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    hub: typeof en
  }
}

export const texts = defineTexts('hub', { en, ru })
