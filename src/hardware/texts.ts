/** Trouble with the keeper, an owner's own driver or the simulation. */
import { defineTexts } from '../base/messages.ts'

const SEE = 'See docs/guides/write-a-driver.md.'
const SEE_RU = 'См. docs/guides/write-a-driver.md.'
const EXPORT = 'export default ({ defineDriver, option }) => defineDriver({ … })'

const en = {
  exitStatus: (p: { status: string }) => `exit status ${p.status}`,
  keeperSilent: 'it did not answer',
  keeperLost: (p: { cause: string }) =>
    `The keeper, which makes the outputs safe if the agent fails, was lost (${p.cause}). The agent is starting another.`,
  noKeeper: (p: { cause: string }) =>
    `The keeper cannot be started (${p.cause}). If the agent is killed or frozen, its outputs stay as they are. Install hercules-edge again; with npm, that needs a C compiler (docs/reference/outputs.md#the-keeper).`,
  badHold: (p: { id: string; binary: boolean }) =>
    `${p.id} takes ${p.binary ? '0 or 1' : 'a finite number'}.`,
  noChannel: (p: { typed: string; near?: string; ids: string[] }) =>
    `There is no channel "${p.typed}". ${p.near ? `Did you mean ${p.near}?` : `There are: ${p.ids.join(', ') || 'none'}.`}`,
  unplugged: 'The sensor is unplugged (simulated).',
  notAsync: 'write() must not be async or return a promise: the output has to have moved when it returns',
  badOpen: (p: { shape: string }) => `open() must return ${p.shape}`,
  notDriver: (p: { wrong: string }) => `Its default export is not a driver: check ${p.wrong}. ${SEE}`,
  noDriverFile: (p: { file: string }) =>
    `There is no ${p.file}. The path starts at the profile that names it.`,
  badImport: `Node cannot find hercules-edge from its folder. Remove the import and write: ${EXPORT}`,
  badRead: (p: { name: string }) => `read() must return values by name, such as { ${p.name}: 1 }`,
  callFailed: (p: { name: string; cause: string }) => `${p.name}() failed (${p.cause})`,
  wrongAnswer: (p: { name: string; wrong: string }) => `${p.name}() gave a wrong answer: check ${p.wrong}`,
  wholeAnswer: 'what it returns',
  mistake: (p: { name: string; problem: string }) => `In the driver "${p.name}", ${p.problem}. ${SEE}`,
}

const ru: typeof en = {
  exitStatus: p => `код выхода ${p.status}`,
  keeperSilent: 'он не отвечал',
  keeperLost: p =>
    `Пропал процесс-сторож, который при сбое агента переводит выходы в безопасное состояние (${p.cause}). Агент запускает новый.`,
  noKeeper: p =>
    `Процесс-сторож не запускается (${p.cause}). Если агент упадёт или зависнет, выходы останутся как есть. Установите hercules-edge заново; при установке через npm нужен компилятор C (docs/reference/outputs.md#the-keeper).`,
  badHold: p => `Для ${p.id} нужно ${p.binary ? '0 или 1' : 'конечное число'}.`,
  noChannel: p =>
    `Канала «${p.typed}» нет. ${p.near ? `Может быть, ${p.near}?` : `Каналы: ${p.ids.join(', ') || 'нет'}.`}`,
  unplugged: 'Датчик отключён (симуляция).',
  notAsync:
    'write() не может быть асинхронной или возвращать промис: к её возврату выход уже должен переключиться',
  badOpen: p => `open() должна возвращать ${p.shape}`,
  notDriver: p => `Его экспорт по умолчанию — не драйвер: проверьте ${p.wrong}. ${SEE_RU}`,
  noDriverFile: p => `Файла ${p.file} нет. Путь отсчитывается от профиля, в котором он указан.`,
  badImport: `Из его папки Node не находит hercules-edge. Уберите import и напишите: ${EXPORT}`,
  badRead: p => `read() должна возвращать значения по именам, например { ${p.name}: 1 }`,
  callFailed: p => `сбой в ${p.name}() (${p.cause})`,
  wrongAnswer: p => `${p.name}() дала неверный ответ: проверьте ${p.wrong}`,
  wholeAnswer: 'возвращаемое значение',
  mistake: p => `В драйвере «${p.name}»: ${p.problem}. ${SEE_RU}`,
}

declare module '../base/messages.ts' {
  interface Catalogue {
    hardware: typeof en
  }
}

export const texts = defineTexts('hardware', { en, ru })
