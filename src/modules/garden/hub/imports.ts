import * as v from 'valibot'
import { audiencesOf } from '../audiences.ts'
import type { Asker } from '../protocol/asker.ts'
import { checkImportable, type Item, linkTo, textUpTo } from '../protocol/item.ts'
import { LINK_TIMEOUT_MS, PROPOSE } from '../protocol/link.ts'
import { isoTime, validate } from '../../../base/protocol/validate.ts'
import { DAY } from '../../../base/duration.ts'
import { HerculesError } from '../../../base/errors.ts'
import { isSilence } from '../../../base/protocol/delivery.ts'
import type { HubGardenParts } from './parts.ts'
import { texts } from '../texts.ts'

export const OFFER_EXPIRES_MS = 7 * DAY
const MAX_OFFERS_AN_AGENT = 20
const MAX_IMPORTS_AN_AGENT = 10_000
const LISTED_AT_MOST = 1000

const receiptSchema = v.object({ proposal_id: textUpTo(64), state: textUpTo(32) })

type Named = Pick<Item, 'source_agent' | 'id'>

interface QueuedOffer {
  readonly link: string
  readonly reason: string
  readonly expiresSteady: number
}

export interface Offered {
  readonly agent_id: string
  readonly skill_id: string
  /** The proposal's state at the agent, or `queued` until the agent is back. */
  readonly state: string
  readonly proposal_id?: string
}

/** Takes offers to agents, and logs what they accept. */
export class Imports {
  readonly #parts: HubGardenParts

  constructor(parts: HubGardenParts) {
    this.#parts = parts
  }

  /** Finds the item, if both the agent and the asker may see it. */
  find(link: string, agent: string, asker: Asker): Item {
    return this.#parts.itemStore.find(
      link,
      audiencesOf({ agent, member: true }),
      ...(asker.caller.can('manage_garden') ? [] : [audiencesOf(asker)]),
    )
  }

  async propose(agent: string, link: string, asker: Asker): Promise<Offered> {
    const item = this.find(link, agent, asker)
    checkImportable(item)
    if (item.source_agent === agent)
      throw new HerculesError('CONFLICT', `${agent} is its source. Name another agent.`)
    const reason = `Proposed by ${asker.agent ?? "the hub's owner"}`
    const offered = { agent_id: agent, skill_id: linkTo(item) }
    const receipt = await this.#send(agent, item, reason)
    if (!receipt) await this.#queue(agent, linkTo(item), reason)
    return { ...offered, ...(receipt ?? { state: 'queued' }) }
  }

  /** Sends the queued offers. Each item is looked up again, so one that was withdrawn never arrives. */
  async sendQueued(agent: string): Promise<void> {
    const { store, timeline, itemStore } = this.#parts
    const sql = 'SELECT * FROM garden_offers WHERE agent = ?'
    for (const { link, reason, expiresSteady } of store.all<QueuedOffer>(sql, agent)) {
      try {
        const audiences = audiencesOf({ agent, member: true })
        const isCurrent = expiresSteady > timeline.steady()
        if (isCurrent && !(await this.#send(agent, itemStore.find(link, audiences), reason))) return
      } catch (error) {
        if (!(error instanceof HerculesError)) throw error
        if (error.code === 'TOO_MANY' || error.code === 'STORAGE') return
      }
      await store.keep(() => store.run('DELETE FROM garden_offers WHERE agent = ? AND link = ?', agent, link))
    }
  }

  /** Call it only inside a store change. */
  record(target: string, { source_agent, id }: Named): void {
    const { store, clock } = this.#parts
    const row = [target, source_agent, id, Math.round(clock.now())]
    store.run('INSERT OR REPLACE INTO garden_imports VALUES (?, ?, ?, ?)', ...row)
    const oldest = 'SELECT rowid FROM garden_imports WHERE target = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?'
    store.run(`DELETE FROM garden_imports WHERE rowid IN (${oldest})`, target, MAX_IMPORTS_AN_AGENT)
  }

  acceptedAt(target: string, { source_agent, id }: Named): number | undefined {
    const sql = 'SELECT at FROM garden_imports WHERE target = ? AND source = ? AND id = ?'
    return this.#parts.store.get<{ at: number }>(sql, target, source_agent, id)?.at
  }

  /** Lists imports, newest first. An agent sees only those that it gave or took. */
  list({ caller, agent = '' }: Asker): object[] {
    const sql = `SELECT source, target, source || '/' || id AS skill, at FROM garden_imports
      WHERE ? OR ? IN (source, target) ORDER BY rowid DESC LIMIT ?`
    return this.#parts.store
      .all<{ at: number }>(sql, Number(caller.can('manage_garden')), agent, LISTED_AT_MOST)
      .map(row => ({ ...row, at: isoTime(row.at) }))
  }

  /** Gives undefined if the agent cannot be reached. Sending an item again makes no second proposal. */
  async #send(
    agent: string,
    item: Item,
    reason: string,
  ): Promise<v.InferOutput<typeof receiptSchema> | undefined> {
    const { links } = this.#parts
    if (!links.isOnline(agent)) return undefined
    try {
      const proposal = { item: { ...item, friends: [] }, reason }
      const receipt = await links.call(agent, PROPOSE, { proposal }, { timeoutMs: LINK_TIMEOUT_MS })
      return validate(receiptSchema, receipt)
    } catch (error) {
      if (isSilence(error)) return undefined
      throw error
    }
  }

  #queue(agent: string, link: string, reason: string): Promise<void> {
    const { store, timeline } = this.#parts
    const now = Math.round(timeline.steady())
    return store.commit(() => {
      store.run('DELETE FROM garden_offers WHERE expiresSteady <= ?', now)
      const others = store.all('SELECT 1 FROM garden_offers WHERE agent = ? AND link != ?', agent, link)
      if (others.length >= MAX_OFFERS_AN_AGENT)
        throw new HerculesError('TOO_MANY', texts.manyOffers({ most: MAX_OFFERS_AN_AGENT, agent }))
      const row = [agent, link, reason, now + OFFER_EXPIRES_MS]
      store.run('INSERT OR REPLACE INTO garden_offers VALUES (?, ?, ?, ?)', ...row)
    })
  }
}
