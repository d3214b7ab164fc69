import type { ComponentChildren, VNode } from 'preact'

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'simulated'

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>
}
