import type { VNode } from 'preact'

export function Figures({ of }: { of: readonly (readonly [label: string, value: string])[] }): VNode {
  return (
    <dl class="figures">
      {of.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}
