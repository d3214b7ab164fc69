import type { VNode } from 'preact'
import { Icon } from '../../components/icon.tsx'
import { linkTo } from '../../state/route.ts'
import { useTexts } from '../../texts/index.ts'

export function Back({ to }: { to: 'fleet' | 'traces' }): VNode {
  const t = useTexts()
  return (
    <a class="button quiet back" href={linkTo(to)}>
      <Icon name="left" />
      {t[to].all}
    </a>
  )
}
