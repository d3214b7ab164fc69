/** How a rule is named in an action's `by`, a refusal's `blockedBy` and an alert's key. These names are stored. */

/** `rule:frost`, or with details `rule:frost:refused:heater`. */
export function ruleKey(id: string, ...details: readonly (string | number)[]): string {
  return ['rule', id, ...details].join(':')
}

/** The id of the rule that a key is about, if it is about one. An id never has a colon. */
export function ruleIn(key: string | undefined): string | undefined {
  return /^rule:([^:]*)/.exec(key ?? '')?.[1]
}
