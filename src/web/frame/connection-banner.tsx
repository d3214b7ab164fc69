import type { VNode } from 'preact'
import { connection } from '../api/connection.ts'
import { Icon } from '../components/icon.tsx'
import { useCell } from '../state/cell.ts'
import { useTexts } from '../texts/index.ts'

export function ConnectionBanner(): VNode | null {
  const t = useTexts()
  if (useCell(connection).state !== 'lost') return null
  return (
    <div class="banner lost" role="alert">
      <Icon name="warning" />
      <p>
        <strong>{t.connection.lost}.</strong> {t.connection.lostHint}
      </p>
    </div>
  )
}
