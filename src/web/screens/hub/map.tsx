import type { VNode } from 'preact'
import type { Traffic } from '../../../modules/hub/survey/views.ts'
import { useResource } from '../../api/use-resource.ts'
import { Badge } from '../../components/badge.tsx'
import { Empty } from '../../components/empty.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Meta } from '../../components/meta.tsx'
import { Section } from '../../components/section.tsx'
import { useTexts } from '../../texts/index.ts'
import { LeftOut } from './left-out.tsx'
import { TrafficMap } from './traffic-map.tsx'

export function MapScreen(): VNode {
  const t = useTexts()
  const traffic = useResource<Traffic>('/api/traffic', ['activity', 'fleet'])
  return (
    <Loaded from={traffic}>
      {data => {
        const nodes = data.nodes.map(node => ({
          ...node,
          name: node.role === 'clients' ? t.map.clients : (node.name ?? node.id),
        }))
        const nameOf = (id: string): string => nodes.find(node => node.id === id)?.name ?? id
        return (
          <>
            <p class="intro">{t.map.intro}</p>
            <LeftOut {...data} />
            {nodes.length > 1 && <TrafficMap nodes={nodes} edges={data.edges} />}
            <Section title={t.map.edges}>
              {data.edges.length === 0 ? (
                <Empty icon="map" title={t.map.none} hint={t.map.noneHint} />
              ) : (
                <ul class="card rows">
                  {data.edges
                    .toSorted((a, b) => b.count - a.count)
                    .map(({ from, to, count, failures, lastAt }) => (
                      <li key={`${from} ${to}`} class="row">
                        <div class="grow">
                          {nameOf(from)} → {nameOf(to)}
                          <Meta of={[t.requests(count), t.format.moment(lastAt)]} />
                        </div>
                        {failures > 0 && <Badge tone="bad">{t.failedCount(failures)}</Badge>}
                      </li>
                    ))}
                </ul>
              )}
            </Section>
          </>
        )
      }}
    </Loaded>
  )
}
