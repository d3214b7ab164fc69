/** Why the log has a gap, and what is wrong with a request for it. */
import { defineTexts } from '../../base/messages.ts'

const en = {
  neverReached: (p: { count: number }) => `${p.count} samples never reached the hub.`,
  beganAgain: "The agent's log begins again after this: its card or its data was replaced.",
  stopped: 'The agent was stopped.',
  killed: 'The agent was killed or crashed.',
  powerLost: 'The machine lost power or was reset.',
  wentBack: 'The newest part of the database was lost.',
  diskFull: 'The disk was full, and a restart lost the samples that waited.',
  restored: 'The log was restored from a backup.',
  unsaved: 'Storage failed, and what had not been saved was lost when the agent or the machine went down.',
  clockJumped: (p: { length: string }) => `The clock jumped forward by ${p.length}, or the machine slept.`,
  heldUp: 'The agent was held up, and made no reads.',
  notSaved: (p: { count: number }) => `${p.count} samples could not be saved.`,
  removed: 'The channel was not in the profile.',
  lostBeginning: 'The log up to the end of this gap was lost with the database. When it began is not known.',
  damaged: (p: { count: number; about: boolean }) =>
    `${p.about ? 'About ' : ''}${p.count} samples were in a damaged part of the database.`,
  backupEnds: 'The log was restored from a backup that ends here.',
  noChannel: (p: { id: string; near?: string; ids: string[] }) =>
    `The log has no channel "${p.id}". ${p.near ? `Did you mean ${p.near}?` : `It has: ${p.ids.join(', ') || 'none yet'}.`}`,
  emptyPeriod: 'The period is empty. Give a "from" that is earlier than "to".',
  notBegun: 'The period has not begun: "from" is in the future. Give an earlier one.',
}

const ru: typeof en = {
  neverReached: p => `До хаба не дошло показаний: ${p.count}.`,
  beganAgain: 'После этого журнал агента начинается заново: заменили карту памяти или данные.',
  stopped: 'Агент был остановлен.',
  killed: 'Агент был завершён принудительно или упал.',
  powerLost: 'Пропало питание или был сброс.',
  wentBack: 'Потеряна самая новая часть базы данных.',
  diskFull: 'Диск был заполнен, и при перезапуске пропали показания, ждавшие записи.',
  restored: 'Журнал восстановлен из резервной копии.',
  unsaved: 'Запись не работала, и всё несохранённое пропало, когда остановился агент или выключилась машина.',
  clockJumped: p => `Часы перескочили вперёд на ${p.length}, или машина спала.`,
  heldUp: 'Агент подвис и не опрашивал датчики.',
  notSaved: p => `Не удалось сохранить показаний: ${p.count}.`,
  removed: 'Канала не было в профиле.',
  lostBeginning:
    'Журнал до конца этого пропуска потерян вместе с базой данных. Когда он начинался, неизвестно.',
  damaged: p => `В повреждённой части базы данных было показаний: ${p.about ? 'около ' : ''}${p.count}.`,
  backupEnds: 'Журнал восстановлен из резервной копии, которая здесь кончается.',
  noChannel: p =>
    `В журнале нет канала «${p.id}». ${p.near ? `Может быть, ${p.near}?` : `Его каналы: ${p.ids.join(', ') || 'пока нет'}.`}`,
  emptyPeriod: 'Период пуст: начало должно быть раньше конца.',
  notBegun: 'Период ещё не начался. Укажите более раннее начало.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    history: typeof en
  }
}

export const texts = defineTexts('history', { en, ru })
