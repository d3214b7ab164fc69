/** Proposes a remedy for a failing package, and applies it if the owner approves. */
import { setImmediate as letOthersRun } from 'node:timers/promises'
import type { Decision, Outcome } from '../../access/approvals.ts'
import { DAY } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { currentOf, type Entry } from '../skill-packages/api.ts'
import { editionOf, type Measurements } from './measurements.ts'
import { StoredValues } from './stored-values.ts'
import type { ReflectorParts } from './parts.ts'
import { goBadly, type Remedy, remedyFor, RUNS_JUDGED, runsOf, successesIn } from './remedy.ts'
import type { Finding } from './report.ts'
import { texts } from './texts.ts'
import { joined } from '../../base/texts.ts'
import { inEnglish, type Message, word } from '../../base/messages.ts'

const TTL_MS = 7 * DAY

/** The subject of an approval of kind `skill`. */
export interface Proposed {
  readonly type: 'remedy'
  readonly name: string
  readonly edition: string
  readonly remedy: Remedy
}

export class RemedyProposals {
  readonly #parts: ReflectorParts
  readonly #measurements: Measurements
  /** The proposal that was last made for each package, by the package's name. */
  readonly #asked: StoredValues<Proposed>
  /** The editions for which the owner has rejected a remedy. */
  readonly #rejected: StoredValues<true>

  constructor(parts: ReflectorParts, measurements: Measurements) {
    this.#parts = parts
    this.#measurements = measurements
    this.#asked = new StoredValues(parts.store, 'asked')
    this.#rejected = new StoredValues(parts.store, 'rejected')
  }

  /** Proposes the remedies that are needed, and withdraws those that no longer are. */
  async review(): Promise<Finding[]> {
    const { entries } = this.#parts.packages.installed
    const findings: Finding[] = []
    for (const entry of entries) {
      await letOthersRun()
      const finding = await this.#examine(entry)
      if (finding) findings.push(finding)
    }
    for (const name of this.#asked.keys()) {
      if (!findings.some(({ about, approval }) => about === name && approval)) await this.#withdraw(name)
    }
    const kept = new Set(
      entries.flatMap(({ name, history }) => history?.versions.map(it => editionOf(name, it)) ?? []),
    )
    // If there are no packages the folder may just be unreadable, so the rejections are kept.
    for (const edition of entries.length > 0 ? this.#rejected.keys() : []) {
      if (!kept.has(edition)) await this.#rejected.delete(edition)
    }
    return findings
  }

  async decide(
    { name, edition, remedy }: Proposed,
    decision: Decision,
    language: string,
  ): Promise<Outcome | undefined> {
    if (decision === 'reject') {
      await this.#rejected.set(edition, true)
      return undefined
    }
    const { packages } = this.#parts
    // The folders are checked first, since the owner may have saved an edit a moment ago.
    await packages.look()
    const current = currentOf(this.#parts.packages.installed.entryOf(name)?.history)
    if (!current || editionOf(name, current) !== edition) {
      throw new HerculesError('CONFLICT', texts.changed({ name }))
    }
    if (remedy.action === 'remove') {
      await packages.remove(name)
      return done(texts.removed({ name }), language)
    }
    const { version } = await (remedy.action === 'rollback'
      ? packages.rollback(name, remedy.to)
      : packages.revise(name, remedy.files))
    return done(texts.inForce({ name, version }), language)
  }

  async #examine({ name, history, skill }: Entry): Promise<Finding | undefined> {
    const current = currentOf(history)
    if (!skill || !history || !current) return undefined
    const runs = runsOf(this.#measurements, name, current)
    const [latest, before] = [runs.slice(0, RUNS_JUDGED), runs.slice(RUNS_JUDGED)]
    if (latest.length < RUNS_JUDGED || !goBadly(latest)) return undefined
    const fall = before.length > 0 ? texts.fall({ good: successesIn(before), runs: before.length }) : ''
    const text = texts.failing({
      version: current.version,
      name,
      good: successesIn(latest),
      runs: RUNS_JUDGED,
      fall,
    })
    const finding = { kind: 'skill', about: name, text: inEnglish(text) } as const
    const byHand = { ...finding, fix: `Mend it by hand: hercules-edge skills show ${name}` }
    const edition = editionOf(name, current)
    const remedy = this.#rejected.get(edition)
      ? undefined
      : await remedyFor({ name, history, current }, this.#measurements, this.#parts.packages)
    // The owner may have rejected the waiting proposal while the remedy was being tested.
    if (!remedy || this.#rejected.get(edition)) return byHand
    const approval = await this.#ask(
      { type: 'remedy', name, edition, remedy },
      joined([text, wordsFor(remedy)]),
    )
    if (approval === undefined) return byHand
    return {
      ...finding,
      fix: `${inEnglish(wordsFor(remedy))} To agree: hercules-edge approvals approve ${approval}`,
      approval,
    }
  }

  /** Resolves to the approval's id, or to undefined if the inbox or the disk is full. */
  async #ask(subject: Proposed, summary: Message): Promise<string | undefined> {
    if (JSON.stringify(this.#asked.get(subject.name)) !== JSON.stringify(subject)) {
      await this.#withdraw(subject.name)
      await this.#asked.set(subject.name, subject)
    }
    try {
      return (await this.#parts.approvals.request({ kind: 'skill', summary, subject, ttlMs: TTL_MS })).id
    } catch (error) {
      if (error instanceof HerculesError) return undefined
      throw error
    }
  }

  async #withdraw(name: string): Promise<void> {
    const subject = this.#asked.get(name)
    if (!subject) return
    this.#parts.approvals.withdraw('skill', subject)
    await this.#asked.delete(name)
  }
}

function wordsFor(remedy: Remedy): Message {
  if (remedy.action === 'rollback') return texts.rollBack({ to: remedy.to })
  if (remedy.action === 'remove') return texts.remove
  return texts.revise({ without: remedy.without })
}

function done(text: Message, language: string): Outcome {
  return { status: 'ok', result: { text: word(text, language), confidence: 1 } }
}
