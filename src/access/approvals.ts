import { randomBytes } from 'node:crypto'
import type { Reply } from '../base/protocol/envelope.ts'
import { keepNewest } from '../base/bounded.ts'
import type { Clock } from '../base/clock.ts'
import { DAY } from '../base/duration.ts'
import { HerculesError, textOf } from '../base/errors.ts'
import { inJson } from '../base/in-json.ts'
import { type Subscribable, Topic } from '../base/topic.ts'
import type { Schema } from '../base/store/schema.ts'
import type { Store } from '../base/store/store.ts'
import type { Timeline } from '../base/store/timeline.ts'
import { inEnglish, packText, type Text, unpackText, word } from '../base/messages.ts'
import type { Uses } from '../base/services.ts'
import { texts } from './texts.ts'

export const approvalsSchema: Schema = {
  service: 'approvals',
  migrations: [
    `CREATE TABLE approvals (
       id TEXT PRIMARY KEY,
       kind TEXT NOT NULL,
       summary TEXT NOT NULL,
       subject TEXT NOT NULL,
       state TEXT NOT NULL,
       expires_at INTEGER NOT NULL,
       era INTEGER,
       expires_steady INTEGER NOT NULL,
       boot TEXT
     )`,
    'ALTER TABLE approvals ADD COLUMN text TEXT',
  ],
  beforeBackup: "DELETE FROM approvals WHERE kind = 'action' AND state != 'waiting'",
}

const MAX_WAITING = 100
const OUTCOMES_KEPT = 100
const KEEP_DECIDED_MS = 7 * DAY

export type Decision = 'approve' | 'reject'

export type Outcome = Pick<Reply, 'status' | 'result'>

/** Acts on a decision. If it returns no outcome, the owner is told the decision and the summary. */
export type Handler = (subject: unknown, decision: Decision, language: string) => Promise<Outcome | void>

export interface Proposal {
  readonly kind: string
  readonly summary: Text
  /** Exactly what will be done. It is stored as JSON and handed to the kind's handler. */
  readonly subject: unknown
  readonly ttlMs: number
}

export interface Approval {
  readonly id: string
  readonly kind: string
  /** `text`, in English. */
  readonly summary: string
  readonly text: Text
  readonly expiresAt: number
}

export interface Decided {
  readonly id: string
  readonly decision: Decision
  /** The outcome's text, where there is more to say than the decision. */
  readonly text: string | undefined
}

/** What has become of an approval. It counts as waiting until the decision has been acted on. */
export interface Fate {
  readonly state: 'waiting' | 'approved' | 'rejected' | 'expired'
  /** What came of it, where there is more to say than the decision. A restart forgets this. */
  readonly outcome?: Outcome | undefined
}

interface Row {
  readonly id: string
  readonly kind: string
  readonly summary: string
  readonly text: string | null
  readonly subject: string
  readonly state: 'waiting' | Decision
  readonly expires_at: number
  readonly era: number | null
  readonly expires_steady: number
  readonly boot: string | null
}

/** The owner's inbox. An approval binds exact arguments, expires, and is decided once. */
export class Approvals {
  readonly #store: Store
  readonly #timeline: Timeline
  readonly #clock: Clock
  readonly #handlers = new Map<string, Handler[]>()
  /** The approvals that are decided but not yet acted on, by id. The asker may meanwhile ask again. */
  readonly #deciding = new Map<string, Row>()
  /** Outcomes by id, oldest first. They are not stored, since one may quote a fact that was forgotten. */
  readonly #outcomes = new Map<string, Outcome>()
  readonly #changes: Topic<Decided | undefined>

  constructor({ store, timeline, clock, log }: Uses<'store' | 'timeline' | 'clock' | 'log'>) {
    this.#changes = new Topic(log)
    this.#store = store
    this.#timeline = timeline
    this.#clock = clock
    // If the stored timeline was lost, nothing can show that the approvals have not expired.
    if (!timeline.previous) void store.keep(() => store.run('DELETE FROM approvals'))
  }

  /** This is published when an approval is asked for, withdrawn or decided, but not when one expires. */
  get changes(): Subscribable<Decided | undefined> {
    return this.#changes
  }

  /** Asking again for what already waits gives the same approval. */
  async request({ kind, summary, subject, ttlMs }: Proposal): Promise<Approval> {
    const { at, era } = this.#timeline.stamp()
    const steady = Math.round(this.#timeline.steady())
    const row: Row = {
      id: randomBytes(5).toString('hex'),
      kind,
      summary: inEnglish(summary),
      text: packText(summary),
      subject: JSON.stringify(subject),
      state: 'waiting',
      expires_at: at + ttlMs,
      era,
      expires_steady: steady + ttlMs,
      boot: this.#clock.bootId() ?? null,
    }
    const approval = await this.#store.commit(() => {
      const waiting = this.#waiting()
      const same = [...waiting, ...this.#deciding.values()].find(
        other => other.kind === kind && other.subject === row.subject,
      )
      if (same) return this.#describe(same)
      if (waiting.length >= MAX_WAITING) {
        throw new HerculesError('TOO_MANY', texts.inboxFull({ count: MAX_WAITING }))
      }
      this.#store.run('DELETE FROM approvals WHERE expires_steady < ?', steady - KEEP_DECIDED_MS)
      this.#store.run(
        'INSERT INTO approvals VALUES (:id, :kind, :summary, :subject, :state, :expires_at, :era, :expires_steady, :boot, :text)',
        row,
      )
      return this.#describe(row)
    })
    this.#changes.publish(undefined)
    return approval
  }

  /** Takes back a question that no longer needs an answer. */
  withdraw(kind: string, subject: unknown): void {
    const sql = "DELETE FROM approvals WHERE state = 'waiting' AND kind = ? AND subject = ?"
    void this.#store
      .keep(() => this.#store.run(sql, kind, JSON.stringify(subject)))
      .then(() => this.#changes.publish(undefined))
  }

  /** Inside a store change, erases and ends the requests for an action that quote a forgotten fact. */
  erase(text: string): void {
    const { changes } = this.#store.run(
      `UPDATE approvals SET summary = '', text = NULL, subject = 'null', expires_steady = min(expires_steady, ?)
       WHERE kind = 'action' AND instr(subject, ?)`,
      Math.floor(this.#timeline.steady()),
      inJson(text),
    )
    for (const [id, { result }] of this.#outcomes) if (result.text.includes(text)) this.#outcomes.delete(id)
    // Listeners read the inbox, so they hear once the change is over.
    if (changes > 0) queueMicrotask(() => this.#changes.publish(undefined))
  }

  list(): Approval[] {
    return this.#waiting().map(row => this.#describe(row))
  }

  subjectOf(id: string): unknown {
    return JSON.parse(this.#row(id).subject)
  }

  fateOf(id: string): Fate {
    const row = this.#row(id)
    if (this.isUnderWay(id)) return { state: 'waiting' }
    if (row.state === 'waiting') return { state: this.#expired(row) ? 'expired' : 'waiting' }
    return { state: row.state === 'approve' ? 'approved' : 'rejected', outcome: this.#outcomes.get(id) }
  }

  /** Whether the approval is decided, but its outcome is not yet known. */
  isUnderWay(id: string): boolean {
    return this.#deciding.has(id)
  }

  /** Says what a decision on this kind does. Where several share a kind, each ignores the others' subjects. */
  handle(kind: string, handler: Handler): void {
    this.#handlers.set(kind, [...(this.#handlers.get(kind) ?? []), handler])
  }

  /** Only the owner may call this. The decision is saved before it is acted on, so it never runs twice. */
  async decide(id: string, decision: Decision, language = 'en'): Promise<Outcome> {
    let decided: Row | undefined
    try {
      const row = await this.#store.commit(() => (decided = this.#record(id, decision)))
      return await this.#act(row, decision, language)
    } finally {
      if (decided) this.#deciding.delete(id)
    }
  }

  #row(id: string): Row {
    const row = this.#store.get<Row>('SELECT * FROM approvals WHERE id = ?', id)
    if (row) return row
    throw new HerculesError('NOT_FOUND', texts.noApproval)
  }

  #record(id: string, decision: Decision): Row {
    const row = this.#row(id)
    if (row.state !== 'waiting') throw new HerculesError('ALREADY_DECIDED', texts.alreadyDecided)
    if (this.#expired(row)) throw new HerculesError('EXPIRED', texts.expired)
    this.#store.run('UPDATE approvals SET state = ? WHERE id = ?', decision, id)
    this.#deciding.set(id, row)
    return row
  }

  async #act(row: Row, decision: Decision, language: string): Promise<Outcome> {
    const { id, kind, subject } = row
    const handlers = this.#handlers.get(kind) ?? []
    const acting = handlers.map(async handler => handler(JSON.parse(subject), decision, language))
    const outcomes = await Promise.all(acting).catch((error: unknown) => {
      const result = { text: word(textOf(error), language), confidence: 0 }
      this.#announce(id, decision, { status: 'error', result })
      throw error
    })
    const outcome = outcomes.find(each => each !== undefined)
    this.#announce(id, decision, outcome)
    const told = texts.decided({ approved: decision === 'approve', summary: this.#describe(row).text })
    return outcome ?? { status: 'ok', result: { text: word(told, language), confidence: 1 } }
  }

  #announce(id: string, decision: Decision, outcome: Outcome | undefined): void {
    if (outcome) this.#outcomes.set(id, outcome)
    keepNewest(this.#outcomes, OUTCOMES_KEPT)
    this.#changes.publish({ id, decision, text: outcome?.result.text })
  }

  #waiting(): Row[] {
    const rows = this.#store.all<Row>("SELECT * FROM approvals WHERE state = 'waiting' ORDER BY rowid")
    return rows.filter(row => !this.#expired(row))
  }

  /** After a power cut, an approval is still valid only if the clock was right both then and now. */
  #expired(row: Row): boolean {
    if (this.#timeline.steady() >= row.expires_steady) return true
    if (row.boot !== null && row.boot === this.#clock.bootId()) return false
    return row.era !== null || !this.#clock.synchronised() || this.#clock.now() >= row.expires_at
  }

  #describe({ id, kind, summary, text, expires_steady }: Row): Approval {
    const expiresAt = Math.round(this.#clock.now() + expires_steady - this.#timeline.steady())
    return { id, kind, summary, text: unpackText(summary, text), expiresAt }
  }
}
