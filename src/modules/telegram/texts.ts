import { defineTexts } from '../../base/messages.ts'

const en = {
  paired: (p: { name: string }) =>
    `This chat is paired with ${p.name}. Its alerts and approvals will come here.`,
  agentHelp:
    'Write a question or a command, or use:\n/status: readings and outputs\n/alerts: what is wrong now',
  hubHelp:
    '/status: the fleet\n/alerts: what is wrong now\n/ask AGENT TEXT: a question or a command for one agent',
  groupHelp: (p: { bot: string }) => `In a group, start with /ask@${p.bot}, or reply to one of my messages.`,
  notAddressed: 'Nothing was changed: a plain /ask may be meant for another device, so it can only read.',
  askStatus: 'status',
  askAlerts: 'any alerts?',
  late: 'This message reached me late, so nothing was changed. If it was a command that you still want, send it again.',
  latePress: 'Your press may have reached me late, so nothing was changed. Press again if you still want it.',
  cutOff: 'I was restarted while working on this, and have not run it again. Check whether it was done.',
  edited: 'An edited message is not run. Send it as a new one.',
  forwarded: 'A forwarded message is not run. Write it yourself.',
  onlyText: 'I read only text.',
  tooLong: (p: { most: number }) => `This is over ${p.most} characters. Say it more briefly.`,
  onlyOwner: 'Only the owner can do this.',
  info: 'ℹ️ Notice',
  warning: '⚠️ Warning',
  critical: '🚨 Critical',
  resolved: '✅ Resolved',
  withdrawn: 'ℹ️ No longer watched',
  acknowledge: 'Acknowledge',
  acknowledged: 'Acknowledged: no more reminders.',
  alertOver: 'This alert is over.',
  needsApproval: '❓ Needs your approval',
  approve: 'Approve',
  reject: 'Reject',
  approved: '✅ Approved',
  rejected: '❌ Rejected',
  noLongerWaits: 'This no longer waits for a decision.',
  noAgents: 'No agent has linked to this hub yet.',
  online: 'online',
  silentSince: (p: { time: string }) => `silent since ${p.time}`,
  alertCount: (p: { count: number }) => `alerts: ${p.count}`,
  noAlerts: 'No alerts are raised.',
  shutOut: (p: { name: string; error: string; id: number }) =>
    `Alerts do not reach the Telegram chat "${p.name}". ${p.error}. Let the bot back in, or run: hercules-edge telegram unpair ${p.id}`,
  badToken: "Telegram refuses the bot's token. Get it from @BotFather, and put it in telegram.token.",
  hasWebhook:
    'The Telegram bot has a webhook, so its messages go elsewhere. Delete the webhook, or give this device a bot of its own.',
  otherReader:
    "Another program is reading the Telegram bot's messages. Stop it, or give this device a bot of its own.",
  notSetUp:
    'Telegram is not set up. Add "telegram: { token: … }" to the profile, with a token from @BotFather.',
  cannotPair: (p: { problem: string }) => `No chat can be paired now. ${p.problem}`,
  tooManyChats: (p: { most: number }) => `${p.most} chats are paired. Unpair one, or use a group.`,
  noSuchChat: 'No paired chat has this id. List them with: hercules-edge telegram',
  unpairNotSaved:
    'The chat is unpaired, but that could not be saved, so a restart may undo it. Free some space.',
  notPaired: 'The chat is no longer paired.',
  noAnswerYet: 'Telegram has not answered yet.',
  askedForPause: 'Telegram asked for a pause.',
  notBotApi: (p: { status: number }) => `What answered HTTP ${p.status} is not Telegram's Bot API.`,
  answered: (p: { status: number; description: string }) => `Telegram answered ${p.status}: ${p.description}`,
  unreachable: (p: { cause: string }) => `Telegram cannot be reached (${p.cause}).`,
  tooSlow: 'no answer in time',
  notBotToken:
    'This is not a bot token. Copy all of it from @BotFather: digits, a colon, then about 35 characters.',
  badServer: "Write only the server's address, as in http://127.0.0.1:8081. The token goes in token.",
}

const ru: typeof en = {
  paired: p => `Чат подключён: ${p.name}. Сюда будут приходить оповещения и запросы на одобрение.`,
  agentHelp:
    'Напишите вопрос или команду, или выберите:\n/status: показания и выходы\n/alerts: текущие оповещения',
  hubHelp:
    '/status: все агенты\n/alerts: текущие оповещения\n/ask АГЕНТ ТЕКСТ: вопрос или команда одному агенту',
  groupHelp: p => `В группе начинайте с /ask@${p.bot} или отвечайте на моё сообщение.`,
  notAddressed:
    'Ничего не изменено: /ask без имени может относиться к другому устройству, поэтому он только читает.',
  askStatus: 'статус',
  askAlerts: 'есть тревоги?',
  late: 'Сообщение дошло с опозданием, поэтому ничего не изменено. Если это команда и она ещё нужна, отправьте её снова.',
  latePress: 'Нажатие могло дойти с опозданием, поэтому ничего не изменено. Если нужно, нажмите ещё раз.',
  cutOff: 'Работу над этим прервал перезапуск, и повтора не было. Проверьте, выполнено ли это.',
  edited: 'Изменённое сообщение не выполняется. Отправьте его заново.',
  forwarded: 'Пересланное сообщение не выполняется. Напишите его сами.',
  onlyText: 'Я понимаю только текст.',
  tooLong: p => `Здесь больше ${p.most} знаков. Напишите короче.`,
  onlyOwner: 'Это может только владелец.',
  info: 'ℹ️ Сообщение',
  warning: '⚠️ Внимание',
  critical: '🚨 Критично',
  resolved: '✅ Устранено',
  withdrawn: 'ℹ️ Больше не отслеживается',
  acknowledge: 'Принято',
  acknowledged: 'Принято: напоминаний больше не будет.',
  alertOver: 'Это оповещение уже закончилось.',
  needsApproval: '❓ Нужно ваше одобрение',
  approve: 'Одобрить',
  reject: 'Отклонить',
  approved: '✅ Одобрено',
  rejected: '❌ Отклонено',
  noLongerWaits: 'Решение больше не требуется.',
  noAgents: 'К этому хабу ещё не подключался ни один агент.',
  online: 'на связи',
  silentSince: p => `молчит с ${p.time}`,
  alertCount: p => `оповещений: ${p.count}`,
  noAlerts: 'Оповещений нет.',
  shutOut: p =>
    `Оповещения не доходят до чата Telegram «${p.name}». ${p.error}. Верните бота в чат или выполните: hercules-edge telegram unpair ${p.id}`,
  badToken: 'Telegram не принимает токен бота. Получите его у @BotFather и впишите в telegram.token.',
  hasWebhook:
    'У бота Telegram задан вебхук, и его сообщения уходят туда. Удалите вебхук или заведите этому устройству отдельного бота.',
  otherReader:
    'Сообщения бота Telegram читает другая программа. Остановите её или заведите этому устройству отдельного бота.',
  notSetUp: 'Telegram не настроен. Добавьте в профиль «telegram: { token: … }» с токеном от @BotFather.',
  cannotPair: p => `Сейчас подключить чат нельзя. ${p.problem}`,
  tooManyChats: p => `Подключено чатов: ${p.most}, и это предел. Отключите один или заведите группу.`,
  noSuchChat: 'Подключённого чата с таким id нет. Список покажет команда: hercules-edge telegram',
  unpairNotSaved:
    'Чат отключён, но это не удалось сохранить, и перезапуск может его вернуть. Освободите место.',
  notPaired: 'Этот чат больше не подключён.',
  noAnswerYet: 'Telegram ещё не ответил.',
  askedForPause: 'Telegram попросил сделать паузу.',
  notBotApi: p => `Ответ с кодом HTTP ${p.status} пришёл не от Telegram Bot API.`,
  answered: p => `Telegram ответил кодом ${p.status}: ${p.description}`,
  unreachable: p => `Нет связи с Telegram (${p.cause}).`,
  tooSlow: 'ответ не пришёл вовремя',
  notBotToken:
    'Это не токен бота. Скопируйте его у @BotFather целиком: цифры, двоеточие и ещё около 35 символов.',
  badServer: 'Напишите только адрес сервера, например http://127.0.0.1:8081. Токен задают в token.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    telegram: typeof en
  }
}

export const texts = defineTexts('telegram', { en, ru })
