/** What keeps an output from running, and what would clear it. Values arrive already worded. */

export interface RestraintPhrases {
  /** Causes, to follow a colon. */
  readonly requires: (condition: string, unknown: boolean) => string
  readonly stopRule: (rule: string, condition: string, unknown: boolean) => string
  readonly locked: (condition: string, time: string) => string
  /** Whole sentences. */
  readonly heldBack: (cause: string) => string
  readonly toMeet: (unknown: boolean) => string
  readonly toOverrule: string
  readonly toUnlock: (name: string) => string
  readonly paused: (time: string, rules: readonly string[]) => string
  readonly resting: (rule: string, time: string) => string
  readonly chattering: string
  readonly silenced: (time: string | undefined) => string
  readonly silencedUntilOver: (name: string) => string
  readonly stillArmed: string
  readonly notPaused: string
}

export const englishRestraints: RestraintPhrases = {
  requires: (condition, unknown) => `it requires ${condition}${unknown ? ', which is not known' : ''}`,
  stopRule: (rule, condition, unknown) =>
    unknown ? `rule ${rule} is waiting for its first reading` : `rule ${rule} forbids it, ${condition}`,
  locked: (condition, time) => `it is locked, because it ran for ${time} without ${condition}`,
  heldBack: cause => `It is held back: ${cause}.`,
  toMeet: unknown => (unknown ? 'Check the sensor.' : 'It can run once that is true.'),
  toOverrule: 'That lasts until the rule ends, unless the owner adds "anyway".',
  toUnlock: name => `Find the cause, then say "unlock the ${name}".`,
  paused: (time, rules) =>
    `Rules are paused for another ${time}${rules.length > 0 ? `, though rule ${rules.join(', ')} wants it` : ''}. Say "back to automatic" to end the pause.`,
  resting: (rule, time) =>
    `Rule ${rule} stopped it, so rules wait another ${time}. Say "back to automatic" to end the wait.`,
  chattering: 'Its input keeps changing, so rules wait until that is steady.',
  silenced: time =>
    `The present cause is silenced${time ? ` for ${time}` : ''}. A new one will still sound it.`,
  silencedUntilOver: name =>
    `That also silenced the ${name}, which stays silent for as long as this cause lasts. A new one will still sound it.`,
  stillArmed: 'It will still sound when there is a cause.',
  notPaused: 'Its rules are not paused.',
}

export const russianRestraints: RestraintPhrases = {
  requires: (condition, unknown) =>
    `${unknown ? 'неизвестно, выполнено ли' : 'не выполнено'} обязательное условие ${condition}`,
  stopRule: (rule, condition, unknown) =>
    unknown ? `правило ${rule} ждёт первого измерения` : `это запрещает правило ${rule}, ${condition}`,
  locked: (condition, time) => `действует блокировка, потому что за ${time} работы не было ${condition}`,
  heldBack: cause => `Запуск невозможен: ${cause}.`,
  toMeet: unknown => (unknown ? 'Проверьте датчик.' : 'Когда оно выполнится, запрет снимется сам.'),
  toOverrule: 'Запрет действует, пока действует правило; владелец может добавить к команде «всё равно».',
  toUnlock: name => `Найдите причину и скажите «разблокируй ${name}».`,
  paused: (time, rules) =>
    `Правила приостановлены ещё на ${time}${rules.length > 0 ? `, хотя этого выхода ждёт правило ${rules.join(', ')}` : ''}. Чтобы снять паузу, скажите «верни в автоматический режим».`,
  resting: (rule, time) =>
    `После остановки по правилу ${rule} правила ждут ещё ${time}. Чтобы не ждать, скажите «верни в автоматический режим».`,
  chattering: 'Входной сигнал всё время меняется, и правила ждут, пока он установится.',
  silenced: time => `Нынешняя причина заглушена${time ? ` на ${time}` : ''}. При новой сигнал включится.`,
  silencedUntilOver: name =>
    `Заодно заглушён сигнал (${name}): он будет молчать, пока сохраняется эта причина. При новой он включится.`,
  stillArmed: 'Если появится причина, сигнал включится.',
  notPaused: 'Правила и так не на паузе.',
}
