/** On/off changes that wait for the broker. Past this, the oldest are dropped. */
const MAX_CHANGES = 100

export interface Outgoing {
  readonly topic: string
  readonly payload: string
  /** It matters even once it is out of date, as a door that has since closed does. */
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
    // The first is on its way already. Replacing it would let a busy topic keep the front for ever.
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

  /** A topic's last word must still be said, however much another topic chatters. */
  #demote(oldest: Outgoing): void {
    const isLastWord = this.#messages.findLast(({ topic }) => topic === oldest.topic) === oldest
    this.remove(oldest)
    if (isLastWord) this.#messages.push({ ...oldest, change: false })
  }
}
