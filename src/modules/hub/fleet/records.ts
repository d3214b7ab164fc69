import {
  actionSchema,
  alertSchema,
  channelSchema,
  correctionSchema,
  type Cursors,
  gapSchema,
  type Item,
  publicationSchema,
  RECORD_LANES,
  spanSchema,
} from '../../sync/api.ts'
import { parseJson, validate } from '../../../base/protocol/validate.ts'
import { digestOf } from '../../../base/digest.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { Store } from '../../../base/store/store.ts'
import type { Timeline } from '../../../base/store/timeline.ts'
import type { Uses } from '../../../base/services.ts'
import { correctSpans, pinSettings, saveSpan } from './samples.ts'

/**
 * Takes a published value, inside the transaction that acknowledges it. It may get a value again after a restore.
 * If it throws, that one item is rejected and counted.
 */
type Apply = (agentId: string, key: string, value: unknown) => void

interface Entry {
  readonly body: object
  readonly open: boolean
  readonly subject?: string
  readonly at?: number
}

/** Only what identifies a publication is stored here. The receiver of its kind stores the value. */
interface Published {
  readonly kind: string
  readonly key: string
  readonly digest: string
}

const PUBLICATION = "fleet_records WHERE agent = ? AND lane = 'publication' AND name = ?"

/** How an open record ends once its agent no longer knows of it. */
const ENDINGS: Readonly<Record<string, string>> = {
  alert: "'$.resolvedAt', :now",
  gap: "'$.to_at', :now, '$.endedByHub', json('true')",
  channel: "'$.removed', json('true')",
}

/** Stores each item under the agent that sent it. Every method but `receive` needs a store transaction. */
export class FleetRecords {
  readonly #store: Store
  readonly #timeline: Timeline
  readonly #receivers = new Map<string, Apply>()

  constructor({ store, timeline }: Uses<'store' | 'timeline'>) {
    this.#store = store
    this.#timeline = timeline
  }

  receive(kind: string, apply: Apply): void {
    this.#receivers.set(kind, apply)
  }

  /** Throws if the item cannot be taken. */
  take(agent: string, lineage: string, item: Item): void {
    const { lane, name, position } = item
    if (lane === 'publication' && item.body === null) return this.withdraw(agent, name)
    const received = Math.round(this.#timeline.steady())
    const json = parseJson(item.body ?? '')
    if (lane === 'sample') return saveSpan(this.#store, agent, validate(spanSchema, json), received)
    if (lane === 'correction') return correctSpans(this.#store, agent, validate(correctionSchema, json))
    const entry = lane === 'publication' ? this.#publish(agent, lineage, name, json) : entryOf(lane, json)
    if (lane === 'channel') pinSettings(this.#store, agent, name)
    const { subject = null, at = null, open, body } = entry
    this.#store.run(
      `INSERT INTO fleet_records VALUES (:agent, :lane, :name, :position, :subject, :at, :open, 0, :received, :body)
      ON CONFLICT DO UPDATE SET position = :position, subject = :subject, at = :at, open = :open, in_doubt = 0,
        received = :received, body = :body`,
      { agent, lane, name, position, subject, at, open: Number(open), received, body: JSON.stringify(body) },
    )
  }

  /** Marks open records beyond these cursors as in doubt, since a restored agent may no longer have them. */
  doubtAfter(agent: string, cursors: Cursors): void {
    const sql = 'UPDATE fleet_records SET in_doubt = 1 WHERE agent = ? AND lane = ? AND open AND position > ?'
    for (const lane of RECORD_LANES) this.#store.run(sql, agent, lane, cursors[lane])
  }

  /** Ends the records still in doubt once the agent has sent a whole lane without mentioning them. */
  endDoubted(agent: string, lane: string): void {
    const doubted = 'agent = :agent AND lane = :lane AND open AND in_doubt = 1'
    if (lane === 'publication') {
      const sql = `SELECT name FROM fleet_records WHERE ${doubted}`
      for (const { name } of this.#store.all<{ name: string }>(sql, { agent, lane }))
        this.withdraw(agent, name)
    } else if (Object.hasOwn(ENDINGS, lane)) {
      this.#store.run(
        `UPDATE fleet_records SET open = 0, received = :received, body = json_set(body, ${ENDINGS[lane]})
        WHERE ${doubted}`,
        { agent, lane, now: this.#timeline.stamp().at, received: Math.round(this.#timeline.steady()) },
      )
    }
  }

  withdraw(agent: string, name: string): void {
    const published = this.#published(agent, name)
    if (!published) return
    this.#receivers.get(published.kind)?.(agent, published.key, null)
    this.#store.run(`DELETE FROM ${PUBLICATION}`, agent, name)
  }

  #publish(agent: string, lineage: string, name: string, json: unknown): Entry {
    const { kind, key, value } = validate(publicationSchema, json)
    const apply = this.#receivers.get(kind)
    if (!apply) throw unknownKind(kind)
    if (name !== digestOf(kind, key)) throw new HerculesError('BAD_REQUEST', 'It is not named after its key.')
    const body: Published = { kind, key, digest: digestOf(lineage, value) }
    if (this.#published(agent, name)?.digest !== body.digest) apply(agent, key, value)
    return { body, open: true }
  }

  #published(agent: string, name: string): Published | undefined {
    const row = this.#store.get<{ body: string }>(`SELECT body FROM ${PUBLICATION}`, agent, name)
    return row && (JSON.parse(row.body) as Published)
  }
}

function entryOf(lane: string, json: unknown): Entry {
  switch (lane) {
    case 'alert': {
      const body = validate(alertSchema, json)
      return { body, at: body.at, open: body.resolvedAt === null }
    }
    case 'action': {
      const body = validate(actionSchema, json)
      return { body, at: body.at, subject: body.output, open: false }
    }
    case 'gap': {
      const body = validate(gapSchema, json)
      return { body, at: body.from_at, subject: body.channel, open: body.to_at === null }
    }
    case 'channel':
      return { body: validate(channelSchema, json), open: true }
    default:
      throw unknownKind(lane)
  }
}

function unknownKind(kind: string): HerculesError {
  return new HerculesError(
    'BAD_REQUEST',
    `This hub does not know records of kind "${kind.slice(0, 40)}". Update it.`,
  )
}
