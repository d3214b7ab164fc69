/** What can be wrong with a package's folder, files and tests. */
import { defineTexts } from '../../base/messages.ts'

const en = {
  twins: (p: { name: string; twin: string }) => `There are both ${p.name} and ${p.twin}. Keep one.`,
  addedTxt: (p: { misnamed: string; file: string }) =>
    `An editor added .txt to ${p.misnamed}. Rename it to ${p.file}.`,
  link: (p: { path: string }) => `${p.path} is a link. Put a copy in its place.`,
  unreadable: (p: { folder: string; cause: string }) =>
    `${p.folder} cannot be read (${p.cause}). Check its owner and permissions.`,
  notPlain: 'A file of the skill is not plain text.',
  badStore: (p: { cause: string }) =>
    `The skills folder cannot be used (${p.cause}). Check its free space and its owner.`,
  badName: (p: { name: string }) =>
    `${p.name} cannot name a skill. Use up to 40 small Latin letters, digits, - and _, starting with a letter: evening-check.`,
  builtInName: (p: { name: string }) => `${p.name} is a built-in capability. Give the skill another name.`,
  tooLarge: (p: { bytes: number; most: number }) =>
    `The skill has ${p.bytes} bytes, and the limit is ${p.most}. Shorten its files.`,
  noFile: (p: { file: string }) => `${p.file} is missing. \`skills new\` makes an example.`,
  longPrompt: (p: { most: number }) => `prompt.md is over ${p.most} characters. Shorten it.`,
  noTest: (p: { switches: boolean }) =>
    `Add a test in which the skill ${p.switches ? 'switches something' : 'answers'}.`,
  strayDevice: 'skill.json has no such device. Remove it here.',

  notJson: (p: { fix: string }) => `This is not valid JSON. ${p.fix}`,
  checkSigns: 'Check its brackets, commas and quotes.',
  emptyFile: 'The file is empty.',
  endsEarly: 'The file ends too early. Close every ", { and [.',
  curlyQuotes: 'JSON takes only "straight double quotes".',
  fence: 'Remove the lines of ``` around it.',
  comment: 'JSON has no comments. Put notes in README.md.',
  invisible: 'There is an invisible character or a special space. Type the line again.',
  openQuote: 'A quote is opened and not closed on this line.',
  lastComma: 'Remove the comma before this closing bracket.',
  decimalComma: 'Write a fraction with a point: 0.5.',
  noComma: 'A comma or a colon is missing before this.',
  bareWord: 'Put text and keys in "double quotes", and write true and false in small letters.',
  keyTwice: 'This key is given twice. Keep one.',
  missing: 'It is missing.',
  noField: (p: { near: string }) =>
    `There is no such field. ${p.near ? `Did you mean ${p.near}?` : 'Check its spelling, or remove it.'}`,
  empty: 'It is empty.',
  long: (p: { most: number }) => `It is over ${p.most} characters. Shorten it.`,
  notOneLine: 'Keep it to one line of plain text.',
  manyEntries: (p: { most: number }) => `It has over ${p.most} entries. Remove some.`,
  badKey: 'Name it in Latin letters, digits and _.',

  noTrigger: 'Give it a trigger in "en" or "ru".',
  stepsOrPrompt: 'A skill has either "steps" or a prompt.md. Give it one of them.',
  modelAnswers: 'With a prompt.md, the model answers. Remove "answer".',
  unknownInPrompt: (p: { name: string }) =>
    `prompt.md uses {${p.name}}. Add it under "parameters" or "devices".`,
  nameTwice: 'A device has this name too. Rename one.',
  notRising: 'Put "min", "default" and "max" in rising order.',
  leftOut: (p: { text: string; name: string; device: boolean }) =>
    `"${p.text}" leaves out {${p.name}}. Add it, or ${p.device ? 'move it to "devices"' : 'give it a "default"'}.`,
  conditional: (p: { text: string }) =>
    `"${p.text}" reads as a condition. Give each step that switches an "if", or reword it.`,
  notAnOrder: (p: { text: string; doubt: string }) =>
    `"${p.text}" reads as ${p.doubt}, and this skill switches at once. Word it as a plain order.`,
  noTool: (p: { tool: string }) => `Add ${p.tool} to "tools".`,
  unnamedOutput: (p: { output: string }) => `It switches ${p.output}, which the skill does not name.`,
  notDimmable: (p: { output: string }) => `Give ${p.output} "dimmable": true, or leave out "level".`,
  needsUnit: (p: { cause: string }) =>
    `${p.cause} A channel is a number if it has a "unit", and otherwise on or off.`,
  outputInAnswer: (p: { slot: string }) =>
    `An answer may not speak of an output. Remove {${p.slot}}: the agent says itself what outputs do.`,
  loneBrace: 'A brace has no pair.',
  numberInAnswer:
    'A number in an answer could pass for a reading. Use {name.value}, or a parameter with a "default".',
  readFirst: (p: { name: string }) => `Read {${p.name}} first, in a "read" step that has no "if".`,
  declare: (p: { type: string }) =>
    `Declare the ${p.type} under "devices" and write its name in braces, so that it fits any agent.`,
  wrongType: (p: { name: string; types: string[] }) => `{${p.name}} must be of type ${p.types.join(' or ')}.`,
  undeclared: (p: { name: string; near: string }) =>
    `{${p.name}} is not under "parameters" or "devices". ${p.near ? `Did you mean {${p.near}}?` : 'Add it.'}`,
  badTerm: 'Write a reading as {soil.value}, and a parameter as {limit}.',
  presentOnly: 'A skill compares present readings only.',
  noReading: 'Compare a reading: {soil.value} < 30.',

  takesIt: 'The skill takes this sentence, and should not.',
  noMatch: 'No trigger accounts for the whole sentence.',
  builtInTakes: (p: { name: string }) => `The built-in skill ${p.name} takes this sentence.`,
  otherStatus: (p: { status: string; wanted: string; answer: string }) =>
    `The status is ${p.status}, not ${p.wanted}${p.answer ? `: ${p.answer}` : '.'}`,
  otherSwitching: (p: { done: string; wanted: string }) =>
    `It switched ${p.done}, and should switch ${p.wanted}.`,
  switching: (p: { output: string; on: boolean; level: string; time: string }) =>
    `${p.output} ${p.on ? 'on' : 'off'}${p.level && ` at ${p.level}`}${p.time && ` for ${p.time}`}`,
  nothing: 'nothing',
  notInAnswer: (p: { missing: string; text: string }) => `"${p.missing}" is not in: ${p.text}`,
  notAllowed: (p: { output: string; code: string }) =>
    `The guard does not allow what is given for ${p.output} (${p.code}).`,
}

const ru: typeof en = {
  twins: p => `Есть и ${p.name}, и ${p.twin}. Оставьте один файл.`,
  addedTxt: p => `Редактор добавил .txt к имени ${p.misnamed}. Переименуйте файл в ${p.file}.`,
  link: p => `${p.path} — это ссылка. Замените её копией.`,
  unreadable: p => `Папка ${p.folder} не читается (${p.cause}). Проверьте её владельца и права доступа.`,
  notPlain: 'Один из файлов навыка — не обычный текст.',
  badStore: p => `Папка навыков недоступна (${p.cause}). Проверьте её владельца и свободное место.`,
  badName: p =>
    `${p.name} не годится как имя навыка. Нужно до 40 строчных латинских букв, цифр, - и _, первая — буква: evening-check.`,
  builtInName: p => `Имя ${p.name} занято встроенной возможностью. Назовите навык иначе.`,
  tooLarge: p => `Размер навыка в байтах — ${p.bytes}, а предел — ${p.most}. Сократите его файлы.`,
  noFile: p => `Нет файла ${p.file}. Образец создаёт команда \`skills new\`.`,
  longPrompt: p => `В prompt.md больше ${p.most} символов. Сократите его.`,
  noTest: p => `Добавьте тест, в котором навык ${p.switches ? 'что-нибудь переключает' : 'отвечает'}.`,
  strayDevice: 'В skill.json такого устройства нет. Удалите его отсюда.',

  notJson: p => `Это не JSON. ${p.fix}`,
  checkSigns: 'Проверьте скобки, запятые и кавычки.',
  emptyFile: 'Файл пуст.',
  endsEarly: 'Файл обрывается. Закройте все ", { и [.',
  curlyQuotes: 'Допустимы только "прямые двойные кавычки".',
  fence: 'Удалите строки с ``` вокруг текста.',
  comment: 'Комментарии недопустимы. Перенесите заметки в README.md.',
  invisible: 'Здесь невидимый символ или особый пробел. Наберите строку заново.',
  openQuote: 'В этой строке не закрыта кавычка.',
  lastComma: 'Удалите запятую перед закрывающей скобкой.',
  decimalComma: 'Пишите дробь с точкой: 0.5.',
  noComma: 'Перед этим местом пропущена запятая или двоеточие.',
  bareWord: 'Возьмите текст и ключи в "двойные кавычки", а true и false пишите строчными буквами.',
  keyTwice: 'Этот ключ указан дважды. Оставьте один.',
  missing: 'Это поле обязательно.',
  noField: p =>
    `Такого поля нет. ${p.near ? `Может быть, ${p.near}?` : 'Проверьте написание или удалите его.'}`,
  empty: 'Здесь пусто.',
  long: p => `Здесь больше ${p.most} символов. Сократите текст.`,
  notOneLine: 'Нужна одна строка обычного текста.',
  manyEntries: p => `Здесь больше ${p.most} элементов. Удалите лишние.`,
  badKey: 'В имени допустимы латинские буквы, цифры и _.',

  noTrigger: 'Добавьте фразу в "en" или "ru".',
  stepsOrPrompt: 'У навыка должны быть либо "steps", либо prompt.md. Оставьте что-то одно.',
  modelAnswers: 'Когда есть prompt.md, отвечает модель. Удалите "answer".',
  unknownInPrompt: p => `В prompt.md есть {${p.name}}. Добавьте это имя в "parameters" или "devices".`,
  nameTwice: 'Так же названо устройство. Переименуйте одно из двух.',
  notRising: 'Значения "min", "default" и "max" должны идти по возрастанию.',
  leftOut: p =>
    `Во фразе «${p.text}» нет {${p.name}}. Добавьте это имя или ${p.device ? 'перенесите его в "devices"' : 'задайте ему "default"'}.`,
  conditional: p =>
    `Фраза «${p.text}» звучит как условие. Добавьте "if" каждому переключающему шагу или измените её.`,
  notAnOrder: p =>
    `Фраза «${p.text}» звучит как ${p.doubt}, а навык переключает сразу. Сделайте её прямой командой.`,
  noTool: p => `Добавьте ${p.tool} в "tools".`,
  unnamedOutput: p => `Шаг переключает выход ${p.output}, который в навыке не назван.`,
  notDimmable: p => `Укажите для ${p.output} "dimmable": true или уберите "level".`,
  needsUnit: p => `${p.cause} Канал с "unit" — это число, а без него — «включено» или «выключено».`,
  outputInAnswer: p => `В ответе нельзя упоминать выход. Уберите {${p.slot}}: о выходах агент сообщает сам.`,
  loneBrace: 'У фигурной скобки нет пары.',
  numberInAnswer:
    'Число в ответе можно принять за показание. Используйте {name.value} или параметр с "default".',
  readFirst: p => `Сначала прочитайте {${p.name}} шагом "read" без "if".`,
  declare: p =>
    `Объявите устройство типа ${p.type} в "devices" и пишите его имя в фигурных скобках, чтобы навык подошёл любому агенту.`,
  wrongType: p => `У {${p.name}} должен быть тип ${p.types.join(' или ')}.`,
  undeclared: p =>
    `Имени {${p.name}} нет ни в "parameters", ни в "devices". ${p.near ? `Может быть, {${p.near}}?` : 'Добавьте его.'}`,
  badTerm: 'Показание пишется как {soil.value}, а параметр — как {limit}.',
  presentOnly: 'Навык сравнивает только текущие показания.',
  noReading: 'Сравните показание: {soil.value} < 30.',

  takesIt: 'Навык принимает эту фразу, а не должен.',
  noMatch: 'Ни одна фраза навыка не совпадает с ней целиком.',
  builtInTakes: p => `Эту фразу принимает встроенный навык ${p.name}.`,
  otherStatus: p => `Получен статус ${p.status}, а не ${p.wanted}${p.answer ? `: ${p.answer}` : '.'}`,
  otherSwitching: p => `Навык переключил: ${p.done}. Ожидалось: ${p.wanted}.`,
  switching: p =>
    `${p.output} ${p.on ? 'вкл.' : 'выкл.'}${p.level && ` с уровнем ${p.level}`}${p.time && ` на ${p.time}`}`,
  nothing: 'ничего',
  notInAnswer: p => `Слов «${p.missing}» нет в тексте: ${p.text}`,
  notAllowed: p => `Защита не допускает состояние, заданное для ${p.output} (${p.code}).`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    skillProblems: typeof en
  }
}

export const problems = defineTexts('skillProblems', { en, ru })
