import type { VNode } from 'preact'
import type { Chart } from '../../protocol/dashboard.ts'
import { Meta } from '../components/meta.tsx'
import { Section } from '../components/section.tsx'
import { SECOND } from '../state/time.ts'
import { useTexts, wordFor } from '../texts/index.ts'

const SHOWN = 10

export function GapList({ gaps }: Pick<Chart, 'gaps'>): VNode {
  const t = useTexts()
  return (
    <Section title={t.history.gaps}>
      <ul class="card rows">
        {gaps
          .toReversed()
          .slice(0, SHOWN)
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
        {gaps.length > SHOWN && <li class="row meta">{t.history.moreGaps(gaps.length - SHOWN)}</li>}
      </ul>
    </Section>
  )
}
