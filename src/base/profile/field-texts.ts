/** The texts for a wrong value. They stand apart so that safe-state loads drivers without the loader's. */
import { defineTexts } from '../messages.ts'

const range = ({ min, max }: { min?: number; max?: number }, from: string, to: string): string =>
  `${min === undefined ? '' : ` ${from} ${min}`}${max === undefined ? '' : ` ${to} ${max}`}`

const en = {
  notScalar: (p: { expected: string }) => `Expected ${p.expected}, not a list or a map.`,
  misfit: (p: { text: string; expected: string }) => `"${p.text}" does not fit here. Write ${p.expected}.`,
  text: (p: { most: number }) => `a text of 1 to ${p.most} characters`,
  badSecret: 'The key is empty, or has a space or a non-Latin letter. Copy it again.',
  number: (p: { whole: boolean; min?: number; max?: number }) =>
    `a ${p.whole ? 'whole ' : ''}number${range(p, 'from', 'up to')}`,
  flag: 'yes or no (or on/off, true/false)',
  oneOf: (p: { choices: string }) => `one of: ${p.choices}`,
  nearOr: (p: { near: string; expected: string }) => `${p.near}, if that is what you meant, or ${p.expected}`,
  atLeast: (p: { duration: string }) => `at least ${p.duration}`,
  atMost: (p: { duration: string }) => `at most ${p.duration}`,
  durationOr: (p: { word: string }) => `a duration such as 30s, or ${p.word}`,
  pin: 'a BCM pin number from 0 to 27 (not the position on the header)',
  id: 'an id of up to 40 letters, digits, - and _ that starts with a letter',
  badUrl: (p: { starts: string[] }) =>
    `This is not an address. Write one that starts with ${p.starts.join(' or ')}.`,
  timeOfDay: 'a time of day from 00:00 to 23:59',
  window: 'two different times of day, such as 22:00-07:00',
  amount: 'a number, with its unit if you like',
  otherUnit: (p: { subject: string; actual: string; written: string }) =>
    `${p.subject} is in ${p.actual}, not ${p.written}. Write the number in ${p.actual}.`,
  noUnit: (p: { subject: string; written: string }) =>
    `${p.subject} has no unit. Leave ${p.written} out, or give the channel its unit.`,
  size: 'a size of at least 1MB, such as 500MB or 2GB',
}

const ru: typeof en = {
  notScalar: () => 'Здесь нужно одно значение, а не список или набор ключей.',
  misfit: p => `«${p.text}» здесь не подходит. Напишите ${p.expected}.`,
  text: p => `текст длиной от 1 до ${p.most} символов`,
  badSecret: 'Ключ пуст или содержит пробел либо нелатинскую букву. Скопируйте его заново.',
  number: p => `${p.whole ? 'целое ' : ''}число${range(p, 'от', 'до')}`,
  flag: '«да» или «нет» (либо on/off, true/false)',
  oneOf: p => `одно из значений: ${p.choices}`,
  nearOr: p => `${p.near}, если имелось в виду это, или ${p.expected}`,
  atLeast: p => `не меньше ${p.duration}`,
  atMost: p => `не больше ${p.duration}`,
  durationOr: p => `длительность, например 30s, или ${p.word}`,
  pin: 'номер BCM от 0 до 27 (а не номер контакта на разъёме)',
  id: 'идентификатор, который начинается с буквы: до 40 букв, цифр, знаков - и _',
  badUrl: p => `Это не адрес. Он должен начинаться с ${p.starts.join(' или ')}.`,
  timeOfDay: 'время от 00:00 до 23:59',
  window: 'два разных времени суток, например 22:00-07:00',
  amount: 'число, при желании с единицей измерения',
  otherUnit: p => `${p.subject} измеряется в ${p.actual}, а не в ${p.written}. Напишите число в ${p.actual}.`,
  noUnit: p => `У ${p.subject} нет единицы измерения. Уберите ${p.written} или задайте каналу единицу.`,
  size: 'размер не меньше 1MB, например 500MB или 2GB',
}

declare module '../messages.ts' {
  interface Catalogue {
    fields: typeof en
  }
}

export const fieldTexts = defineTexts('fields', { en, ru })
