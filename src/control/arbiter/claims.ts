import type { Reason } from '../action.ts'

/** What a rule wants of an output. */
export interface Wish {
  readonly rule: string
  /** `hold` and `run` want the output away from its safe state; `end` wants the present runs ended, once. */
  readonly kind: 'hold' | 'run' | 'end'
  readonly forMs?: number | undefined
  readonly level?: number | undefined
  /** When a schedule's wish expires, in monotonic time. Other rules withdraw their own wishes. */
  readonly startBy?: number | undefined
  /** The wish comes from `repeat`, and not from a change of the rule's inputs. */
  readonly repeated?: boolean | undefined
  /** This is called when the command is sent, which can be later if the guard refuses at first. */
  readonly reason: () => Reason
}

export interface Claim extends Wish {
  /** The stage is `asked` while the guard has yet to answer the command. */
  stage: 'waiting' | 'asked' | 'running'
  /** When the run ends, in monotonic time. It is Infinity before the run, and with no `for`. */
  endsAt: number
  /** The guard's log already shows why this claim waits. */
  explained: boolean
  /** The rule's condition has ended, as a button press does. The claim may run, but is not retried. */
  lapsed?: boolean
}

/** The one command that serves every claim: the longest decides the time, and the highest the level. */
export interface Demand {
  readonly longest: Claim
  readonly forMs: number | undefined
  readonly level: number
}

/** When a waiting claim is dropped: at the end of a run that has begun, or else after `startBy`. */
export function givesUpAt({ endsAt, startBy = Infinity }: Claim): number {
  return endsAt < Infinity ? endsAt : startBy + 1
}

/** The claims on one output. */
export class OutputClaims {
  readonly #isSilenced: (rule: string) => boolean
  /** The rules that have wanted the output and whose conditions still hold, even between runs. */
  readonly #lasting = new Set<string>()
  #claims: Claim[] = []

  /** The claims of a silenced rule are kept, but count for nothing. */
  constructor(isSilenced: (rule: string) => boolean) {
    this.#isSilenced = isSilenced
  }

  get wanted(): boolean {
    return this.all().some(claim => claim.kind !== 'end')
  }

  get waitingRules(): string[] {
    const waiting = this.#claims.filter(({ stage, rule }) => stage === 'waiting' || this.#isSilenced(rule))
    return [...new Set(waiting.map(({ rule }) => rule))]
  }

  all(stage?: Claim['stage']): Claim[] {
    return this.#claims.filter(claim => (!stage || claim.stage === stage) && !this.#isSilenced(claim.rule))
  }

  /** A rule that beeps once a minute is a cause of the alarm between its beeps too. */
  isCause(rule: string): boolean {
    return this.#lasting.has(rule) || this.#claims.some(claim => claim.rule === rule)
  }

  add(wish: Wish): void {
    if (wish.startBy === undefined) this.#lasting.add(wish.rule)
    const [earlier] = this.remove(claim => claim.rule === wish.rule && claim.stage === 'waiting')
    this.#claims.push({ ...wish, stage: 'waiting', endsAt: Infinity, explained: earlier?.explained ?? false })
  }

  remove(matches: (claim: Claim) => boolean): Claim[] {
    const removed = this.#claims.filter(matches)
    this.#claims = this.#claims.filter(claim => !removed.includes(claim))
    return removed
  }

  /** Removes a rule's claims, and returns whether there were any to remove. */
  withdraw(rule: string, runs: 'finish' | 'end'): boolean {
    this.#lasting.delete(rule)
    const own = this.#claims.filter(claim => claim.rule === rule)
    for (const claim of own) claim.lapsed = true
    const goes = (claim: Claim): boolean =>
      runs === 'end' || claim.kind === 'hold' || claim.stage === 'waiting'
    return this.remove(claim => own.includes(claim) && goes(claim)).length > 0
  }

  refuse(): void {
    this.remove(claim => claim.stage === 'asked' && claim.lapsed === true)
    for (const claim of this.#claims) if (claim.stage === 'asked') claim.stage = 'waiting'
  }

  /** A rule's new run takes the place of its last. */
  start(claim: Claim, now: number): void {
    this.remove(other => other.rule === claim.rule && other.stage === 'running')
    claim.stage = 'running'
    claim.endsAt = Math.min(claim.endsAt, now + (claim.forMs ?? Infinity))
  }

  /** Call this when someone else moves the output. Holds wait again; runs end unless `timedRunsWait`. */
  interrupt({ timedRunsWait = false } = {}): void {
    const waits = (claim: Claim): boolean =>
      claim.kind === 'hold' || (timedRunsWait && claim.endsAt < Infinity)
    this.remove(claim => claim.stage === 'running' && !waits(claim))
    for (const claim of this.all('running')) Object.assign(claim, { stage: 'waiting', explained: true })
  }

  /** Removes the runs that can no longer start, and those that have had their time. */
  expire(now: number): { missed: Claim[]; finished: Claim[] } {
    return {
      missed: this.remove(claim => claim.stage === 'waiting' && givesUpAt(claim) <= now),
      finished: this.remove(claim => claim.endsAt <= now),
    }
  }

  demand(now: number): Demand | undefined {
    const claims = this.all().filter(claim => claim.kind !== 'end')
    if (claims.length === 0) return undefined
    const left = (claim: Claim): number =>
      claim.stage === 'running' || claim.endsAt < Infinity ? claim.endsAt - now : (claim.forMs ?? Infinity)
    const longest = claims.reduce((best, claim) => (left(claim) > left(best) ? claim : best))
    return {
      longest,
      forMs: left(longest) === Infinity ? undefined : Math.ceil(left(longest)),
      level: Math.max(...claims.map(claim => claim.level ?? 1)),
    }
  }
}
