/** What a person has made a simulated channel do. */
export type Override = { readonly value: number } | { readonly fault: 'unplugged' | 'stuck' }

/** Sets what simulated sensors read, and whether simulated outputs have any effect. */
export interface Simulation {
  hold(channel: string, value: number): void
  unplug(channel: string): void
  stick(channel: string): void
  release(channel: string): void
  setDead(output: string, dead: boolean): void
  overrideOf(channel: string): Override | undefined
}
