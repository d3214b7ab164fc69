/** What can be wrong with a trigger. */
import { defineTexts } from '../../base/messages.ts'

const en = {
  manyWordings: (p: { most: number }) => `It has more than ${p.most} wordings. Split it in two.`,
  loneBracket:
    'A bracket has no pair, or a | stands outside brackets. Write {slot}, [optional] or (this | that).',
  manySlots: (p: { most: number }) => `It may have up to ${p.most} slots, each of them once.`,
  noWord: 'Each of its wordings needs a word of its own. Add one.',
  question: 'a question',
  negation: 'a negation',
  later: 'something for later',
}

const ru: typeof en = {
  manyWordings: p => `У фразы больше ${p.most} вариантов. Разделите её на две.`,
  loneBracket:
    'У скобки нет пары, или знак | стоит вне скобок. Пишите {имя}, [необязательное] или (одно | другое).',
  manySlots: p => `Во фразе может быть до ${p.most} подстановок, каждая по одному разу.`,
  noWord: 'В каждом варианте фразы нужно хотя бы одно своё слово. Добавьте его.',
  question: 'вопрос',
  negation: 'отрицание',
  later: 'поручение на потом',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    triggers: typeof en
  }
}

export const texts = defineTexts('triggers', { en, ru })
