import type { VNode } from 'preact'

/** A quiet line of short facts. Those that do not apply are left out. */
export function Meta({ of }: { of: readonly (string | false | null | undefined)[] }): VNode {
  return <p class="meta">{of.filter(Boolean).join(' · ')}</p>
}
