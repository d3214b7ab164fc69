import { defineTexts } from '../base/messages.ts'

const en = {
  mendHub: 'Mend it, and restart the hub.',
  noProfileCopy:
    'No copy of the profile is kept, so a mistake in it would stop the next start. Free some disk space.',
  noNetworkCode: 'The program for the network did not load. Install Hercules Edge again.',
  noPort: 'The dashboard and the API are not served, and other agents and the hub cannot be reached.',
  profileRefused: 'The edited profile was not loaded, and the one before it is still in force.',
  outputsHeld: (p: { outputs: string[] }) =>
    `These outputs are not run until it is mended, since their wiring or rules may have changed: ${p.outputs.join(', ')}.`,
  settingsLost: (p: { paths: string[] }) => `These settings could not be kept: ${p.paths.join(', ')}.`,
  partFailed: (p: { name: string }) => `The part "${p.name}" is not working.`,
}

const ru: typeof en = {
  mendHub: 'Исправьте его и перезапустите хаб.',
  noProfileCopy:
    'Копия профиля не сохранена, поэтому ошибка в нём сорвёт следующий запуск. Освободите место на диске.',
  noNetworkCode: 'Сетевая часть программы не загрузилась. Установите Hercules Edge заново.',
  noPort: 'Панель и API не работают, связи с другими агентами и хабом нет.',
  profileRefused: 'Изменённый профиль не загружен, действует прежний.',
  outputsHeld: p =>
    `Пока он не исправлен, эти выходы не управляются, потому что могли измениться их подключение или правила: ${p.outputs.join(', ')}.`,
  settingsLost: p => `Эти настройки сохранить не удалось: ${p.paths.join(', ')}.`,
  partFailed: p => `Часть «${p.name}» не работает.`,
}

declare module '../base/messages.ts' {
  interface Catalogue {
    host: typeof en
  }
}

export const texts = defineTexts('host', { en, ru })
