import * as translations from '../../languages/index.ts'
import { en } from './en/index.ts'
import { ru } from './ru/index.ts'

/** The dashboard's languages, by language code. */
export const LANGUAGES = new Map<string, Pick<translations.Translation, 'name' | 'screens'>>([
  ['en', { name: 'English', screens: en }],
  ['ru', { name: 'Русский', screens: ru }],
  ...Object.entries<translations.Translation>(translations),
])
