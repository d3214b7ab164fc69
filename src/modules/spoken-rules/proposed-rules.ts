import { isDeepStrictEqual } from 'node:util'
import type { Alerts } from '../../control/alerts/alerts.ts'
import type { Approval, Approvals, Decision, Outcome } from '../../access/approvals.ts'
import { DAY } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Language } from '../../base/language.ts'
import type { Store } from '../../base/store/store.ts'
import type { RuleConfigs } from '../../control/rules/rule-config.ts'
import { SavedValues } from '../../control/rules/saved.ts'
import type { Backtest } from './backtest.ts'
import { type Meanings, type NamedRule, readRule, type RuledProfile, vet, type Written } from './vetting.ts'
import { RuleDescriber } from '../../assistant/rule-description/describer.ts'
import { packText, type Text, unpackText, word } from '../../base/messages.ts'
import { joined } from '../../base/texts.ts'
import { findingsOf } from './findings.ts'
import { texts } from './texts.ts'

const MAX_PROPOSED_RULES = 50
const APPROVAL_TTL_MS = DAY
const SUSPENDED = 'proposed-rule:'

/** The subject of an approval of kind `rule`. It holds the rule's text, so it approves only that text. */
interface Subject {
  readonly id: string
  readonly written: Written
}

interface Entry extends Subject {
  readonly meanings: Meanings
  readonly origin: 'model' | 'owner'
  readonly language: Language
  /** The rule and its backtest in words, as the owner was shown them. */
  readonly description: string
  readonly findings: string
  /** The same two as messages, for a reader of another language. */
  readonly packed?: Readonly<Record<'description' | 'findings', string | null>>
  readonly backtest: Backtest
  /** The id of the approval that the rule waits for, or null once it is approved. */
  readonly approval: string | null
}

export interface ProposedRule extends Entry {
  readonly state: 'waiting' | 'approved' | 'suspended'
  /** Why it does not fit the profile any more. */
  readonly problem: string | null
}

export type Draft = Pick<Entry, 'id' | 'written' | 'origin' | 'language'>

export interface ProposedRulesOptions {
  readonly store: Store
  readonly approvals: Approvals
  readonly notices: Pick<Alerts, 'raise' | 'resolve' | 'withdraw' | 'active'>
  readonly profile: () => RuledProfile
  readonly backtest: (candidate: NamedRule, approved: RuleConfigs) => Promise<Backtest>
  /** This is called when the rules in force have changed. */
  readonly applyRules: () => void
}

/** Rules that were proposed outside the profile: those that wait for the owner, and those approved. */
export class ProposedRules {
  readonly #options: ProposedRulesOptions
  readonly #entries: SavedValues<Entry>
  #proposing = false

  constructor(options: ProposedRulesOptions) {
    this.#options = options
    this.#entries = new SavedValues(options.store, 'proposed')
  }

  /** Lists the rules by name. A proposal whose approval has expired is left out. */
  list(language = 'en'): ProposedRule[] {
    const waiting = new Set(this.#options.approvals.list().map(({ id }) => id))
    return this.#all()
      .filter(({ approval }) => approval === null || waiting.has(approval))
      .map(entry => {
        const { problem } = fit(entry, this.#options.profile())
        const state = entry.approval !== null ? 'waiting' : problem === null ? 'approved' : 'suspended'
        const worded = (part: 'description' | 'findings'): string =>
          word(unpackText(entry[part], entry.packed?.[part]), language)
        const [description, findings] = [worded('description'), worded('findings')]
        return { ...entry, description, findings, state, problem: problem && word(problem, language) }
      })
  }

  get(name: string, language = 'en'): ProposedRule {
    const id = name.toLowerCase()
    const found = this.list(language).find(rule => rule.id === id)
    if (found) return found
    const message = Object.hasOwn(this.#options.profile().rules, id)
      ? texts.inProfile({ id })
      : texts.noRule({ name: name.slice(0, 60) })
    throw new HerculesError('NOT_FOUND', message)
  }

  /** The approved rules that fit this profile. */
  rulesFor(profile: RuledProfile): RuleConfigs {
    return Object.fromEntries(
      this.#approved().flatMap(entry => {
        const { named } = fit(entry, profile)
        return named ? [[named.id, named.rule]] : []
      }),
    )
  }

  /** Raises one alert for each approved rule that no longer fits, and resolves the others. */
  tellOfSuspended(): void {
    const { notices, profile } = this.#options
    const suspended = this.#approved().flatMap(entry => {
      const { problem } = fit(entry, profile())
      if (problem === null) return []
      return {
        key: SUSPENDED + entry.id,
        severity: 'warning' as const,
        message: texts.noLongerFits({ id: entry.id, problem }),
      }
    })
    for (const { key } of notices.active()) {
      if (!key.startsWith(SUSPENDED) || suspended.some(notice => notice.key === key)) continue
      if (this.#approved().some(({ id }) => SUSPENDED + id === key)) notices.resolve(key)
      else notices.withdraw(key)
    }
    for (const notice of suspended) notices.raise(notice)
  }

  /** Checks and backtests a rule, and asks the owner. Only one runs at a time, as it takes all idle CPU. */
  async propose(draft: Draft): Promise<Approval> {
    if (this.#proposing)
      throw new HerculesError('TOO_MANY', 'Another rule is being backtested. Try again in a few seconds.')
    this.#proposing = true
    try {
      const named = readRule(draft.id, draft.written, this.#options.profile())
      const meanings = vet(named, this.#options.profile())
      return this.#waitingAlready(named) ?? (await this.#ask({ ...draft, id: named.id, meanings }, named))
    } finally {
      this.#proposing = false
    }
  }

  /** The rule is vetted again, since the profile may have changed while the approval waited. */
  async decide(subject: unknown, decision: Decision): Promise<Outcome | undefined> {
    const entry = this.#all().find(({ id, written }) => isDeepStrictEqual({ id, written }, subject))
    if (!entry) throw new HerculesError('NOT_FOUND', texts.noLongerProposed)
    const profile = this.#options.profile()
    const { id, description, language } = entry
    const outcome = (status: Outcome['status'], text: Text): Outcome => ({
      status,
      result: { text: word(text, language), confidence: 1 },
    })
    const { problem } = fit(entry, profile)
    const adopted = decision === 'approve' && problem === null
    if (adopted) this.#entries.set(entry.id, { ...entry, approval: null })
    else this.#entries.delete(entry.id)
    if (adopted) this.#options.applyRules()
    await this.#saved()
    if (adopted) return outcome('ok', texts.inForce({ id, description }))
    return decision === 'reject' || problem === null
      ? outcome('ok', texts.notAdded({ id }))
      : outcome('refused', joined([texts.notAdded({ id }), problem]))
  }

  /** Removes a rule. The outputs that it holds or started return to their safe state at once. */
  async remove(name: string): Promise<void> {
    const { id, written, approval } = this.get(name)
    this.#entries.delete(id)
    if (approval === null) this.#options.applyRules()
    else this.#options.approvals.withdraw('rule', { id, written })
    await this.#saved()
  }

  /** Returns the waiting approval if the same rule is proposed twice. Any other clash is an error. */
  #waitingAlready({ id, rule }: NamedRule): Approval | undefined {
    const { approvals, profile } = this.#options
    const known = this.list()
    const twin = known.find(other => isDeepStrictEqual(fit(other, profile()).named?.rule, rule))
    const waiting = approvals.list().find(approval => approval.id === twin?.approval)
    if (waiting) return waiting
    const same = twin?.id ?? Object.entries(profile().rules).find(it => isDeepStrictEqual(it[1], rule))?.[0]
    if (same) throw new HerculesError('CONFLICT', `The rule ${same} already does exactly this.`)
    if (known.some(other => other.id === id))
      throw new HerculesError('CONFLICT', `There is a rule called ${id}. Choose another name, or remove it.`)
    if (known.length >= MAX_PROPOSED_RULES) {
      const message = `There are ${MAX_PROPOSED_RULES} proposed rules, which is the most. Remove some, or move them to the profile.`
      throw new HerculesError('TOO_MANY', message)
    }
    // Expired proposals are deleted only to make room, since one that is being approved looks expired too.
    if (this.#entries.ids().length >= MAX_PROPOSED_RULES)
      this.#entries.keepOnly(new Set(known.map(other => other.id)))
    return undefined
  }

  async #ask(draft: Draft & Pick<Entry, 'meanings'>, named: NamedRule): Promise<Approval> {
    const { id, written, language } = draft
    const profile = this.#options.profile()
    const backtest = await this.#options.backtest(named, this.rulesFor(profile))
    const description = new RuleDescriber(profile).rule(named.rule)
    const findings = findingsOf(named.rule, backtest, profile)
    const approval = await this.#options.approvals.request({
      kind: 'rule',
      summary: texts.add({ id, description, findings }),
      subject: { id, written } satisfies Subject,
      ttlMs: APPROVAL_TTL_MS,
    })
    this.#entries.set(id, {
      ...draft,
      description: word(description, language),
      findings: word(findings, language),
      packed: { description: packText(description), findings: packText(findings) },
      backtest,
      approval: approval.id,
    })
    await this.#saved()
    return approval
  }

  async #saved(): Promise<void> {
    if (await this.#options.store.flush()) return
    throw new HerculesError('STORAGE', texts.notSaved)
  }

  #all(): Entry[] {
    return this.#entries
      .ids()
      .toSorted()
      .flatMap(id => this.#entries.get(id) ?? [])
  }

  #approved(): Entry[] {
    return this.#all().filter(({ approval }) => approval === null)
  }
}

function fit(entry: Entry, profile: RuledProfile): { named?: NamedRule; problem: Text | null } {
  try {
    const named = readRule(entry.id, entry.written, profile)
    vet(named, profile, entry.meanings)
    return { named, problem: null }
  } catch (error) {
    if (!(error instanceof HerculesError)) throw error
    return { problem: error.text }
  }
}
