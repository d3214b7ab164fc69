import { storedCell } from './cell.ts'
import { LANGUAGES } from '../texts/languages.ts'

export const THEMES = ['auto', 'light', 'dark'] as const

export const language = storedCell('language', stored => {
  const wanted = [stored, ...navigator.languages.map(tag => tag.split('-')[0])]
  return wanted.find(code => code && LANGUAGES.has(code)) ?? 'en'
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
