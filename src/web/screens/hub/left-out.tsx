import type { VNode } from 'preact'
import type { Traffic } from '../../../modules/hub/survey/views.ts'
import { useTexts } from '../../texts/index.ts'

/** Names the agents whose data the hub lacks, so that a partial result does not look complete. */
export function LeftOut({ missing, withheld }: Pick<Traffic, 'missing' | 'withheld'>): VNode {
  const t = useTexts()
  return (
    <>
      {missing.length > 0 && <p class="note warn">{t.missing(t.format.list(missing))}</p>}
      {withheld.length > 0 && <p class="note plain">{t.withheld(t.format.list(withheld))}</p>}
    </>
  )
}
