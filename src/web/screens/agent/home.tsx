import type { VNode } from 'preact'
import type { Runs } from '../../../modules/dashboard/views.ts'
import type { DevicesView } from '../../../base/protocol/devices.ts'
import { usePages } from '../../api/use-pages.ts'
import { useResource } from '../../api/use-resource.ts'
import type { Actions, Alerts, Approvals } from '../../api/views.ts'
import { ActionList } from '../../components/action-list.tsx'
import { AlertList, gravestFirst } from '../../components/alert-list.tsx'
import { Icon } from '../../components/icon.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { More } from '../../components/more.tsx'
import { Section } from '../../components/section.tsx'
import { useDevices } from '../../state/about.ts'
import { linkTo } from '../../state/route.ts'
import { useTicks } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'
import { Card } from './cards.tsx'
import { NoDevices } from './no-devices.tsx'
import { RunsContext } from './output-card.tsx'

const ACTIONS_SHOWN = 6
const ALERTS_SHOWN = 3

export function HomeScreen(): VNode {
  const t = useTexts()
  const { channels, outputs, controls = [] } = useDevices()
  const actions = usePages<Actions>(`/api/actions?limit=${ACTIONS_SHOWN}`, 'actions', ['actions'])
  return (
    <>
      <Attention />
      {channels.length + outputs.length + controls.length === 0 ? <NoDevices /> : <Devices />}
      {outputs.length > 0 && (
        <Section title={t.home.activity}>
          <Loaded from={actions}>{data => <ActionList actions={data.actions} />}</Loaded>
          <More onShow={actions.showMore} />
        </Section>
      )}
    </>
  )
}

function Pointer({ to, text }: { to: 'alerts' | 'approvals'; text: string }): VNode {
  return (
    <a class="card row" href={linkTo(to)}>
      <span class="disc warn">
        <Icon name={to} />
      </span>
      <span class="grow">{text}</span>
      <Icon name="right" />
    </a>
  )
}

/** What needs the owner now. */
function Attention(): VNode {
  const t = useTexts()
  const { alerts: raised = [], hasDestination } =
    useResource<Alerts>('/api/alerts?limit=1', ['alerts']).data ?? {}
  const waiting = useResource<Approvals>('/api/approvals', ['approvals']).data?.approvals.length ?? 0
  const alerts = gravestFirst(raised)
  return (
    <div class="attention" aria-live="polite">
      {alerts.length > 0 && <AlertList alerts={alerts.slice(0, ALERTS_SHOWN)} own />}
      {alerts.length > ALERTS_SHOWN && (
        <Pointer to="alerts" text={t.home.moreAlerts(alerts.length - ALERTS_SHOWN)} />
      )}
      {waiting > 0 && <Pointer to="approvals" text={t.home.approvals(waiting)} />}
      {hasDestination === false && <Pointer to="alerts" text={t.alerts.nowhere} />}
    </div>
  )
}

function Devices(): VNode {
  const t = useTexts()
  const { channels, outputs, controls = [] } = useDevices()
  const devices = useResource<DevicesView>('/api/devices', ['devices', 'actions', 'about'])
  const runs = useResource<Runs>('/api/runs', ['actions']).data?.runs
  useTicks()
  const since = { fresh: devices.fresh, elapsedMs: Date.now() - devices.receivedAt }
  const cardsOf = {
    channels: channels.map(about => ({ about, kind: 'sensor' })),
    controls: controls.map(about => ({ about, kind: about.kind })),
    outputs: outputs.map(about => ({ about, kind: 'switch' })),
  }
  const lists = (['channels', 'controls', 'outputs'] as const).filter(list => cardsOf[list].length > 0)
  return (
    <Loaded from={devices}>
      {data => (
        <RunsContext.Provider value={runs}>
          {lists.map(list => (
            <Section key={list} title={list === 'channels' ? t.home.readings : t.home[list]}>
              <ul class={list === 'channels' ? 'grid narrow' : 'grid'}>
                {cardsOf[list].map(({ about, kind }) => {
                  const view = data[list]?.[about.id]
                  return view && <Card key={about.id} kind={kind} about={about} view={view} {...since} />
                })}
              </ul>
            </Section>
          ))}
        </RunsContext.Provider>
      )}
    </Loaded>
  )
}
