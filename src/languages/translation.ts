import type { Catalogue } from '../base/messages.ts'
import type { Screens } from '../web/texts/en/index.ts'

/** All that the product shows and sends, in one language. A text that is left out is a type error. */
export interface Translation {
  /** What the language calls itself. */
  readonly name: string
  readonly screens: Screens
  readonly messages: Catalogue
}
