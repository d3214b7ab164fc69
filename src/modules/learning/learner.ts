/** Turns what the model has solved three times into a skill for the owner to approve. No model takes part. */
import type { Approvals, Decision } from '../../access/approvals.ts'
import type { Conversations } from '../../assistant/conversations.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { DAY } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import type { Uses } from '../../base/services.ts'
import { standsAlone } from './cues.ts'
import { describeProposal } from './describe.ts'
import { type Draft, draftOf } from './draft.ts'
import { type Asked, Evidence, type Examples, type Standing, standingOf } from './evidence.ts'
import { exampleOf } from './example.ts'
import { LEARNED } from './schema.ts'
import type { Solution } from './solutions.ts'
import type { PackageManager } from '../skill-packages/api.ts'
import { texts } from './texts.ts'

const EXPIRES_AFTER_MS = 14 * DAY
/** Proposals are limited so that they do not crowd out urgent approvals, such as a pump's. */
const MAX_WAITING = 5

export interface LearnerOptions extends Uses<'store' | 'log'> {
  readonly approvals: Approvals
  readonly conversations: Conversations
  readonly packages: PackageManager
  readonly profile: () => BaseProfile
  readonly isOwnSecret: (text: string) => boolean
}

/** The subject of a proposal's approval, which holds exactly what will be installed. */
export interface LearnedSkill extends Draft {
  readonly type: typeof LEARNED
  readonly wording: string
}

export interface Progress {
  readonly wording: string
  readonly times: number
  readonly state: Standing | 'proposed' | 'unfit'
  /** Why the wording cannot become a skill, if it is unfit. */
  readonly problem?: string | undefined
}

export class Learner {
  readonly #options: LearnerOptions
  readonly #evidence: Evidence
  /** Why each wording's draft failed. A failed draft is tried again only after a new example. */
  readonly #problems = new Map<string, string>()
  readonly #queue = new SerialQueue()

  constructor(options: LearnerOptions) {
    this.#options = options
    this.#evidence = new Evidence(options.store)
  }

  /** This never rejects, because the request that it learns from has already been answered. */
  async learnFrom(solution: Solution): Promise<void> {
    const { conversations, profile, isOwnSecret } = this.#options
    await this.#inBackground(async () => {
      const turns = await conversations.recent(solution.conversation)
      const at = turns.findLastIndex(({ said }) => said === solution.said)
      const example = at < 0 || isOwnSecret(solution.said) ? undefined : exampleOf(solution, profile())
      if (!example || !standsAlone(example.wording, turns.slice(0, at))) return
      await this.#evidence.add(example)
      this.#problems.delete(example.wording)
      await this.#proposeWhatIsReady()
    })
  }

  async decide(learned: LearnedSkill, decision: Decision): Promise<void> {
    const decided = this.#queue.run(async () => {
      if (decision === 'approve') await this.#install(learned)
      await this.#evidence.close(learned.wording, { rejected: decision === 'reject' })
    })
    // Another wording of the same skill may have been waiting for this decision.
    void this.#inBackground(() => this.#proposeWhatIsReady())
    await decided
  }

  /** Lists each wording's progress, latest first, once the work under way has finished. */
  progress(): Promise<Progress[]> {
    return this.#queue.run(async () => {
      const proposed = new Set(this.#waiting().map(({ wording }) => wording))
      return [...this.#evidence.all()].map(([wording, examples]) => {
        const problem = this.#problems.get(wording)
        const state = proposed.has(wording) ? 'proposed' : problem ? 'unfit' : standingOf(examples)
        return { wording, times: examples.length, state, problem }
      })
    })
  }

  settled(): Promise<unknown> {
    return this.#queue.finished()
  }

  async #proposeWhatIsReady(): Promise<void> {
    const all = this.#evidence.all()
    for (const wording of this.#problems.keys()) if (!all.has(wording)) this.#problems.delete(wording)
    for (const [wording, examples] of all) {
      if (standingOf(examples) !== 'ready' || this.#problems.has(wording)) continue
      await this.#propose(wording, examples).catch((error: unknown) => {
        if (!(error instanceof HerculesError)) throw error
        this.#problems.set(wording, error.message)
      })
    }
  }

  /** A skill has one proposal at a time, since each builds on the version before it. */
  async #propose(wording: string, examples: Examples): Promise<void> {
    const { approvals, packages, profile } = this.#options
    const waiting = this.#waiting()
    if (waiting.length >= MAX_WAITING || waiting.some(it => it.wording === wording)) return
    const draft = draftOf(examples, profile(), packages)
    const { name, files } = draft.bundle
    if (waiting.some(it => it.skill === name)) return
    const binding = await packages.rehearse(draft.bundle, draft)
    const skill = packages.bound(name, files, binding)
    const subject: LearnedSkill = { type: LEARNED, wording, ...draft }
    const summary = describeProposal(skill, wording, draft.base === undefined)
    const { id } = await approvals.request({ kind: 'skill', summary, subject, ttlMs: EXPIRES_AFTER_MS })
    await this.#evidence.ask({ skill: name, wording, approval: id })
  }

  async #install({ bundle, devices, tests, base }: LearnedSkill): Promise<void> {
    const { packages } = this.#options
    if (packages.installed.entryOf(bundle.name)?.history?.current !== base) {
      throw new HerculesError('CONFLICT', texts.changed({ name: bundle.name }))
    }
    await packages.install(bundle, { devices, tests })
  }

  #waiting(): Asked[] {
    const open = new Set(this.#options.approvals.list().map(({ id }) => id))
    return this.#evidence.asked().filter(({ approval }) => open.has(approval))
  }

  #inBackground(work: () => Promise<void>): Promise<void> {
    return this.#queue
      .run(work)
      .catch((error: unknown) => this.#options.log.warn('Learning failed', { error: messageOf(error) }))
  }
}
