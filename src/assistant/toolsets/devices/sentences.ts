import type { Sentences } from '../toolset.ts'
import { ENGLISH } from './english.ts'
import { RUSSIAN } from './russian.ts'

/** Orders that switch, and questions about readings and states as they are now. */
export const SENTENCES: Sentences = {
  shared: {
    'loosely-asked': `| @read (<loose-reading> | @binary <loose-position>) | @state <loose-state>
      | @status <loose-status>`,
  },
  en: ENGLISH,
  ru: RUSSIAN,
}
