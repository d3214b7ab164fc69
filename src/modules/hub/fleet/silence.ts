import type { Records } from '../../../control/records.ts'
import { formatLocal } from '../../../base/local-format.ts'
import { type Cancel, every } from '../../../base/clock.ts'
import { MINUTE } from '../../../base/duration.ts'
import type { Links } from '../links.ts'
import type { Roster } from './roster.ts'
import { texts } from '../texts.ts'
import { inEnglish } from '../../../base/messages.ts'

const ONE = 'fleet:silent:'
const MANY = 'fleet:silent'
const LOOK_EVERY_MS = MINUTE / 2
/** Agents get this long to find a hub that has just started. */
const GRACE_MS = 2 * MINUTE
/** If more agents than this fall silent together, they count as one fault in the network. */
const MOST_TOLD_SINGLY = 5
const TOGETHER_MS = 2 * MINUTE

export interface SilenceOptions extends Pick<Records, 'store' | 'timeline' | 'clock' | 'notices'> {
  readonly links: Links
  readonly roster: Roster
  readonly silentAfter: number
  readonly timezone: () => string
}

interface Heard {
  readonly id: string
  readonly lastContact: number
  readonly heard: number
}

/** Keeps each agent's last contact, and alerts while one is silent. */
export class SilenceWatch {
  readonly #options: SilenceOptions
  readonly #startedAt: number
  readonly stop: Cancel

  constructor(options: SilenceOptions) {
    const { store, clock, links, roster, notices } = options
    this.#options = options
    this.#startedAt = clock.monotonic()
    this.stop = every(clock, LOOK_EVERY_MS, () => this.#look())
    links.opened.subscribe(id => {
      void store.keep(() => roster.noteContact(id))
      notices.resolve(ONE + id)
    })
    links.closed.subscribe(({ agentId, silence }) => this.#noteLastHeard(agentId, silence))
  }

  #noteLastHeard(id: string, silence: number): void {
    const { store, timeline } = this.#options
    const times = [timeline.stamp().at, timeline.steady()].map(now => Math.round(now - silence))
    void store.keep(() =>
      store.run('UPDATE fleet_agents SET lastContact = ?, heard = ? WHERE id = ?', ...times, id),
    )
  }

  #look(): void {
    const { store, timeline, clock, links, roster, silentAfter } = this.#options
    const agents = store.all<Heard>('SELECT id, lastContact, heard FROM fleet_agents ORDER BY heard, id')
    // Contact is saved regularly, since a hub that is killed has no chance to save it as links close.
    store.defer(() => agents.forEach(({ id }) => links.isOnline(id) && roster.noteContact(id)))
    if (clock.monotonic() - this.#startedAt < GRACE_MS) return
    const offline = agents.filter(({ id }) => !links.isOnline(id))
    const silent = offline.filter(({ heard }) => timeline.steady() - heard >= silentAfter)
    const crowd = crowdAmong(offline)
    this.#tellOfEach(silent.filter(agent => !crowd.has(agent)))
    this.#tellOfCrowd(silent.filter(agent => crowd.has(agent)))
  }

  #tellOfEach(silent: readonly Heard[]): void {
    const { notices, timezone } = this.#options
    const keys = new Set(silent.map(({ id }) => ONE + id))
    for (const { key } of notices.active()) if (key.startsWith(ONE) && !keys.has(key)) notices.resolve(key)
    for (const { id, lastContact } of silent) {
      const message = texts.silent({ id, since: formatLocal(lastContact, timezone()) })
      notices.raise({ key: ONE + id, severity: 'warning', message })
    }
  }

  #tellOfCrowd(silent: readonly Heard[]): void {
    const { notices } = this.#options
    if (silent.length === 0) return notices.resolve(MANY)
    const message = texts.manySilent({ count: silent.length })
    const notice = { key: MANY, severity: 'warning', message } as const
    const told = notices.active().find(({ key }) => key === MANY)
    if (!told) notices.raise(notice)
    else if (told.message !== inEnglish(message)) notices.reword(notice)
  }
}

/** Finds agents last heard at about the same time as many others. `offline` must be sorted by that time. */
function crowdAmong(offline: readonly Heard[]): Set<Heard> {
  return new Set(
    offline.flatMap(({ heard }, index) => {
      const last = offline[index + MOST_TOLD_SINGLY]
      return last && last.heard - heard <= TOGETHER_MS
        ? offline.slice(index, index + MOST_TOLD_SINGLY + 1)
        : []
    }),
  )
}
