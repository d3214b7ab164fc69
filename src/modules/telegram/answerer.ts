import type { Sender } from '../../control/alerts/couriers.ts'
import type { Envelope, Reply } from '../../base/protocol/envelope.ts'
import type { Said } from './updates.ts'
import type { Text } from '../../base/messages.ts'

export interface Asked extends Said {
  readonly language: string
  /** Has `core` answer a sentence, within what this message may do. Resolves to the words for the chat. */
  readonly put: (sentence: string, core: (envelope: Envelope) => Promise<Reply>) => Promise<Text>
}

/** What an agent and a hub do differently. */
export interface Answerer {
  sender(): Omit<Sender, 'id'>
  readonly help: Text
  /** Undefined for what it does not understand. */
  answer(asked: Asked): Promise<Text> | Text | undefined
}
