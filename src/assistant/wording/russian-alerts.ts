import { clearedInRussian, parseCleared } from '../../base/protocol/cleared-wording.ts'
import type { Phrases } from './phrases.ts'

/** The agent's own troubles, by their keys. */
const HEADLINES: readonly (readonly [key: RegExp, headline: string])[] = [
  [/^channel:(.+)$/, 'Датчик $1 не даёт показаний'],
  [/^outage$/, 'Агент долго не работал'],
  [/^output:(.+)$/, 'Выход $1 не переключается'],
  [/^rule:(.+):refused:(.+)$/, 'Правило $1 не может переключить выход $2'],
  [/^rule:(.+):missed$/, 'Правило $1 пропустило запуск по расписанию'],
  [/^rule:(.+):loop$/, 'Правило $1 зациклилось и приостановлено'],
  [/^proposed-rule:(.+)$/, 'Правило $1 приостановлено: изменился профиль'],
  [/^skill:(.+)$/, 'Ошибка в навыке $1'],
  [/^profile:invalid$/, 'Изменённый профиль не загружен'],
  [/^alerts:nowhere$/, 'Оповещения больше никуда не отправляются'],
  [/^storage:failing$/, 'Данные не сохраняются'],
  [/^storage:damaged$/, 'База данных повреждена или удалена, записи могли пропасть'],
  [/^tools:unusable$/, 'Инструмент из профиля не работает'],
  [/^llm:budget$/, 'Исчерпан суточный запас токенов'],
  [/^llm:.+$/, 'Модель недоступна'],
  [/^mesh:same-id$/, 'У другого агента такой же id'],
  [/^mesh:clone:(.+)$/, 'В сети две копии агента $1'],
  [/^dashboard:https$/, 'Неполадка с HTTPS'],
  [/^telegram:.+$/, 'Неполадка с ботом Telegram'],
]

export const russianAlert: Phrases['alert'] = ({ key, message, russian }) => {
  if (russian !== undefined) return russian
  const cleared = parseCleared(message)
  return cleared ? clearedInRussian(cleared.times, headlined(key, cleared.cause)) : headlined(key, message)
}

/** The cause and the fix quote drivers, the kernel and other programs, so they follow the headline as they are. */
function headlined(key: string, message: string): string {
  const known = HEADLINES.find(([pattern]) => pattern.test(key))
  return known ? `${key.replace(...known)}. Подробности: ${message}` : message
}
