import type { VNode } from 'preact'
import type { FleetView, MemberView } from '../../../modules/hub/fleet/views.ts'
import { useResource } from '../../api/use-resource.ts'
import { Empty } from '../../components/empty.tsx'
import { Figures } from '../../components/figures.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { linkTo, type ScreenProps } from '../../state/route.ts'
import { useTexts } from '../../texts/index.ts'
import { alertCount, MemberSummary } from './member-summary.tsx'
import { MemberScreen } from './member.tsx'

export function FleetScreen({ item }: ScreenProps): VNode {
  return item === undefined ? <Members /> : <MemberScreen key={item} id={item} />
}

/** Ranks a member by how much is wrong with it, so that those in trouble are listed first. */
function trouble(member: MemberView): number {
  return !member.online || member.alerts.critical > 0 ? 2 : Math.min(1, alertCount(member))
}

function Members(): VNode {
  const t = useTexts()
  const fleet = useResource<FleetView>('/api/fleet', ['fleet'])
  const figure = (count: number): string => (fleet.fresh ? t.format.number(count) : '—')
  return (
    <Loaded from={fleet}>
      {({ agents }) =>
        agents.length === 0 ? (
          <Empty icon="fleet" title={t.fleet.none} hint={t.fleet.noneHint} />
        ) : (
          <>
            <div class="card">
              <Figures
                of={[
                  [t.fleet.agents, t.format.number(agents.length)],
                  [t.fleet.online, figure(agents.filter(({ online }) => online).length)],
                  [t.fleet.alerts, figure(agents.reduce((sum, member) => sum + alertCount(member), 0))],
                ]}
              />
            </div>
            <ul class="grid">
              {agents
                .toSorted((a, b) => trouble(b) - trouble(a))
                .map(member => (
                  <li key={member.agentId}>
                    <a class="card stack" href={linkTo('fleet', member.agentId)}>
                      <MemberSummary member={member} fresh={fleet.fresh} />
                    </a>
                  </li>
                ))}
            </ul>
          </>
        )
      }
    </Loaded>
  )
}
