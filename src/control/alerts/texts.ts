import { defineTexts } from '../../base/messages.ts'

type Wrapped = { alert: string }

const en = {
  repeated: (p: Wrapped) => `Still: ${p.alert}`,
  resolved: (p: Wrapped) => `Resolved: ${p.alert}`,
  withdrawn: (p: Wrapped) => `No longer watched: ${p.alert}`,
  storm: (p: Wrapped & { times: number }) => `${p.alert} (it keeps coming and going: ${p.times} times)`,
  cleared: (p: Wrapped & { times: number }) =>
    `Cleared for now, after coming and going ${p.times} times: ${p.alert}`,
  time: (p: { time: string; since: boolean; clockSet: boolean }) =>
    `${p.since ? 'Since ' : ''}${p.time}${p.clockSet ? '' : ', by a clock that was not set'}`,
  simulated: (p: { name: string }) => `${p.name} (simulated)`,
  noDestination:
    'Alerts go nowhere: you would see one only by looking at the dashboard or the log. Add "alerts: { ntfy: { url: … } }" or a webhook to the profile, or pair a Telegram chat. A hub or MQTT does not pass alerts on.',
  lastRemoved: 'The last destination was removed.',
  farewell:
    'This address was removed from the profile, and will hear no more from this agent. If that is a mistake, put it back under "alerts".',
  notRaised: 'No raised alert has this id. It may have been resolved.',
  damaged: 'The stored message is damaged.',
  badTopic:
    'The address must end with a topic of Latin letters, digits, - and _, as in https://ntfy.sh/my-topic.',
}

const ru: typeof en = {
  repeated: p => `По-прежнему: ${p.alert}`,
  resolved: p => `Устранено: ${p.alert}`,
  withdrawn: p => `Больше не отслеживается: ${p.alert}`,
  storm: p => `${p.alert} (то появляется, то пропадает; повторов: ${p.times})`,
  cleared: p => `Пока прошло (то появлялось, то пропадало; повторов: ${p.times}). Было: ${p.alert}`,
  time: p => `${p.since ? 'С ' : ''}${p.time}${p.clockSet ? '' : ', по невыставленным часам'}`,
  simulated: p => `${p.name} (симуляция)`,
  noDestination:
    'Оповещения никуда не отправляются: их видно только на панели и в журнале. Добавьте в профиль «alerts: { ntfy: { url: … } }» или вебхук либо подключите чат Telegram. Хаб и MQTT оповещения не пересылают.',
  lastRemoved: 'Удалён последний получатель.',
  farewell:
    'Этот адрес удалён из профиля, и сообщений от этого агента больше не будет. Если это ошибка, верните его в раздел «alerts».',
  notRaised: 'Текущего оповещения с таким id нет. Возможно, оно уже закончилось.',
  damaged: 'Сохранённое сообщение повреждено.',
  badTopic:
    'Адрес должен кончаться темой из латинских букв, цифр, знаков - и _, например https://ntfy.sh/my-topic.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    alerts: typeof en
  }
}

export const texts = defineTexts('alerts', { en, ru })
