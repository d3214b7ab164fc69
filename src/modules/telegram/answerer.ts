import type { Sender } from '../../control/alerts/couriers.ts'
import type { Envelope, Reply } from '../../base/protocol/envelope.ts'
import type { Said } from './updates.ts'
import type { Text } from '../../base/messages.ts'

export interface Asked extends Said {
  readonly language: string
  /** Passes a sentence to `core` with this message's rights. Resolves to the text for the chat. */
  readonly put: (sentence: string, core: (envelope: Envelope) => Promise<Reply>) => Promise<Text>
}

/** What an agent and a hub do differently. */
export interface Answerer {
  sender(): Omit<Sender, 'id'>
  readonly help: Text
  /** Returns undefined for a message that it does not understand. */
  answer(asked: Asked): Promise<Text> | Text | undefined
}
