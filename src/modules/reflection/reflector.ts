import type { Decision, Outcome } from '../../access/approvals.ts'
import type { Cancel } from '../../base/clock.ts'
import { DAY, MINUTE } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import { Measurements } from './measurements.ts'
import { StoredValues } from './stored-values.ts'
import { Observer } from './observer.ts'
import type { ReflectorParts } from './parts.ts'
import type { Proposed } from './proposals.ts'
import type { Finding, Reflection } from './report.ts'
import { texts } from './texts.ts'

/** Sensors and peers need a moment after a start before they can be judged. */
const SETTLE_MS = 5 * MINUTE

/** Looks back at what was measured, once in each day of steady time and whenever the owner asks. */
export class Reflector {
  readonly observer: Observer
  readonly measurements: Measurements
  readonly #parts: ReflectorParts
  readonly #days: StoredValues<number>
  readonly #reports: StoredValues<Reflection>
  readonly #queue = new SerialQueue()
  #cancel: Cancel | undefined

  constructor(parts: ReflectorParts) {
    this.#parts = parts
    this.measurements = new Measurements(parts)
    this.#days = new StoredValues(parts.store, 'day')
    this.#reports = new StoredValues(parts.store, 'report')
    this.observer = new Observer(parts, this.measurements)
  }

  get latest(): Reflection | undefined {
    return this.#reports.get('latest')
  }

  start(): void {
    this.#wakeAfter(SETTLE_MS)
  }

  async stop(): Promise<void> {
    this.#cancel?.()
    this.#cancel = undefined
    await this.#queue.finished()
  }

  reflect(): Promise<Reflection> {
    return this.#queue.run(() => this.#reflect())
  }

  /** Other modules also ask for approvals of kind `skill`, so only remedies are handled here. */
  async decide(subject: unknown, decision: Decision, language: string): Promise<Outcome | undefined> {
    if ((Object(subject) as Partial<Proposed>).type !== 'remedy') return undefined
    const { RemedyProposals } = await import('./proposals.ts')
    return new RemedyProposals(this.#parts, this.measurements).decide(subject as Proposed, decision, language)
  }

  #wakeAfter(ms: number): void {
    const { clock, timeline, log } = this.#parts
    this.#cancel = clock.after(ms, () => {
      this.#wakeAfter(Math.ceil(DAY - (timeline.steady() % DAY)))
      this.#queue
        .run(() => this.#daily())
        .catch((error: unknown) => log.error('The daily reflection failed', { error: messageOf(error) }))
    })
  }

  async #daily(): Promise<void> {
    const { config, log, notices } = this.#parts
    const [today, last] = [this.measurements.today, this.#days.get('last') ?? 0]
    if (today === last) return
    // The day is saved first, so that a reflection which crashes the agent is not retried at every start.
    await this.#days.set('last', today)
    if (!config().daily) return this.measurements.tidy()
    const known = new Set(this.latest?.findings.map(keyOf))
    const reflection = await this.#reflect().catch((error: unknown) => {
      if (this.#cancel) throw error
    })
    // The agent stopped during the reflection, so the day is restored and the next start tries again.
    if (!reflection) return this.#days.set('last', last)
    const { findings } = reflection
    const fresh = findings.filter(finding => !known.has(keyOf(finding))).length
    log.info('Reflected', { findings: findings.length, fresh })
    if (fresh === 0) return
    // The alert gives only a count, since alerts leave the device and a finding can quote a private skill.
    const message = texts.found({ count: fresh })
    notices.announce({ key: 'reflection', severity: 'info', message })
  }

  async #reflect(): Promise<Reflection> {
    const { review } = await import('./review.ts')
    const reflection = await review(this.#parts, this.measurements)
    await this.#reports.set('latest', reflection)
    return reflection
  }
}

function keyOf({ kind, about }: Finding): string {
  return `${kind} ${about}`
}
