/** What a request stored, deleted or left alone, apart from outputs. */

export interface WritePhrases {
  readonly offerToForget: (fact: string) => string
  readonly onlyPartlyMatching: string
  /** `what` is a write's summary, as the owner would be asked to approve it. */
  readonly done: (what: string) => string
  /** It does not say that nothing happened, since a tool that ran out of time may have taken effect. */
  readonly failed: (tool: string, why: string) => string
  readonly nothingChanged: string
}

export const englishWrites: WritePhrases = {
  offerToForget: fact => `Forget “${fact}”?`,
  onlyPartlyMatching: 'I remember nothing with all of those words. These match only in part:',
  done: what => `Done: ${what}`,
  failed: (tool, why) => `The call to ${tool} failed. ${why}`,
  nothingChanged: 'Nothing was saved or changed.',
}

export const russianWrites: WritePhrases = {
  offerToForget: fact => `Забыть запись «${fact}»?`,
  onlyPartlyMatching: 'Записей со всеми этими словами нет. Эти совпадают лишь отчасти:',
  done: what => `Выполнено: ${what}`,
  failed: (tool, why) => `Вызов ${tool} не удался. ${why}`,
  nothingChanged: 'Я ничего не сохранял и не менял.',
}
