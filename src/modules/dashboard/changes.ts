import { Readable } from 'node:stream'
import { isDeepStrictEqual } from 'node:util'
import type { ChangeTopic, Events } from './views.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { type Cancel, type Clock, every } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import type { Subscribable } from '../../base/topic.ts'
import type { Uses } from '../../base/services.ts'

const LOOK_EVERY_MS = 500
const HEARTBEAT_MS = 5 * SECOND
const MAX_LISTENERS = 32
const MAX_UNREAD_BYTES = 4096

/** A topic changes when one of its `events` comes, or when its `state` is no longer what it was. */
export interface Watch {
  readonly events?: readonly Subscribable<unknown>[]
  readonly state?: () => unknown
}

export type Watches = Readonly<Partial<Record<ChangeTopic, Watch>>>

/** Tells open pages what to fetch again, as server-sent events. It watches nothing while no page is open. */
export class ChangeFeed {
  readonly #clock: Clock
  readonly #log: Log
  readonly #watches: Watches
  /** The open streams, oldest first, each with a check of whether it is still allowed to listen. */
  readonly #listeners = new Map<Readable, () => boolean>()
  #stopWatching: readonly Cancel[] = []

  constructor({ clock, log }: Uses<'clock' | 'log'>, watches: Watches) {
    this.#clock = clock
    this.#log = log
    this.#watches = watches
  }

  /** If there are too many listeners the oldest is dropped, as it is most likely a sleeping phone. */
  listen(hungUp: AbortSignal, allowed: () => boolean): Readable {
    const stream = new Readable({ read() {}, highWaterMark: MAX_UNREAD_BYTES })
    if (hungUp.aborted) return stream.destroy()
    if (this.#listeners.size === 0) this.#stopWatching = this.#watch()
    this.#listeners.set(stream, allowed)
    hungUp.addEventListener('abort', () => this.#drop(stream))
    for (const oldest of [...this.#listeners.keys()].slice(0, -MAX_LISTENERS)) this.#drop(oldest)
    stream.push(this.#heartbeat())
    return stream
  }

  #watch(): Cancel[] {
    const watches = Object.entries(this.#watches) as [ChangeTopic, Watch][]
    const states = new Map(watches.map(([topic, watch]) => [topic, this.#stateOf(watch)]))
    const changed = new Set<ChangeTopic>()
    const look = (): void => {
      for (const [topic, watch] of watches) {
        const now = this.#stateOf(watch)
        if (!isDeepStrictEqual(now, states.get(topic))) changed.add(topic)
        states.set(topic, now)
      }
      this.#send(changed.size > 0 ? eventOf('change', { topics: [...changed] }) : undefined)
      changed.clear()
    }
    return [
      ...watches.flatMap(([topic, { events = [] }]) =>
        events.map(it => it.subscribe(() => changed.add(topic))),
      ),
      every(this.#clock, LOOK_EVERY_MS, look),
      every(this.#clock, HEARTBEAT_MS, () => this.#send(this.#heartbeat())),
    ]
  }

  /** Errors are caught because this runs from a timer, where a throw would end the agent. */
  #stateOf({ state }: Watch): unknown {
    try {
      return state?.()
    } catch (error) {
      this.#log.error('The dashboard could not look for a change', { error: messageOf(error) })
      return undefined
    }
  }

  /** Sends the event, if there is one. Either way it drops the listeners whose session has ended. */
  #send(event: string | undefined): void {
    for (const [stream, allowed] of this.#listeners) {
      if (!allowed()) {
        this.#forget(stream)
        stream.push(null)
      } else if (event && !stream.push(event)) this.#drop(stream)
    }
  }

  #drop(stream: Readable): void {
    this.#forget(stream)
    stream.destroy()
  }

  #forget(stream: Readable): void {
    if (this.#listeners.delete(stream) && this.#listeners.size === 0)
      for (const stop of this.#stopWatching) stop()
  }

  #heartbeat(): string {
    return eventOf('heartbeat', { now: isoTime(this.#clock.now()) })
  }
}

function eventOf<Name extends keyof Events>(name: Name, data: Events[Name]): string {
  return `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`
}
