import { useTimeZone } from '../state/about.ts'
import { useCell } from '../state/cell.ts'
import { language } from '../state/settings.ts'
import { en, type Screens } from './en/index.ts'
import { Format, kept } from './format.ts'
import { LANGUAGES } from './languages.ts'
import { type Language, spokenFor } from '../../base/language.ts'

export interface Texts extends Screens {
  readonly language: string
  /** The language of devices' names and of rules in words, which the agent has only in these two. */
  readonly spoken: Language
  readonly format: Format
}

const made = new Map<string, Texts>()

export function useTexts(): Texts {
  const chosen = useCell(language)
  const timeZone = useTimeZone()
  return kept(made, [chosen, timeZone], () => {
    // The browser's regional locale is preferred, since it decides between a 12-hour and a 24-hour clock.
    const locale = navigator.languages.find(tag => new RegExp(`^${chosen}-[A-Z]{2}$`).test(tag)) ?? chosen
    const spoken = spokenFor(chosen)
    return {
      ...(LANGUAGES.get(chosen)?.screens ?? en),
      language: chosen,
      spoken,
      format: new Format(locale, timeZone),
    }
  })
}

/** The words for a code. One that this version does not know is shown as it is. */
export function wordFor(words: Readonly<Record<string, string>>, code: string): string {
  return (Object.hasOwn(words, code) && words[code]) || code
}
