import type { VNode } from 'preact'
import type { Proposals } from '../../../modules/garden/hub/views.ts'
import { usePages } from '../../api/use-pages.ts'
import { Badge, type Tone } from '../../components/badge.tsx'
import { Empty } from '../../components/empty.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { Meta } from '../../components/meta.tsx'
import { More } from '../../components/more.tsx'
import { useTexts } from '../../texts/index.ts'
import { LeftOut } from './left-out.tsx'

const TONES: Partial<Record<string, Tone>> = { queued: 'warn', pending: 'warn', accepted: 'good' }

export function ProposalsScreen(): VNode {
  const t = useTexts()
  const resource = usePages<Proposals>('/api/proposals?limit=50', 'proposals', ['activity'])
  return (
    <Loaded from={resource}>
      {data => (
        <>
          <p class="intro">{t.proposals.intro}</p>
          <LeftOut {...data} />
          {data.proposals.length === 0 ? (
            <Empty icon="proposals" title={t.proposals.none} hint={t.proposals.noneHint} />
          ) : (
            <ol class="card rows">
              {data.proposals.map(({ agentId, skillId, title, state, since, at }, index) => (
                <li key={index} class="row top">
                  <div class="grow">
                    {title ?? skillId}
                    <Meta of={[t.proposals.to(agentId), skillId, t.format.moment(at)]} />
                    {since && <p class="meta">{t.proposals.since[since]}</p>}
                  </div>
                  <Badge tone={TONES[state]}>{t.proposals.states[state]}</Badge>
                </li>
              ))}
            </ol>
          )}
          <More onShow={resource.showMore} />
        </>
      )}
    </Loaded>
  )
}
