import type { VNode } from 'preact'
import type { About } from '../../modules/dashboard/views.ts'
import { useResource } from '../api/use-resource.ts'
import type { Alerts, Approvals } from '../api/views.ts'
import { Icon } from '../components/icon.tsx'
import { linkTo } from '../state/route.ts'
import { useTexts } from '../texts/index.ts'
import type { Screen } from './screens.ts'

/** A phone has room for this many tabs beside "More". */
export const TABS = 4

type Place = Screen['id'] | 'more'

/** How many things on each screen need the owner. */
export type Counts = Partial<Record<Place, number>>

export function useCounts({ role }: About): Counts {
  const approvals = useResource<Approvals>('/api/approvals', ['approvals']).data?.approvals.length
  const raised = useResource<Alerts>(role === 'agent' ? '/api/alerts?limit=1' : undefined, ['alerts'])
  const alerts = raised.data?.alerts.filter(alert => !alert.acknowledgedAt).length
  return { approvals, alerts, more: alerts }
}

interface Props {
  class: string
  places: readonly Place[]
  current?: Place
  counts: Counts
}

export function Links({ class: kind, places, current, counts }: Props): VNode {
  const t = useTexts()
  return (
    <ul class={`links ${kind}`}>
      {places.map(place => {
        const count = counts[place] ?? 0
        return (
          <li key={place}>
            <a href={linkTo(place)} aria-current={place === current ? 'page' : undefined}>
              <Icon name={place} />
              <span class="grow">{t.screens[place]}</span>
              {count > 0 && (
                <span class="count" role="img" aria-label={t.waitingCount(count)}>
                  {count}
                </span>
              )}
            </a>
          </li>
        )
      })}
    </ul>
  )
}
