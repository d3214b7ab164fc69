/** At most this many on/off changes wait for the broker. Past this, the oldest are dropped. */
const MAX_CHANGES = 100

export interface Outgoing {
  readonly topic: string
  readonly payload: string
  /** A change is sent even when it is out of date, such as the opening of a door that has since closed. */
  readonly change?: boolean
  readonly onStored?: () => void
}

/** What waits to be published, in order. A topic's newer message replaces its older one, unless that is a change. */
export class SendQueue {
  #messages: Outgoing[] = []

  get next(): Outgoing | undefined {
    return this.#messages[0]
  }

  add(message: Outgoing): void {
    const last = this.#messages.findLastIndex(({ topic }) => topic === message.topic)
    // The first message is being sent. Replacing it would let a busy topic stay at the front for ever.
    if (last > 0 && !this.#messages[last]?.change) this.#messages[last] = message
    else this.#messages.push(message)
    const changes = this.#messages.filter(({ change }) => change)
    if (changes[0] && changes.length > MAX_CHANGES) this.#demote(changes[0])
  }

  remove(message: Outgoing): void {
    this.#messages = this.#messages.filter(other => other !== message)
  }

  /** Empties the queue, and gives the changes that were in it. */
  takeChanges(): Outgoing[] {
    return this.#messages.splice(0).filter(({ change }) => change)
  }

  /** A topic's latest message is never dropped, however many changes another topic has. */
  #demote(oldest: Outgoing): void {
    const isLastWord = this.#messages.findLast(({ topic }) => topic === oldest.topic) === oldest
    this.remove(oldest)
    if (isLastWord) this.#messages.push({ ...oldest, change: false })
  }
}
