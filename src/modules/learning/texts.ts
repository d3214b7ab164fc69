import { defineTexts } from '../../base/messages.ts'

const en = {
  learn: (p: { name: string }) => `Learn the skill ${p.name}.`,
  addWording: (p: { name: string }) => `Add a wording to the skill ${p.name}, as a new version.`,
  itWill: (p: { wording: string; steps: string }) => `On "${p.wording}" it will, with no model: ${p.steps}.`,
  range: (p: { name: string; min: string; max: string }) => `{${p.name}} is from ${p.min} to ${p.max}.`,
  anySensor: (p: { name: string }) => `{${p.name}} is any sensor.`,
  anyOutput: (p: { name: string; kinds: string[]; now: string[] }) =>
    `{${p.name}} is any ${p.kinds.join(' or ')} that a model is not denied (now: ${p.now.join(', ')}).`,
  switchesNothing: 'It switches nothing and gives no advice.',
  withoutAsking: (p: { outputs: string[] }) =>
    `It will switch ${p.outputs.join(' and ')} without asking you.`,
  listed: "The wording will be listed in this agent's public manifest.",
  changed: (p: { name: string }) =>
    `${p.name} has changed since this was proposed, so it is left as it is. A new proposal follows.`,
}

const ru: typeof en = {
  learn: p => `Выучить навык ${p.name}.`,
  addWording: p => `Добавить фразу в навык ${p.name}, создав его новую версию.`,
  itWill: p => `По фразе «${p.wording}» он будет без модели ${p.steps}.`,
  range: p => `{${p.name}} — от ${p.min} до ${p.max}.`,
  anySensor: p => `{${p.name}} — любой датчик.`,
  anyOutput: p =>
    `{${p.name}} — любой выход вида ${p.kinds.join(' или ')}, не запрещённый модели (сейчас: ${p.now.join(', ')}).`,
  switchesNothing: 'Он ничего не переключает и не даёт советов.',
  withoutAsking: p => `Он будет переключать ${p.outputs.join(' и ')}, не спрашивая вас.`,
  listed: 'Фраза появится в открытом манифесте этого агента.',
  changed: p =>
    `Навык ${p.name} изменился после этого предложения и оставлен как есть. Придёт новое предложение.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    learning: typeof en
  }
}

export const texts = defineTexts('learning', { en, ru })
