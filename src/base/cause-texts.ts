/** The texts that say why a file, a duration or a delivery was refused or failed. */
import { defineTexts } from './messages.ts'

const SAVE_AS = 'Save it as plain text in UTF-8.'
const SAVE_AS_RU = 'Сохраните его как обычный текст в UTF-8.'

const en = {
  longDuration: (p: { most: number }) =>
    `This is not a duration: it is over ${p.most} characters. Write one such as 1h 30m.`,
  noUnit: (p: { text: string }) =>
    `"${p.text}" has no unit. Write ${p.text}s for seconds, ${p.text}m for minutes or ${p.text}h for hours.`,
  notDuration: (p: { text: string }) =>
    `"${p.text}" is not a duration. Write a number and a unit, such as 30s, 5m, 1h 30m or 7d (at most 100y).`,
  richText: (p: { path: string }) =>
    `${p.path} is rich text (RTF). ${SAVE_AS} In TextEdit, choose Format > Make Plain Text.`,
  notAFile: (p: { path: string; folder: boolean }) =>
    `${p.path} is ${p.folder ? 'a folder' : 'a device or a pipe'}. Name a file.`,
  largeFile: (p: { path: string; size: number; most: number }) =>
    `${p.path} has ${p.size} bytes, and the limit is ${p.most}. Check that it is the right file.`,
  noFile: (p: { path: string }) => `There is no file ${p.path}. Check its name and folder.`,
  unreadable: (p: { path: string; cause: string }) =>
    `${p.path} cannot be read (${p.cause}). Check its owner and permissions.`,
  badEncoding: (p: { name: string; encoding: string; line: number }) =>
    `${p.name} is not valid ${p.encoding} on line ${p.line}: it is in an older encoding, such as Windows-1251 ("ANSI"), or is damaged. ${SAVE_AS}`,
  notText: (p: { name: string }) =>
    `${p.name} is not plain text: it may be a document, a spreadsheet, UTF-16 with no byte-order mark, or damaged. ${SAVE_AS}`,
  largeReply: (p: { most: number }) => `The reply is over ${p.most} bytes.`,
  refused: (p: { status: number }) => `The receiver answered HTTP ${p.status}. Check its address and token.`,
  noAnswer: 'No answer in time.',
  zeroDuration: 'The duration must be more than zero.',
  tooDeep: (p: { most: number }) => `The JSON is nested more than ${p.most} deep. Flatten it.`,
  unknownField: (p: { field: string }) => `${p.field} is not a known field. Remove it.`,
  missingField: (p: { field: string }) => `${p.field} is missing.`,
  /** `said` is valibot's own sentence. */
  misfit: (p: { said: string; received: string; expected: string }) => p.said,
}

const ru: typeof en = {
  longDuration: p => `Это не длительность: здесь больше ${p.most} символов. Напишите, например, 1h 30m.`,
  noUnit: p =>
    `У «${p.text}» нет единицы. Напишите ${p.text}s для секунд, ${p.text}m для минут или ${p.text}h для часов.`,
  notDuration: p =>
    `«${p.text}» — не длительность. Напишите число и единицу: 30s, 5m, 1h 30m или 7d (не больше 100y).`,
  richText: p =>
    `Файл ${p.path} сохранён в формате RTF. ${SAVE_AS_RU} В TextEdit выберите «Формат > Конвертировать в простой текст».`,
  notAFile: p => `${p.path} — это ${p.folder ? 'папка' : 'устройство или канал'}. Укажите файл.`,
  largeFile: p =>
    `Размер файла ${p.path} в байтах — ${p.size}, а предел — ${p.most}. Проверьте, тот ли это файл.`,
  noFile: p => `Файла ${p.path} нет. Проверьте имя и папку.`,
  unreadable: p => `Файл ${p.path} не читается (${p.cause}). Проверьте его владельца и права доступа.`,
  badEncoding: p =>
    `В строке ${p.line} файла ${p.name} не ${p.encoding}: он в старой кодировке, например Windows-1251 («ANSI»), или повреждён. ${SAVE_AS_RU}`,
  notText: p =>
    `${p.name} — не обычный текст: это может быть документ, таблица, UTF-16 без метки порядка байтов или повреждённый файл. ${SAVE_AS_RU}`,
  largeReply: p => `Ответ слишком велик: предел в байтах — ${p.most}.`,
  refused: p => `Получатель ответил кодом HTTP ${p.status}. Проверьте его адрес и токен.`,
  noAnswer: 'Ответ не пришёл вовремя.',
  zeroDuration: 'Длительность должна быть больше нуля.',
  tooDeep: p => `Вложенность JSON больше ${p.most}. Упростите его.`,
  unknownField: p => `Поля ${p.field} не бывает. Удалите его.`,
  missingField: p => `Не хватает поля ${p.field}.`,
  misfit: p => `Значение ${p.received} здесь не подходит.${p.expected && ` Ожидается: ${p.expected}.`}`,
}

declare module './messages.ts' {
  interface Catalogue {
    causes: typeof en
  }
}

export const causes = defineTexts('causes', { en, ru })
