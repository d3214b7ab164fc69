import type { VNode } from 'preact'
import { Empty } from '../../components/empty.tsx'
import { useTexts } from '../../texts/index.ts'

export function NoDevices(): VNode {
  const t = useTexts()
  return <Empty icon="wiring" title={t.home.noDevices} hint={t.home.noDevicesHint} />
}
