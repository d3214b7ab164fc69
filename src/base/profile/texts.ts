/** What can be wrong with a profile. Each gives the cause, then the fix. */
import { defineTexts } from '../messages.ts'

const QUOTE = 'Put the whole value in "straight quotes".'
const INDENT = 'Line this key up with its neighbours, using spaces, and close every { and [ above it.'
const QUOTE_RU = 'Возьмите всё значение в "прямые кавычки".'
const INDENT_RU = 'Выровняйте ключ с соседними пробелами и закройте все { и [ выше.'
const oneLine = (p: { place: string; text: string; code: string }): string =>
  `${p.place}${p.text} [${p.code}]`.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')

const en = {
  more: (p: { count: number }) => `…and ${p.count} more.`,
  line: oneLine,
  builtIn: 'This line is built in: replace it in your own profile, or set it to null there.',
  misfit: (p: { expected: string | null }) =>
    `This value does not fit here. ${p.expected ? `Expected ${p.expected}.` : 'Check it.'}`,
  badAgentId: (p: { text: string }) =>
    `"${p.text}" cannot be a name on the network. Write up to 40 Latin letters and digits, with - only between them.`,
  badZone: (p: { text: string; example: string }) =>
    `"${p.text}" is not a time zone. Write a region and a city, such as ${p.example}.`,
  severalNames: 'This looks like several names. Write [one, another].',
  longUnit: 'This is too long for a unit. Write up to 16 characters, such as °C.',
  badCalibration:
    'A line needs two or more points with different raw values. Write [[raw, true], [raw, true]].',
  shortStuck: 'This is too short to tell a stuck sensor. Write at least 1m, or off.',
  emptyRange: 'No value fits this range. Write [lowest, highest].',
  binaryScaled: 'This channel is only ever on or off, so it cannot be scaled. Remove this key.',
  onlyLabel: 'A unit is only a label, and this part reads °C. Add "calibrate: [[0, 32], [100, 212]]".',
  minAboveMax: 'min is not below max. Swap them.',
  pinReserved: (p: { gpio: number; job: string }) => `GPIO${p.gpio} belongs to ${p.job}`,
  hatPin: 'the EEPROM that identifies a HAT. Choose a free pin.',
  consolePin: 'the serial console. Choose a free pin, or disable it and write "board: { console: off }".',
  busPin: (p: { bus: string; id: string }) => `${p.bus}, which "${p.id}" uses. Choose a free pin.`,
  i2cBus: 'I²C bus 1',
  serialPort: 'the serial port',
  sharedBus: (p: { name: string }) => `the ${p.name} bus`,
  pinTaken: (p: { gpio: number; by: string; drives: boolean }) =>
    `${p.gpio} already ${p.drives ? 'drives' : 'is read by'} "${p.by}". Choose a free pin.`,
  addressTaken: (p: { by: string; part: string; address: string; bus: number }) =>
    `"${p.by}" already has ${p.part && `${p.part} of `}0x${p.address} on I²C bus ${p.bus}. Choose another, or remove one device.`,
  portTaken: (p: { by: string; name: string }) =>
    `"${p.by}" already has ${p.name}. Give each device its own port.`,
  deviceTaken: (p: { by: string; name: string; option: string }) =>
    `"${p.by}" already has ${p.name}. Give each its own ${p.option}.`,
  emptyFile:
    'The file is empty. Put its text back or, for a profile with nothing in it, write "extends: empty".',
  cutOff: (p: { midLine: boolean }) =>
    `The file ${p.midLine ? 'stops in the middle of a line' : 'has lost its last sections'}, as if it was cut off. Put the rest back or, if it is meant to end there, add a last line such as "# end".`,
  manyDevices: (p: { most: number }) => `One agent takes up to ${p.most} devices. Share them among several.`,
  otherType: (p: { name: string; sensor: boolean }) =>
    `This key is for ${p.sensor ? 'outputs' : 'sensors'}, and ${p.name} is ${p.sensor ? 'a sensor' : 'an output'}. Remove it.`,
  notDriverFile: 'This lists driver files, such as ./my-driver.mjs. Is "devices" meant?',
  driverTaken: (p: { name: string }) => `There is already a driver "${p.name}". Rename this one.`,
  driverFailed: (p: { file: string; cause: string }) => `${p.file} cannot be loaded. ${p.cause}`,
  noDriver: (p: { name: string; fix: string }) => `There is no driver "${p.name}". ${p.fix}`,
  badVariable: 'This is not a whole variable. Write ${NAME} or ${NAME:-default}, or $$ for a dollar sign.',
  unset: (p: { names: string[] }) =>
    `The environment has no value for ${p.names.join(' or ')}. Set it, or give a default: \${${p.names[0]}:-value}.`,
  oneParent: 'Name one built-in profile or file.',
  checkPath: (p: { choices: string }) => `Check the path, or choose from: ${p.choices}.`,
  noProfile: (p: { file: string; fix: string }) =>
    `There is no file ${p.file}, nor such a built-in profile. ${p.fix}`,
  circle: (p: { files: string }) =>
    `This goes in a circle: ${p.files}. Remove one link. A built-in profile is named without ".yaml".`,
  longChain: (p: { most: number }) => `A chain holds up to ${p.most} profiles. Merge some of them.`,
  near: (p: { near: string }) => `Did you mean "${p.near}"?`,
  choose: (p: { choices: string }) => `Choose from: ${p.choices}.`,
  removeIt: 'Remove it.',
  mixedKey: 'This key mixes Latin and Cyrillic letters.',
  noKey: 'There is no such key here.',
  commaInBraces: 'Inside { }, a value with a comma needs quotes.',
  reserved: 'This word is reserved. Choose another.',
  nothingToRemove: (p: { fix: string }) => `There is nothing of this name to remove. ${p.fix}`,
  blankOverride:
    'This has no value. Give it one, delete the line to keep what is inherited, or write null to remove that.',
  twice: (p: { line: number }) => `This key is already on line ${p.line}. Keep one of the two.`,
  notAMap: (p: { list: boolean }) =>
    `Expected a map, not ${p.list ? 'a list. Remove the dashes or [ ], and write' : 'a single value. Write'} "key: value" lines, indented below.`,
  nameTaken: (p: { text: string; rival: string }) =>
    `"${p.text}" already means "${p.rival}". Give each its own name.`,
  manySafeguards: (p: { most: number }) =>
    `An output takes at most ${p.most} of these. Join some with "and".`,
  blank: 'This has no value. Give it one, or delete the line.',
  loneOtherwise: 'otherwise says what happens when expect is not met. Add expect, or remove it.',
  onlySafeOn: 'This limit is only for an output with "safe: on". Add that, or use maxOn and minOff.',
  runConflict: (p: { least: string; most: string }) =>
    `It cannot run for at least ${p.least} and at most ${p.most}. Raise maxOn.`,
  forcesOff: (p: { name: string }) =>
    `With "safe: on", nothing may force this output off. Remove ${p.name}, and limit it with maxOff.`,
  restConflict: (p: { rest: string; longest: string }) =>
    `It cannot rest for ${p.rest} yet be off for at most ${p.longest}. Raise maxOff.`,
  locksItself: 'An output cannot lock itself out. Name another output.',
  locksSafeOn: (p: { target: string }) =>
    `"${p.target}" has "safe: on", so nothing may hold it off. Remove it from here.`,
  locksSensor: (p: { target: string }) => `"${p.target}" is a sensor. Name an output, or write a rule.`,
  noOutput: (p: { name: string; fix: string }) => `There is no output "${p.name}". ${p.fix}`,
  staleTooSoon: (p: { every: string }) =>
    `A reading would go stale before the next one, which comes every ${p.every}. Make maxAge longer than that.`,
  oneChannel: 'This device has one channel. Write its keys directly on the device.',
  severalChannels: (p: { channels: string[]; name: string }) =>
    `This device has several channels: ${p.channels.join(', ')}. Write it under one of them: "channels: { ${p.channels[0]}: { ${p.name}: … } }".`,
  hash: 'The # starts a comment and cuts this value short. Quote the value, or put a space after the #.',
  missingKey: (p: { name: string; choices: string }) =>
    `This key is required. Add "${p.name}:" with ${p.choices ? `one of: ${p.choices}` : 'its value'}.`,
  wrongLength: (p: { length: number }) =>
    `Expected ${p.length} values in [ ], with commas between them. Write decimals with a point.`,
  noChoice: (p: { fix: string }) => `There is no such choice. ${p.fix}`,
  backslash: 'A backslash is special inside "double quotes". Use \'single quotes\'.',
  indent: `The indentation is off, or a bracket is left open. ${INDENT}`,
  firstSign: `A value cannot start with this sign. ${QUOTE}`,
  colonInValue: `Either the value holds ": ", or the next line is indented too far. ${QUOTE} Or line the keys up.`,
  comma:
    'A comma is missing between the entries in { } or [ ], or a value holds ": ". Add the comma, or quote the value.',
  secondDocument: 'A second document starts here. Remove the --- line, or split the file and use extends.',
  tab: 'This line is indented with a tab. Use spaces.',
  noSpace: 'There is no space after the colon. Write "key: value".',
  curlyValue: `Curly quotes do not protect a value. ${QUOTE}`,
  openQuote: 'A quote is opened and never closed. Close it.',
  openBracket: 'A { or [ on or above this line is never closed. Close it.',
  equalsSign: 'A profile is YAML. Write "key: value", not "key = value".',
  notYaml: `This is not valid YAML. Write "key: value", one to a line or inside { }. ${INDENT} Quote a value that starts with a sign.`,
  tooDeep: 'This is nested too deeply. Check the brackets.',
  notSections: 'A profile is a map of sections. Start with a line such as "devices:".',
  manyValues: (p: { most: number; depth: number }) =>
    `A profile holds up to ${p.most} values, ${p.depth} levels deep, with each *alias counted in full. Simplify it.`,
  noAnchor: 'A value that starts with * repeats an &anchor, and none above has this name. Quote it.',
  tag: 'Tags such as !secret are not read. Use ${NAME}, or quote a value that starts with !.',
  keyNotWord: 'A key must be a word. Check the brackets around it.',
  emptyAnchor: 'A value that starts with & names an anchor, and this one is empty. Quote it.',
  curlyComma: 'Curly quotes do not protect a comma or a #. Use "straight quotes".',
  noLanguage: (p: { text: string; choices: string }) =>
    `There are no texts in the language "${p.text}". Write one of: ${p.choices}.`,
  meant: (p: { near?: string; choices: string; several?: boolean }) =>
    p.near ? `Did you mean ${p.near}?` : `Write ${p.several ? 'some' : 'one'} of: ${p.choices}.`,
}

const ru: typeof en = {
  more: p => `…и ещё ${p.count}.`,
  line: oneLine,
  builtIn: 'Это строка встроенного профиля: замените её в своём профиле или задайте там null.',
  misfit: p =>
    `Это значение здесь не подходит. ${p.expected ? `Ожидается ${p.expected}.` : 'Проверьте его.'}`,
  badAgentId: p =>
    `«${p.text}» не может быть именем в сети. Напишите до 40 латинских букв и цифр, дефис — только между ними.`,
  badZone: p => `«${p.text}» — не часовой пояс. Напишите регион и город, например ${p.example}.`,
  severalNames: 'Похоже, здесь несколько названий. Напишите [одно, другое].',
  longUnit: 'Слишком длинная единица измерения. Напишите до 16 символов, например °C.',
  badCalibration:
    'Нужны хотя бы две точки с разными исходными значениями. Напишите [[исходное, верное], [исходное, верное]].',
  shortStuck: 'За такое время не распознать зависший датчик. Напишите не меньше 1m или off.',
  emptyRange: 'В этот диапазон не попадает ни одно значение. Напишите [наименьшее, наибольшее].',
  binaryScaled: 'Этот канал бывает только включён или выключен, пересчитать его нельзя. Удалите ключ.',
  onlyLabel:
    'Единица — это только подпись, а датчик измеряет в °C. Добавьте «calibrate: [[0, 32], [100, 212]]».',
  minAboveMax: 'min не меньше, чем max. Поменяйте их местами.',
  pinReserved: p => `GPIO${p.gpio} занят: ${p.job}`,
  hatPin: 'к нему подключается EEPROM платы расширения HAT. Выберите свободный вывод.',
  consolePin:
    'на нём последовательная консоль. Выберите свободный вывод или отключите консоль и напишите «board: { console: off }».',
  busPin: p => `это ${p.bus} устройства «${p.id}». Выберите свободный вывод.`,
  i2cBus: 'шина I²C 1',
  serialPort: 'последовательный порт',
  sharedBus: p => `шина ${p.name}`,
  pinTaken: p =>
    `Вывод ${p.gpio} уже занят ${p.drives ? 'выходом' : 'датчиком'} «${p.by}». Выберите свободный.`,
  addressTaken: p =>
    `Адрес 0x${p.address}${p.part && ` (${p.part})`} на шине I²C ${p.bus} уже занят устройством «${p.by}». Выберите другой или удалите одно из устройств.`,
  portTaken: p => `Порт ${p.name} уже занят устройством «${p.by}». Каждому устройству нужен свой.`,
  deviceTaken: p => `Устройство «${p.by}» уже использует ${p.name}. Задайте каждому свой ${p.option}.`,
  emptyFile: 'Файл пуст. Верните его текст, а если профиль и должен быть пустым, напишите «extends: empty».',
  cutOff: p =>
    `Файл ${p.midLine ? 'кончается посреди строки' : 'лишился последних разделов'}, как будто его обрезали. Верните остальное, а если так и задумано, добавьте в конце строку вроде «# конец».`,
  manyDevices: p => `У одного агента может быть до ${p.most} устройств. Распределите их между несколькими.`,
  otherType: p =>
    `Это ключ для ${p.sensor ? 'выходов' : 'датчиков'}, а ${p.name} — ${p.sensor ? 'датчик' : 'выход'}. Удалите его.`,
  notDriverFile:
    'Здесь перечисляют файлы драйверов, например ./my-driver.mjs. Может быть, имелось в виду «devices»?',
  driverTaken: p => `Драйвер «${p.name}» уже есть. Переименуйте этот.`,
  driverFailed: p => `Не удаётся загрузить ${p.file}. ${p.cause}`,
  noDriver: p => `Драйвера «${p.name}» нет. ${p.fix}`,
  badVariable:
    'Переменная записана не полностью. Напишите ${NAME} или ${NAME:-значение}, а знак доллара — как $$.',
  unset: p =>
    `В окружении не задано: ${p.names.join(', ')}. Задайте переменную или значение по умолчанию: \${${p.names[0]}:-значение}.`,
  oneParent: 'Укажите один встроенный профиль или файл.',
  checkPath: p => `Проверьте путь или выберите из списка: ${p.choices}.`,
  noProfile: p => `Нет ни файла ${p.file}, ни такого встроенного профиля. ${p.fix}`,
  circle: p =>
    `Получается круг: ${p.files}. Уберите одну из ссылок. Встроенный профиль называют без «.yaml».`,
  longChain: p => `В цепочке может быть до ${p.most} профилей. Объедините некоторые.`,
  near: p => `Может быть, «${p.near}»?`,
  choose: p => `Выберите из списка: ${p.choices}.`,
  removeIt: 'Удалите это.',
  mixedKey: 'В этом ключе смешаны латинские и русские буквы.',
  noKey: 'Такого ключа здесь нет.',
  commaInBraces: 'Внутри { } значение с запятой нужно взять в кавычки.',
  reserved: 'Это слово зарезервировано. Выберите другое.',
  nothingToRemove: p => `Удалять нечего: такого имени нет. ${p.fix}`,
  blankOverride:
    'Значения нет. Задайте его, удалите строку, чтобы оставить унаследованное, или напишите null, чтобы его убрать.',
  twice: p => `Этот ключ уже есть в строке ${p.line}. Оставьте один из двух.`,
  notAMap: p =>
    `Здесь нужен набор ключей, а не ${p.list ? 'список. Уберите дефисы или [ ] и напишите' : 'одно значение. Напишите'} ниже, с отступом, строки «ключ: значение».`,
  nameTaken: p => `«${p.text}» уже означает «${p.rival}». Дайте каждому своё название.`,
  manySafeguards: p => `У выхода их может быть не больше ${p.most}. Объедините некоторые через «and».`,
  blank: 'Значения нет. Задайте его или удалите строку.',
  loneOtherwise:
    'otherwise говорит, что делать, когда не выполнено expect. Добавьте expect или удалите этот ключ.',
  onlySafeOn: 'Этот предел — только для выхода с «safe: on». Добавьте это или используйте maxOn и minOff.',
  runConflict: p => `Нельзя работать не меньше ${p.least} и не больше ${p.most}. Увеличьте maxOn.`,
  forcesOff: p =>
    `При «safe: on» ничто не должно выключать этот выход принудительно. Удалите ${p.name} и ограничьте его через maxOff.`,
  restConflict: p => `Нельзя отдыхать ${p.rest} и быть выключенным не дольше ${p.longest}. Увеличьте maxOff.`,
  locksItself: 'Выход не может блокировать сам себя. Укажите другой выход.',
  locksSafeOn: p =>
    `У «${p.target}» задано «safe: on», поэтому держать его выключенным нельзя. Уберите его отсюда.`,
  locksSensor: p => `«${p.target}» — датчик. Укажите выход или напишите правило.`,
  noOutput: p => `Выхода «${p.name}» нет. ${p.fix}`,
  staleTooSoon: p =>
    `Показание устареет раньше следующего, которое приходит раз в ${p.every}. Сделайте maxAge больше.`,
  oneChannel: 'У этого устройства один канал. Пишите его ключи прямо в устройстве.',
  severalChannels: p =>
    `У этого устройства несколько каналов: ${p.channels.join(', ')}. Перенесите ключ в один из них: «channels: { ${p.channels[0]}: { ${p.name}: … } }».`,
  hash: 'Знак # начинает комментарий и обрезает значение. Возьмите значение в кавычки или поставьте после # пробел.',
  missingKey: p =>
    `Этот ключ обязателен. Добавьте «${p.name}:» и ${p.choices ? `одно из значений: ${p.choices}` : 'его значение'}.`,
  wrongLength: p => `В [ ] нужны значения через запятую, всего ${p.length}. Дроби пишите с точкой.`,
  noChoice: p => `Такого варианта нет. ${p.fix}`,
  backslash: 'Внутри "двойных кавычек" обратная косая черта имеет особый смысл. Используйте \'одинарные\'.',
  indent: `Сбит отступ или не закрыта скобка. ${INDENT_RU}`,
  firstSign: `Значение не может начинаться с этого знака. ${QUOTE_RU}`,
  colonInValue: `Либо в значении есть «: », либо у следующей строки лишний отступ. ${QUOTE_RU} Или выровняйте ключи.`,
  comma:
    'Между элементами в { } или [ ] нет запятой либо в значении есть «: ». Добавьте запятую или возьмите значение в кавычки.',
  secondDocument:
    'Здесь начинается второй документ. Удалите строку --- или разделите файл и используйте extends.',
  tab: 'Отступ в этой строке сделан табуляцией. Используйте пробелы.',
  noSpace: 'После двоеточия нет пробела. Напишите «ключ: значение».',
  curlyValue: `Типографские кавычки не защищают значение. ${QUOTE_RU}`,
  openQuote: 'Кавычка открыта, но не закрыта. Закройте её.',
  openBracket: 'Скобка { или [ в этой строке или выше не закрыта. Закройте её.',
  equalsSign: 'Профиль пишут на YAML: «ключ: значение», а не «ключ = значение».',
  notYaml: `Это не YAML. Пишите «ключ: значение», по одному в строке или внутри { }. ${INDENT_RU} Значение, которое начинается со знака, возьмите в кавычки.`,
  tooDeep: 'Слишком глубокая вложенность. Проверьте скобки.',
  notSections: 'Профиль состоит из разделов. Начните, например, со строки «devices:».',
  manyValues: p =>
    `В профиле может быть до ${p.most} значений и до ${p.depth} уровней вложенности; каждая *ссылка считается целиком. Упростите его.`,
  noAnchor: 'Значение, которое начинается с *, повторяет &якорь, а такого выше нет. Возьмите его в кавычки.',
  tag: 'Теги вроде !secret не читаются. Используйте ${NAME}, а значение, которое начинается с !, возьмите в кавычки.',
  keyNotWord: 'Ключ должен быть словом. Проверьте скобки вокруг него.',
  emptyAnchor: 'Значение, которое начинается с &, задаёт якорь, а он пуст. Возьмите значение в кавычки.',
  curlyComma: 'Типографские кавычки не защищают запятую и #. Используйте "прямые кавычки".',
  noLanguage: p => `Текстов на языке «${p.text}» нет. Напишите одно из значений: ${p.choices}.`,
  meant: p => (p.near ? `Может быть, ${p.near}?` : `Выберите из списка: ${p.choices}.`),
}

declare module '../messages.ts' {
  interface Catalogue {
    profile: typeof en
  }
}

export const texts = defineTexts('profile', { en, ru })
