/** What is wrong with a condition, and how to mend it. */
import { defineTexts } from '../../base/messages.ts'

const en = {
  at: (p: { character: number; quote: string; message: string }) =>
    `${p.quote ? `At character ${p.character}, "${p.quote}"` : 'At the end'}: ${p.message}`,
  tooLong: (p: { most: number }) => `A condition has at most ${p.most} characters. Split the rule.`,
  ruleKey: (p: { key: string }) =>
    `"${p.key}" is not part of a condition. Make it a key of the rule: "${p.key}: …".`,
  expectedOperator: 'Expected "and", "or", a comparison such as < or ==, or the end.',
  constant: 'This never changes. Name a channel or an output.',
  chained: 'Comparisons cannot be chained. Join two with "and": x > 2 and x < 8.',
  thousands: 'Write the number with no thousands mark: 1000 or 1.5.',
  expectedValue: 'Expected a channel, an output, a number, on or off.',
  noFunction: (p: { name: string; known: string }) =>
    `There is no function "${p.name}". Write one of: ${p.known}.`,
  expectedChannel: (p: { kind: string }) => `Expected a channel: ${p.kind}(channel, 10m).`,
  nothingToLearn: (p: { id: string }) => `${p.id} is only on or off, so it has no range to learn. Use "for".`,
  noSpan: (p: { kind: string; id: string }) => `Say over how long: ${p.kind}(${p.id}, 10m).`,
  badSpan: (p: { id: string; every: string; from: string; to: string }) =>
    `${p.id} is read every ${p.every}. Write a time from ${p.from} to ${p.to}.`,
  notCondition: (p: { text: string; isConstant: boolean }) =>
    `${p.text} is a number, not a condition. ${p.isConstant ? 'Write a whole comparison on each side of "and" and "or".' : `Compare it with something: ${p.text} > 30.`}`,
  notNumber: (p: { text: string; isConstant: boolean }) =>
    `${p.text} is on or off, not a number. ${p.isConstant ? 'Write a number here.' : 'Compare it with == on or == off.'}`,
  unclosed: 'Expected ")".',
  tooDeep: (p: { most: number }) => `This is nested more than ${p.most} deep. Simplify it.`,
  needsUnit: (p: { other: string; text: string }) =>
    `${p.other} has a number with a unit. Give ${p.text} one too.`,
  unitInProduct: (p: { text: string; unit: string }) =>
    `${p.text} cannot be converted beside * or /. Write it in the unit that the arithmetic gives, and leave ${p.unit} out.`,
  isOutput: (p: { name: string }) => `"${p.name}" is an output. Name a sensor's channel here.`,
  isSensor: (p: { id: string }) => `"${p.id}" is a sensor and cannot be switched.`,
  noOutput: (p: { id: string }) => `There is no output "${p.id}".`,
  noChannel: (p: { name: string }) => `There is no channel "${p.name}".`,
  related: (p: { related: string[] }) => `Write ${p.related.join(' or ')}.`,
  subtract: 'To subtract, put spaces around the minus.',
  near: (p: { near: string }) => `Did you mean ${p.near}?`,
  addDevice: 'Add it under devices.',
  oneOf: (p: { known: string[]; more: boolean }) =>
    `Write one of: ${p.known.join(', ')}${p.more ? ', …' : '.'}`,
}

const ru: typeof en = {
  at: p => `${p.quote ? `Символ ${p.character}, «${p.quote}»` : 'В конце'}: ${p.message}`,
  tooLong: p => `Символов в условии может быть не больше ${p.most}. Разбейте правило.`,
  ruleKey: p => `«${p.key}» не входит в условие. Сделайте это ключом правила: «${p.key}: …».`,
  expectedOperator: 'Ожидается «and», «or», сравнение вроде < или == либо конец условия.',
  constant: 'Это условие никогда не меняется. Назовите канал или выход.',
  chained: 'Сравнения нельзя писать цепочкой. Соедините их через «and»: x > 2 and x < 8.',
  thousands: 'Пишите число без разделителя тысяч: 1000 или 1.5.',
  expectedValue: 'Ожидается канал, выход, число, on или off.',
  noFunction: p => `Функции «${p.name}» нет. Есть такие: ${p.known}.`,
  expectedChannel: p => `Ожидается канал: ${p.kind}(канал, 10m).`,
  nothingToLearn: p =>
    `Канал ${p.id} бывает только включён или выключен, и обычного диапазона у него нет. Используйте «for».`,
  noSpan: p => `Укажите, за какое время: ${p.kind}(${p.id}, 10m).`,
  badSpan: p => `Канал ${p.id} опрашивается раз в ${p.every}. Укажите время от ${p.from} до ${p.to}.`,
  notCondition: p =>
    `${p.text} — число, а не условие. ${p.isConstant ? 'По обе стороны от «and» и «or» пишите сравнение целиком.' : `Сравните его с чем-нибудь: ${p.text} > 30.`}`,
  notNumber: p =>
    `${p.text} — это on или off, а не число. ${p.isConstant ? 'Здесь нужно число.' : 'Сравните через == on или == off.'}`,
  unclosed: 'Ожидается «)».',
  tooDeep: p => `Вложенность больше ${p.most}. Упростите условие.`,
  needsUnit: p => `В ${p.other} есть число с единицей. Укажите единицу и у ${p.text}.`,
  unitInProduct: p =>
    `Рядом с * или / нельзя пересчитать ${p.text}. Запишите число в единице результата, без ${p.unit}.`,
  isOutput: p => `«${p.name}» — это выход. Здесь нужен канал датчика.`,
  isSensor: p => `«${p.id}» — это датчик, его нельзя переключать.`,
  noOutput: p => `Выхода «${p.id}» нет.`,
  noChannel: p => `Канала «${p.name}» нет.`,
  related: p => `Напишите ${p.related.join(' или ')}.`,
  subtract: 'Для вычитания поставьте пробелы вокруг минуса.',
  near: p => `Может быть, ${p.near}?`,
  addDevice: 'Добавьте его в раздел devices.',
  oneOf: p => `Есть такие: ${p.known.join(', ')}${p.more ? ', …' : '.'}`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    conditions: typeof en
  }
}

export const texts = defineTexts('conditions', { en, ru })
