import { storedCell } from './cell.ts'

export const LANGUAGES = ['en', 'ru'] as const
export const THEMES = ['auto', 'light', 'dark'] as const

export type Language = (typeof LANGUAGES)[number]

export const language = storedCell('language', (stored): Language => {
  const wanted = [stored, ...navigator.languages.map(tag => tag.split('-')[0])]
  return wanted.flatMap(code => LANGUAGES.filter(known => known === code))[0] ?? 'en'
})

export const theme = storedCell('theme', stored => THEMES.find(known => known === stored) ?? 'auto')

/** Keeps the page's own language and colours as the settings say. */
export function applySettings(): void {
  const prefersDark = matchMedia('(prefers-color-scheme: dark)')
  const apply = (): void => {
    const automatic = prefersDark.matches ? 'dark' : 'light'
    document.documentElement.dataset.theme = theme.value === 'auto' ? automatic : theme.value
    document.documentElement.lang = language.value
  }
  prefersDark.addEventListener('change', apply)
  theme.subscribe(apply)
  language.subscribe(apply)
  apply()
}
