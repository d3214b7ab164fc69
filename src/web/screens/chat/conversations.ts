import type { Envelope, Reply } from '../../../base/protocol/envelope.ts'
import { callPatiently, type Failure, failureOf, token } from '../../api/client.ts'
import type { ApprovalFate } from '../../api/views.ts'
import { Cell } from '../../state/cell.ts'

const KEPT = 100

export interface Turn {
  /** The route that the message was sent to, since a hub talks to many agents. */
  readonly path: string
  readonly requestId: string
  readonly message: string
  readonly reply?: Reply
  readonly failure?: Failure
}

/** Turns are kept while the page is open, so that an answer is not lost by looking at another screen. */
export const turns = new Cell<readonly Turn[]>([])
token.subscribe(() => turns.set([]))

export interface Fate extends Omit<ApprovalFate, 'state'> {
  readonly state: 'approved' | 'rejected' | 'expired' | 'gone'
}

/** What became of the approvals that answers waited for, by id. */
export const fates = new Cell<Readonly<Record<string, Fate>>>({})

export function say(path: string, message: string): void {
  // `randomUUID` is not used, because browsers offer it only over HTTPS.
  const requestId = crypto.getRandomValues(new Uint32Array(4)).join('-')
  const turn = { path, requestId, message }
  turns.set([...turns.value, turn].slice(-KEPT))
  void ask(turn)
}

/** This is safe to repeat: the agent answers a known `requestId` from memory, and does not act again. */
export async function ask({ path, requestId, message }: Turn): Promise<void> {
  const show = (outcome: Pick<Turn, 'reply' | 'failure'>): void =>
    turns.set(
      turns.value.map(it => (it.requestId === requestId ? { path, requestId, message, ...outcome } : it)),
    )
  const payload = { message, context: { conversation: 'dashboard' } }
  const envelope: Envelope = { requestId, sender: 'dashboard', intent: 'ask', payload }
  show({})
  try {
    show({ reply: await callPatiently<Reply>(path, envelope) })
  } catch (error) {
    show({ failure: failureOf(error) })
  }
}
