/** The languages in which the agent understands sentences and names devices. Messages can have more. */
export type Language = 'en' | 'ru'

export const spokenFor = (readers: string): Language => (readers === 'ru' ? 'ru' : 'en')

/** Lower case, one kind of apostrophe, and е for ё: the form in which words are compared. */
export function fold(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('ё', 'е')
    .replace(/[’‘ʼ`´]/g, "'")
}

/** The language of most words. Device ids are Latin in any language, so a tie goes to Russian. */
export function languageOf(text: string): Language {
  const russian = text.match(/\p{Script=Cyrillic}+/gu)?.length ?? 0
  const english = text.match(/\p{Script=Latin}[\p{Script=Latin}._-]*/gu)?.length ?? 0
  return russian > 0 && russian >= english ? 'ru' : 'en'
}

/** The form that a Russian noun takes after a whole number: 1 раз, 2 раза, 5 раз. */
export function russianForm(n: number, [one, few, many]: readonly [string, string, string]): string {
  const last = Math.floor(n / 10) % 10 === 1 ? 0 : n % 10
  return last === 1 ? one : [2, 3, 4].includes(last) ? few : many
}
