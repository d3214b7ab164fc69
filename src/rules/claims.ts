/** What a rule wants of an output. */
export interface Wish {
  readonly rule: string
  /** `hold` and `run` want the output away from its safe state; `stop` wants every run ended. */
  readonly kind: 'hold' | 'run' | 'stop'
  readonly forMs?: number | undefined
  readonly level?: number | undefined
  /** Monotonic time after which a schedule no longer wants it. Other rules withdraw their own wishes. */
  readonly startBy?: number | undefined
  /** Asked when the command is sent, which a refusal can put off. */
  readonly reason: () => string
}

export interface Claim extends Wish {
  /** `asked`: the command is with the guard. */
  stage: 'waiting' | 'asked' | 'running'
  /** Monotonic time; Infinity until it runs, and for a claim with no `for`. */
  endsAt: number
  /** The guard's log already shows why it waits. */
  explained: boolean
  /** Its condition has ended, as a button's press does at once: it may run, but is not asked for again. */
  lapsed?: boolean
}

/** The one command that serves every claim: the longest decides the time, and the highest the level. */
export interface Demand {
  readonly longest: Claim
  readonly forMs: number | undefined
  readonly level: number
}

/** The claims on one output. */
export class Claims {
  #claims: Claim[] = []

  all(stage?: Claim['stage']): Claim[] {
    return this.#claims.filter(claim => !stage || claim.stage === stage)
  }

  add(wish: Wish): void {
    const [earlier] = this.remove(claim => claim.rule === wish.rule && claim.stage === 'waiting')
    this.#claims.push({ ...wish, stage: 'waiting', endsAt: Infinity, explained: earlier?.explained ?? false })
  }

  remove(matches: (claim: Claim) => boolean): Claim[] {
    const removed = this.#claims.filter(matches)
    this.#claims = this.#claims.filter(claim => !removed.includes(claim))
    return removed
  }

  /** Returns whether any claim went. */
  withdraw(rule: string, runs: 'finish' | 'end'): boolean {
    const own = this.#claims.filter(claim => claim.rule === rule)
    for (const claim of own) claim.lapsed = true
    const goes = (claim: Claim): boolean =>
      runs === 'end' || claim.kind === 'hold' || claim.stage === 'waiting'
    return this.remove(claim => own.includes(claim) && goes(claim)).length > 0
  }

  refuse(): void {
    this.remove(claim => claim.stage === 'asked' && claim.lapsed === true)
    for (const claim of this.all('asked')) claim.stage = 'waiting'
  }

  /** A rule's new run takes the place of its last. */
  start(claim: Claim, now: number): void {
    this.remove(other => other.rule === claim.rule && other.stage === 'running')
    claim.stage = 'running'
    claim.endsAt = now + (claim.forMs ?? Infinity)
  }

  /** Someone else has moved the output: runs are over, and holds want it back. */
  interrupt(): void {
    this.remove(claim => claim.kind === 'run' && claim.stage === 'running')
    for (const hold of this.all('running')) Object.assign(hold, { stage: 'waiting', explained: true })
  }

  /** Returns the runs that have had their time. */
  expire(now: number): Claim[] {
    this.remove(claim => claim.stage === 'waiting' && (claim.startBy ?? Infinity) < now)
    return this.remove(claim => claim.endsAt <= now)
  }

  demand(now: number): Demand | undefined {
    if (this.#claims.length === 0) return undefined
    const left = (claim: Claim): number =>
      claim.stage === 'running' ? claim.endsAt - now : (claim.forMs ?? Infinity)
    const longest = this.#claims.reduce((best, claim) => (left(claim) > left(best) ? claim : best))
    return {
      longest,
      forMs: left(longest) === Infinity ? undefined : Math.ceil(left(longest)),
      level: Math.max(...this.#claims.map(claim => claim.level ?? 1)),
    }
  }
}
