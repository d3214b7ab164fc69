import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Chart } from '../../modules/dashboard/views.ts'
import { Meta } from '../components/meta.tsx'
import { More } from '../components/more.tsx'
import { Section } from '../components/section.tsx'
import { SECOND } from '../state/time.ts'
import { useTexts, wordFor } from '../texts/index.ts'

const FIRST_PAGE = 10
const LATER_PAGE = 50

export function GapList({ gaps }: Pick<Chart, 'gaps'>): VNode {
  const t = useTexts()
  const [shown, setShown] = useState(FIRST_PAGE)
  return (
    <Section title={t.history.gaps}>
      <ul class="card rows">
        {gaps
          .toReversed()
          .slice(0, shown)
          .map(({ from, to, cause, detail }) => (
            <li key={from} class="row">
              <div class="grow">
                {wordFor(t.gapCauses, cause)}
                <Meta
                  of={[
                    to ? t.format.moment(from) : t.history.since(t.format.moment(from)),
                    cause.endsWith('-failed') && detail,
                  ]}
                />
              </div>
              {to && (
                <span class="meta fixed">
                  {t.format.duration(Math.max(SECOND, Date.parse(to) - Date.parse(from)))}
                </span>
              )}
            </li>
          ))}
      </ul>
      <More onShow={gaps.length > shown ? () => setShown(shown + LATER_PAGE) : undefined} />
    </Section>
  )
}
