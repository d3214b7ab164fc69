import { clearedInRussian, parseCleared } from '../../../base/protocol/cleared-wording.ts'
import type { agent as english } from '../en/agent.ts'
import { plural } from '../plural.ts'

export const agent: typeof english = {
  chat: {
    empty: 'Спросите или дайте команду',
    emptyHint: 'Обычные фразы работают без модели и без интернета, по-русски и по-английски.',
    examples: ['Статус', 'Что ты умеешь?', 'Есть тревоги?'],
    log: 'Разговор',
    message: 'Сообщение',
    send: 'Отправить',
    thinking: 'Ждём ответа…',
    again: 'Запросить ответ ещё раз',
    bySkill: skill => `навык ${skill}`,
    byModel: 'модель',
    noModel: 'без модели',
    via: agents => `через ${agents}`,
    fates: {
      approved: 'Одобрено',
      rejected: 'Отклонено и не выполнено',
      expired: 'Истекло и не выполнено',
      gone: 'Больше не ждёт решения',
    },
    decidedElsewhere: agent =>
      `Решение принимается в панели агента ${agent}. Итог будет виден там, а не здесь.`,
    review: 'Рассмотреть',
  },
  alerts: {
    raised: 'Сейчас',
    past: 'Раньше',
    none: 'Сейчас оповещений нет',
    noneHint:
      'Здесь появятся сбой датчика или оповещение от правила. Выход показания за норму сразу виден на главной, а здесь — только если он затянется: через 15 минут или в течение часа, если за показанием следит правило.',
    text({ message }) {
      const cleared = parseCleared(message)
      return cleared ? clearedInRussian(cleared.times, cleared.cause) : message
    },
    severities: { critical: 'Критично', warning: 'Внимание', info: 'К сведению' },
    acknowledge: 'Принять к сведению',
    acknowledged: 'Принято к сведению',
    lasted: time => `длилось ${time}`,
    nowhere: 'Оповещения никуда не отправляются',
    nowhereHint:
      'Их можно увидеть, только заглянув сюда. Добавьте ntfy или вебхук в раздел «alerts» профиля либо подключите чат в Telegram. Хаб и MQTT оповещения не пересылают.',
    delivery: 'Ещё не доставлено',
    waiting: plural('ru', { one: '# сообщение ждёт', few: '# сообщения ждут', other: '# сообщений ждут' }),
    lost: plural('ru', { other: 'потеряно: #' }),
  },
  approvals: {
    none: 'Ничто не ждёт решения',
    noneHint:
      'Новое правило, новый навык, незнакомый агент или команда модели будут ждать здесь вашего решения.',
    kinds: {
      action: 'Запрос модели',
      rule: 'Новое правило',
      skill: 'Навык',
      import: 'Импорт',
      peer: 'Незнакомый агент',
    },
    expires: time => `Истекает через ${time}`,
    approve: 'Одобрить',
    reject: 'Отклонить',
    command: (name, on) => `${on ? 'Включить' : 'Выключить'} «${name}»`,
    forTime: time => `На ${time}`,
    forLongest: time => `На ${time}, дольше нельзя`,
    backtest: 'Что оно сделало бы',
    runs: 'Запусков',
    total: 'Всего',
    alerts: 'Оповещений',
  },
  rules: {
    none: 'Правил пока нет',
    noneHint:
      'Добавьте правило в раздел «rules» профиля. Если подключена модель, можно просто описать его в чате.',
    states: {
      idle: 'Следит',
      pending: 'Скоро сработает',
      active: 'Действует',
      unknown: 'Ждёт показаний',
      failed: 'Сбой датчика',
      suspended: 'Приостановлено',
      waiting: 'Ждёт решения',
    },
    fired: time => `Сработало: ${time}`,
    next: time => `Следующий раз: ${time}`,
    missed: time => `Пропущено: ${time}`,
    waitingFor: names => `Ждёт: ${names}`,
    fromProfile: 'Из профиля',
    approved: 'Одобрено вами',
    remove: 'Удалить',
    confirm: 'Удалить правило',
  },
  skills: {
    packages: 'Ваши навыки',
    builtIn: 'Встроенные',
    none: 'Своих навыков пока нет',
    noneHint: 'Навык учит агента новой фразе. Чтобы создать его, выполните:',
    version: version => `Версия ${version}`,
    switches: 'Управляет устройствами',
    notInForce: 'Не действует',
    test: 'Запустить тесты',
    passed: (passed, all) => `Пройдено тестов: ${passed} из ${all}`,
    remove: 'Удалить',
    confirm: 'Удалить все версии',
  },
  memory: {
    facts: 'Факты',
    add: 'Что запомнить',
    example: 'Посеяно 3 марта',
    from: agent => `От агента ${agent}`,
    remember: 'Запомнить',
    none: 'Пока ничего не запомнено',
    noneHint:
      'Добавьте факт выше или скажите в чате «запомни, что …». Он останется личным, пока вы им не поделитесь.',
    share: 'Видно другим агентам',
    forget: 'Забыть',
    confirm: 'Забыть навсегда',
  },
}
