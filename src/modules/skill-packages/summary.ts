/** What a person or another agent needs to know about a package before taking it. */
export interface SkillSummary {
  readonly name: string
  readonly version: number
  readonly description: string
  /** As the package writes them, with no device names of this agent's: `water for {time}`. */
  readonly triggers: readonly string[]
  readonly switchesOutputs: boolean
}
