import { defineTexts } from '../../base/messages.ts'

const anyOf = (language: string, items: string[]): string =>
  new Intl.ListFormat(language, { type: 'disjunction' }).format(Array.from(items, String))

const en = {
  lastRefusal: 'Last refusal',
  simulated: (p: { name: string }) => `${p.name} (simulated)`,
  notListed: 'The broker may not switch it. List it under mqtt.outputs in the profile.',
  retained: 'A retained command is never run. Publish it without retain.',
  heldUp: 'The command was held up on its way, so it was not run. Send it again.',
  tooLong: (p: { most: number }) => `A command has ${p.most} bytes at most.`,
  send: (p: { forms: string[] }) => `Send ${anyOf('en', p.forms)}.`,
  share: (p: { key: string }) => `a ${p.key} from 0 to 100`,
  number: (p: { type: string }) => `a ${p.type}`,
  json: (p: { example: string }) => `JSON such as ${p.example}`,
}

const ru: typeof en = {
  lastRefusal: 'Последний отказ',
  simulated: p => `${p.name} (симуляция)`,
  notListed: 'Брокеру нельзя управлять этим устройством. Впишите его в mqtt.outputs в профиле.',
  retained: 'Команда с флагом retain не выполняется. Опубликуйте её без него.',
  heldUp: 'Команда задержалась в пути и не выполнена. Отправьте её снова.',
  tooLong: p => `Команда слишком длинная: предел в байтах — ${p.most}.`,
  send: p => `Отправьте ${anyOf('ru', p.forms)}.`,
  share: p => `${p.key} от 0 до 100`,
  number: () => 'число',
  json: p => `JSON вида ${p.example}`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    homeAssistant: typeof en
  }
}

export const texts = defineTexts('homeAssistant', { en, ru })
