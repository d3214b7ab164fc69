import type { Cancel } from './clock.ts'
import { messageOf } from './errors.ts'
import type { Log } from './log.ts'

export interface Subscribable<Event> {
  subscribe(listener: (event: Event) => void): Cancel
}

/** Events of one kind, delivered at once. A listener that throws harms nobody else. */
export class Topic<Event> implements Subscribable<Event> {
  readonly #listeners = new Set<(event: Event) => void>()
  readonly #log: Log

  constructor(log: Log) {
    this.#log = log
  }

  subscribe(listener: (event: Event) => void): Cancel {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  publish(event: Event): void {
    for (const listener of this.#listeners) {
      try {
        listener(event)
      } catch (error) {
        this.#log.error('A listener failed', { error: messageOf(error) })
      }
    }
  }
}

/** Passes `source` on, and first tells each new listener of the `most` earliest events that it has missed. */
export function replaying<Event>(source: Subscribable<Event>, most: number): Subscribable<Event> {
  const earliest: Event[] = []
  const stop = source.subscribe(event => earliest.push(event) < most || stop())
  return {
    subscribe(listener) {
      earliest.forEach(event => listener(event))
      return source.subscribe(listener)
    },
  }
}
