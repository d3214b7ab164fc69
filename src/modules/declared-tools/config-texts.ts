import { defineTexts } from '../../base/messages.ts'
import { PATH_RULE } from './paths.ts'

const BODY = `'{"text": {message}}'`

const en = {
  badName: 'Write up to 40 Latin letters, digits, - and _, starting with a letter.',
  relativePath: 'This is not a whole path. Start it with /, or with ${HOME}/ for ~/.',
  badCaller: 'This is not a caller. Write peer:ID, hub:ID or key:NAME, or peer:all.',
  badHeaderName: "Write a header's name in Latin letters, digits and -.",
  ownHeader: 'The agent sets this header itself. Remove it.',
  badHeaderValue: 'It is empty, or has a line break or a non-Latin letter. Copy it again.',
  unquotedBody: `Put the JSON in single quotes, as in body: ${BODY}.`,
  longBody: 'The body is over 8192 characters. Shorten it.',
  nameTaken: 'A built-in tool has this name. Choose another.',
  manyTools: (p: { most: number }) => `A profile can declare ${p.most} tools. Remove some.`,
  idleByModel: (p: { file: boolean }) =>
    `byModel governs only a tool that changes something. ${p.file ? 'Remove it.' : 'Add "changes: yes", or remove it.'}`,
  argumentInHost:
    'No argument may stand in the host or the port. Write them out, and declare one tool for each host.',
  badUrl: 'This is not an address. Start it with http:// or https://, and write a space as %20.',
  bodyInGet: 'A GET request has no body. Add "method: POST", or remove it.',
  notJson: 'This is not JSON. Write it like \'{"text": {message}}\', with double quotes.',
  fileInList: 'A tool that lists takes no file. Remove it.',
  badFile: `A tool cannot reach this file. ${PATH_RULE}`,
  shell:
    'This program would run its arguments as commands. Put the commands in an executable script, and name that.',
  noFolder: 'A command can change only its own folder. Add "folder:".',
  argumentAsOption:
    'An argument here could choose the option. Write --option={name}, or the option and "{name}" as two items.',
  declareIt: (p: { name: string }) => `Declare it under arguments, or write {{${p.name}}} for the text.`,
  noArgument: (p: { name: string; fix: string }) => `There is no argument {${p.name}}. ${p.fix}`,
  unusedArgument: (p: { name: string }) =>
    `Nothing uses this argument. Write {${p.name}} where it goes, or remove it.`,
  minAboveMax: 'min is above max. Swap them.',
  noChoices: 'There is nothing to choose from. List the choices.',
  badDefault: "The default is outside this argument's limits. Change either.",
  replaceable: (p: { name: string; folder: string }) =>
    `This lies in the folder of ${p.name}, which could replace it. Move it out of ${p.folder}.`,
}

const ru: typeof en = {
  badName: 'Напишите до 40 латинских букв, цифр, знаков - и _, начиная с буквы.',
  relativePath: 'Это не полный путь. Начните его с /, а вместо ~/ пишите ${HOME}/.',
  badCaller: 'Здесь указывают, кто вызывает: peer:ID, hub:ID, key:ИМЯ или peer:all.',
  badHeaderName: 'Напишите имя заголовка латинскими буквами, цифрами и дефисами.',
  ownHeader: 'Этот заголовок агент задаёт сам. Удалите его.',
  badHeaderValue: 'Значение пусто или содержит перенос строки либо нелатинскую букву. Скопируйте его заново.',
  unquotedBody: `Возьмите JSON в одинарные кавычки, например body: ${BODY}.`,
  longBody: 'Тело запроса длиннее 8192 символов. Сократите его.',
  nameTaken: 'Так называется встроенный инструмент. Выберите другое имя.',
  manyTools: p => `В профиле можно объявить до ${p.most} инструментов. Удалите лишние.`,
  idleByModel: p =>
    `byModel действует только на инструмент, который что-то меняет. ${p.file ? 'Удалите этот ключ.' : 'Добавьте «changes: yes» или удалите этот ключ.'}`,
  argumentInHost:
    'В имени узла и в порте аргументов быть не может. Впишите их явно и объявите по инструменту на каждый узел.',
  badUrl: 'Это не адрес. Начните его с http:// или https://, а пробел пишите как %20.',
  bodyInGet: 'У запроса GET нет тела. Добавьте «method: POST» или удалите этот ключ.',
  notJson: `Это не JSON. Пишите так, с двойными кавычками: ${BODY}.`,
  fileInList: 'Инструменту, который выводит список, файл не нужен. Удалите этот ключ.',
  badFile:
    'Этот файл инструменту недоступен. Укажите путь от папки, например notes/may.txt: без / в начале и без частей, которые начинаются с точки.',
  shell:
    'Эта программа выполнит свои аргументы как команды. Поместите команды в исполняемый скрипт и укажите его.',
  noFolder: 'Команда может менять только свою папку. Добавьте «folder:».',
  argumentAsOption:
    'Аргумент в этом месте мог бы выбрать опцию. Напишите --option={name} или опцию и "{name}" двумя элементами.',
  declareIt: p => `Объявите его в arguments, а чтобы получить сам текст, напишите {{${p.name}}}.`,
  noArgument: p => `Аргумента {${p.name}} нет. ${p.fix}`,
  unusedArgument: p => `Этот аргумент нигде не используется. Впишите {${p.name}} куда нужно или удалите его.`,
  minAboveMax: 'min больше, чем max. Поменяйте их местами.',
  noChoices: 'Выбирать не из чего. Перечислите варианты.',
  badDefault: 'Значение по умолчанию выходит за пределы этого аргумента. Измените одно или другое.',
  replaceable: p =>
    `Это лежит в папке инструмента ${p.name}, и он мог бы это подменить. Вынесите из ${p.folder}.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    toolsConfig: typeof en
  }
}

export const texts = defineTexts('toolsConfig', { en, ru })
