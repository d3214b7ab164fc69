import type { VNode } from 'preact'
import { usePages } from '../../api/use-pages.ts'
import type { Alerts } from '../../api/views.ts'
import { AlertList, gravestFirst } from '../../components/alert-list.tsx'
import { Empty } from '../../components/empty.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Meta } from '../../components/meta.tsx'
import { More } from '../../components/more.tsx'
import { Section } from '../../components/section.tsx'
import { SECOND } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'

export function AlertsScreen(): VNode {
  const t = useTexts()
  const resource = usePages<Alerts>('/api/alerts', 'past', ['alerts'], { everyMs: 15 * SECOND })
  return (
    <Loaded from={resource}>
      {({ alerts, past, outbox = [], hasDestination }) => (
        <>
          {alerts.length > 0 && (
            <Section title={t.alerts.raised}>
              <AlertList alerts={gravestFirst(alerts)} own />
            </Section>
          )}
          {alerts.length === 0 && resource.fresh && (
            <Empty icon="check" title={t.alerts.none} hint={t.alerts.noneHint} />
          )}
          {hasDestination === false && (
            <Section title={t.alerts.nowhere}>
              <p class="card prose">{t.alerts.nowhereHint}</p>
            </Section>
          )}
          <Undelivered queues={outbox.filter(({ error, lost }) => error !== undefined || lost > 0)} />
          {past.length > 0 && (
            <Section title={t.alerts.past}>
              <AlertList alerts={past} />
              <More onShow={resource.showMore} />
            </Section>
          )}
        </>
      )}
    </Loaded>
  )
}

function Undelivered({ queues }: { queues: NonNullable<Alerts['outbox']> }): VNode | null {
  const t = useTexts()
  if (queues.length === 0) return null
  return (
    <Section title={t.alerts.delivery}>
      <ul class="card rows">
        {queues.map(({ destination, waiting, lost, error }) => (
          <li key={destination}>
            {destination}
            <Meta of={[waiting > 0 && t.alerts.waiting(waiting), lost > 0 && t.alerts.lost(lost), error]} />
          </li>
        ))}
      </ul>
    </Section>
  )
}
