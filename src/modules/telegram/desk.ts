import type { Sender } from '../../control/alerts/couriers.ts'
import type { Envelope, Reply } from '../../base/protocol/envelope.ts'
import type { Language } from '../../base/language.ts'
import type { Said } from './updates.ts'

export interface Asked extends Said {
  readonly language: Language
  /** Has `core` answer a sentence, within what this message may do. Resolves to the words for the chat. */
  readonly put: (sentence: string, core: (envelope: Envelope) => Promise<Reply>) => Promise<string>
}

/** What an agent and a hub do differently. */
export interface Desk {
  sender(): Omit<Sender, 'id'>
  help(language: Language): string
  /** Undefined for what it does not understand. */
  answer(asked: Asked): Promise<string> | string | undefined
}
