import type { Store } from '../../base/store/store.ts'
import type { Announced, Discovery } from './discovery.ts'
import type { Outgoing } from './send-queue.ts'
import type { Topics } from './topics.ts'

type Say = (message: Outgoing) => void

/** A retained topic, or with `component` and `platform`, one entity in a discovery topic. */
interface Item {
  readonly topic: string
  readonly component: string
  readonly platform: string
}

const keyOf = ({ topic, component }: Item): string => `${topic}\n${component}`

/** Remembers, across restarts, what this agent has retained on the broker, so stale topics can be cleared. */
export class Published {
  readonly #store: Store
  readonly #items: Map<string, Item>
  #latest: Discovery | undefined
  #inUse = new Set<string>()

  constructor(store: Store) {
    this.#store = store
    const rows = store.all<Item>('SELECT topic, component, platform FROM mqtt_published')
    this.#items = new Map(rows.map(item => [keyOf(item), item]))
  }

  /** Publishes the device, and removes what it no longer has. Returns the retained topics that it uses. */
  announce({ discovery: topic, status }: Topics, discovery: Discovery, say: Say): Set<string> {
    const components = Object.entries(discovery.components)
    const topics = new Set([topic, status, ...components.flatMap(([, component]) => topicsReadBy(component))])
    const leftovers = this.#leftoversBeside([
      ...[...topics].map(each => ({ topic: each, component: '', platform: '' })),
      ...components.map(([component, { platform }]) => ({ topic, component, platform })),
    ])
    // An entity is removed by naming it once with nothing but its platform. Leaving it out is not enough.
    const removed = leftovers.filter(item => item.topic === topic)
    const bare = Object.fromEntries(removed.map(({ component, platform }) => [component, { platform }]))
    const onStored = (): void => {
      if (removed.length === 0 || this.#latest !== discovery) return
      this.#forget(removed)
      say({ topic, payload: JSON.stringify(discovery) })
    }
    this.#latest = discovery
    // The old device goes first, since the new one may have the same unique ids.
    this.#clear(
      leftovers.filter(item => item.topic !== topic),
      say,
    )
    say({
      topic,
      payload: JSON.stringify({ ...discovery, components: { ...bare, ...discovery.components } }),
      onStored,
    })
    return topics
  }

  withdraw(say: Say): void {
    this.#latest = undefined
    this.#inUse.clear()
    this.#clear([...this.#items.values()], say)
  }

  #clear(items: readonly Item[], say: Say): void {
    for (const topic of new Set(items.map(item => item.topic)))
      say({ topic, payload: '', onStored: () => this.#forget(items.filter(item => item.topic === topic)) })
  }

  /** Records `current` as published, and returns the other items that are still on the broker. */
  #leftoversBeside(current: readonly Item[]): Item[] {
    for (const item of current.filter(it => !this.#items.has(keyOf(it)))) {
      this.#items.set(keyOf(item), item)
      this.#write(
        'INSERT OR IGNORE INTO mqtt_published VALUES (?, ?, ?)',
        item.topic,
        item.component,
        item.platform,
      )
    }
    this.#inUse = new Set(current.map(keyOf))
    return [...this.#items.values()].filter(item => !this.#inUse.has(keyOf(item)))
  }

  #forget(items: readonly Item[]): void {
    // A reload may have brought an item back while its removal was being sent.
    for (const item of items.filter(it => !this.#inUse.has(keyOf(it)))) {
      this.#items.delete(keyOf(item))
      this.#write('DELETE FROM mqtt_published WHERE topic = ? AND component = ?', item.topic, item.component)
    }
  }

  #write(sql: string, ...parameters: string[]): void {
    void this.#store.keep(() => this.#store.run(sql, ...parameters))
  }
}

function topicsReadBy({ availability = [], ...options }: Announced): string[] {
  const read = Object.entries(options).filter(([key]) => /(?<!command)_topic$/.test(key))
  return [...read.map(([, topic]) => String(topic)), ...availability.map(({ topic }) => topic)]
}
