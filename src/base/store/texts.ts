/** What the owner is told when records cannot be saved, or are lost. */
import { defineTexts } from '../messages.ts'

const EVERYTHING = 'the log of readings, past switchings and alerts, remembered facts, API keys and pairings'
const EVERYTHING_RU =
  'журнал показаний, прошлые переключения и оповещения, запомненные факты, ключи API и сопряжения'

const en = {
  lowered: (p: { setting: string; from: string; to: string }) =>
    `${p.setting} was lowered from ${p.from} to ${p.to}. Records beyond that will be given up a week after the change. To keep them, set it back before then.`,
  full: (p: { folder: string }) =>
    `The disk that holds ${p.folder} is full. Limits, schedules, actions and alerts are saved in room kept for them, but samples wait in memory, where a restart loses them. Free some space.`,
  failing: (p: { folder: string; cause: string }) =>
    `Nothing can be saved in ${p.folder} (${p.cause}). Rules and limits still work, and records wait in memory. Free some space, check who owns the files, or replace the card.`,
  displacing: (p: { folder: string }) =>
    `The disk that holds ${p.folder} is still full, so the oldest actions are being deleted to save new ones. Free some space.`,
  lost: (p: { count: number }) => `${p.count} records could not be saved and are lost.`,
  readings: 'readings',
  switchings: 'past switchings',
  alerts: 'alerts',
  facts: 'remembered facts',
  keys: 'API keys and pairings',
  otherRecords: 'other records',
  gone: (p: { path: string }) =>
    `${p.path} is gone or empty, so a new one was started. All its records are lost: ${EVERYTHING}.`,
  wentBack: (p: { path: string; saves: number }) =>
    `The newest records are missing from ${p.path}: it lacks the last ${p.saves} of its saves. Its -wal file was damaged or deleted, or an older copy was put back.`,
  damaged: (p: { kept: string }) => `The database was damaged, and is kept as ${p.kept}.`,
  notCopied: `Its records could not be copied, so any of these may be lost: ${EVERYTHING}.`,
  nothingRead: `Nothing in it could be read, so all its records are lost: ${EVERYTHING}.`,
  allCopied: 'Every record in it was copied.',
  partlyLost: (p: { kinds: string[] }) =>
    `Some or all of these may be lost: ${p.kinds.join(', ')}. All that could be read was copied.`,
  restore:
    'If you have a backup, stop the agent and run "hercules-edge restore FILE". That goes back to the time of the backup.',
  checkCard: 'Check the SD card and the power supply.',
  checkFailed: 'The check found damage.',
  diskFull: 'the disk is full',
  stalled: 'the card does not answer',
  notSaved: (p: { cause: string }) =>
    `This could not be saved for certain (${p.cause}). Free some space or replace the card, then try again.`,
  stopping: 'the agent is stopping',
}

const ru: typeof en = {
  lowered: p =>
    `Значение ${p.setting} уменьшено с ${p.from} до ${p.to}. Записи сверх этого пропадут через неделю после изменения. Чтобы их сохранить, верните прежнее значение.`,
  full: p =>
    `Диск, на котором лежит ${p.folder}, заполнен. Пределы, расписания, действия и оповещения сохраняются в запасное место, а показания ждут в памяти и пропадут при перезапуске. Освободите место.`,
  failing: p =>
    `В ${p.folder} ничего не сохраняется (${p.cause}). Правила и пределы работают, записи ждут в памяти. Освободите место, проверьте владельца файлов или замените карту.`,
  displacing: p =>
    `Диск, на котором лежит ${p.folder}, по-прежнему заполнен, поэтому самые старые действия удаляются ради новых. Освободите место.`,
  lost: p => `Не удалось сохранить записи, потеряно: ${p.count}.`,
  readings: 'показания',
  switchings: 'прошлые переключения',
  alerts: 'оповещения',
  facts: 'запомненные факты',
  keys: 'ключи API и сопряжения',
  otherRecords: 'прочие записи',
  gone: p => `Файл ${p.path} пропал или пуст, поэтому начат новый. Потеряны все записи: ${EVERYTHING_RU}.`,
  wentBack: p =>
    `В ${p.path} нет самых новых записей; пропало сохранений: ${p.saves}. Его файл -wal повреждён или удалён, либо вернули старую копию.`,
  damaged: p => `База данных была повреждена и оставлена под именем ${p.kept}.`,
  notCopied: `Скопировать записи не удалось, поэтому могли пропасть ${EVERYTHING_RU}.`,
  nothingRead: `Прочитать не удалось ничего, потеряны все записи: ${EVERYTHING_RU}.`,
  allCopied: 'Все записи из неё скопированы.',
  partlyLost: p =>
    `Частично или полностью могли пропасть ${p.kinds.join(', ')}. Всё, что удалось прочитать, скопировано.`,
  restore:
    'Если есть резервная копия, остановите агента и выполните «hercules-edge restore ФАЙЛ». Данные вернутся к моменту её создания.',
  checkCard: 'Проверьте карту памяти и блок питания.',
  checkFailed: 'Проверка нашла повреждения.',
  diskFull: 'диск заполнен',
  stalled: 'карта памяти не отвечает',
  notSaved: p =>
    `Не удалось надёжно сохранить (${p.cause}). Освободите место или замените карту и повторите.`,
  stopping: 'агент останавливается',
}

declare module '../messages.ts' {
  interface Catalogue {
    store: typeof en
  }
}

export const texts = defineTexts('store', { en, ru })
