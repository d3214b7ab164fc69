import { defineTexts } from '../../base/messages.ts'

const en = {
  refused: "Some of the profile's tools are refused.",
  run: (p: { name: string; values: string }) => `Run ${p.name} with ${p.values}`,
  folderClosed: (p: { code: string }) =>
    `The tool's folder cannot be opened (${p.code}). Create it, and let the agent's user in.`,
  overlaps: (p: { what: string }) =>
    `The tool's folder overlaps ${p.what}, which no tool may reach. Give it a folder of its own.`,
  profile: 'the profile',
  dataFolder: 'the data folder',
  onPath: 'a folder on PATH',
  agentsCode: "the agent's code",
  secretInArgs: 'A command is given no secrets. Take the key out of its args.',
  noProgram: "The tool's program is missing or not executable. Check its path, and run chmod +x on it.",
  noBubblewrap:
    'Commands run only under bubblewrap, which is not installed. It needs Linux: sudo apt install bubblewrap.',
  noReason: 'it gave no reason',
  cannotIsolate: (p: { said: string }) =>
    `Bubblewrap cannot isolate a command here (${p.said}). It needs version 0.8 or later, and user namespaces: check sysctl user.max_user_namespaces, and that no container or RestrictNamespaces= forbids them. Under the hercules-edge service, add the drop-in in docs/reference/installation.md.`,
}

const ru: typeof en = {
  refused: 'Часть инструментов из профиля отклонена.',
  run: p => `Выполнить ${p.name} с параметрами ${p.values}`,
  folderClosed: p =>
    `Папка инструмента не открывается (${p.code}). Создайте её и дайте доступ пользователю агента.`,
  overlaps: p =>
    `Папка инструмента пересекается с ${p.what}, а туда инструментам нельзя. Выделите ему отдельную папку.`,
  profile: 'профилем',
  dataFolder: 'папкой данных',
  onPath: 'папкой из PATH',
  agentsCode: 'кодом агента',
  secretInArgs: 'Командам не передают секреты. Уберите ключ из args.',
  noProgram:
    'Программа инструмента не найдена или не запускается. Проверьте путь и выполните для неё chmod +x.',
  noBubblewrap:
    'Команды выполняются только в bubblewrap, а он не установлен. Нужен Linux: sudo apt install bubblewrap.',
  noReason: 'причина не названа',
  cannotIsolate: p =>
    `Bubblewrap не может изолировать команду (${p.said}). Нужны версия 0.8 или новее и пользовательские пространства имён: проверьте sysctl user.max_user_namespaces и то, что их не запрещает контейнер или RestrictNamespaces=. Для службы hercules-edge добавьте настройку из docs/reference/installation.md.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    declaredTools: typeof en
  }
}

export const texts = defineTexts('declaredTools', { en, ru })
