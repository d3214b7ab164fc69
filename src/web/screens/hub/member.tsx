import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { url } from '../../api/client.ts'
import { usePages } from '../../api/use-pages.ts'
import { useResource } from '../../api/use-resource.ts'
import type { Actions, Alerts, LoggedChannel, Member } from '../../api/views.ts'
import { ChannelHistory } from '../../charts/channel-history.tsx'
import { ActionList } from '../../components/action-list.tsx'
import { AlertList, gravestFirst } from '../../components/alert-list.tsx'
import { Loaded } from '../../components/loaded.tsx'
import { More } from '../../components/more.tsx'
import { Section } from '../../components/section.tsx'
import { Segmented } from '../../components/segmented.tsx'
import { SECOND, serverNow, useTicks } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'
import { type Measure, nameOf, valueText } from '../../texts/wording.ts'
import { Chat } from '../chat/chat.tsx'
import { Back } from './back.tsx'
import { MemberSummary } from './member-summary.tsx'

/** These are polled, because no event announces new samples and actions. */
const POLLED = { everyMs: 10 * SECOND }

type Channel = LoggedChannel & Measure

export function MemberScreen({ id }: { id: string }): VNode {
  const t = useTexts()
  const path = url`/api/fleet/${id}`
  const member = useResource<Member>(path, ['fleet'], POLLED)
  const alerts = usePages<Alerts>(`${path}/alerts?limit=3`, 'past', ['fleet'])
  const activity = usePages<Actions>(`${path}/actions?limit=6`, 'actions', ['fleet'], POLLED)
  const { alerts: raised = [], past = [] } = alerts.data ?? {}
  const actions = activity.data?.actions ?? []
  return (
    <>
      <Back to="fleet" />
      <Loaded from={member}>
        {data => (
          <>
            <div class="card stack">
              <MemberSummary member={data} fresh={member.fresh} />
              {!data.online && <p class="note warn">{t.fleet.offlineHint}</p>}
            </div>
            {raised.length > 0 && <AlertList alerts={gravestFirst(raised)} />}
            <Readings
              id={id}
              path={path}
              channels={data.channels
                .filter(({ removed }) => !removed)
                .map(it => ({ ...it, names: it.labels }))}
            />
            {actions.length > 0 && (
              <Section title={t.home.activity}>
                <ActionList actions={actions} outputs={data.outputs} />
                <More onShow={activity.showMore} />
              </Section>
            )}
            {past.length > 0 && (
              <Section title={t.fleet.pastAlerts}>
                <AlertList alerts={past} />
                <More onShow={alerts.showMore} />
              </Section>
            )}
            <Section title={t.screens.chat}>
              <Chat path={`${path}/intent`} />
            </Section>
          </>
        )}
      </Loaded>
    </>
  )
}

function Readings({
  id,
  path,
  channels,
}: {
  id: string
  path: string
  channels: readonly Channel[]
}): VNode | null {
  const t = useTexts()
  const [chosen, setChosen] = useState<string>()
  const channel =
    channels.find(({ id }) => id === chosen) ?? channels.find(({ binary }) => !binary) ?? channels[0]
  if (!channel) return null
  return (
    <>
      <Section title={t.fleet.latest}>
        <ul class="card rows">
          {channels.map(it => (
            <Latest key={it.id} channel={it} />
          ))}
        </ul>
      </Section>
      <Section title={t.screens.history}>
        <Segmented
          kind="chips"
          label={t.history.channel}
          options={channels.map(it => ({ value: it.id, text: nameOf(t, it) }))}
          value={channel.id}
          onChange={setChosen}
        />
        <ChannelHistory agent={id} path={path + url`/history/${channel.id}`} channel={channel} />
      </Section>
    </>
  )
}

/** A hub holds only a copy, so a value always comes with its age. */
function Latest({ channel }: { channel: Channel }): VNode {
  const t = useTexts()
  useTicks()
  const { latest } = channel
  return (
    <li class="row">
      <div class="grow">
        {nameOf(t, channel)}
        <p class="meta">{latest ? t.format.ago(serverNow() - Date.parse(latest.at)) : t.chart.noReading}</p>
      </div>
      {latest && (
        <strong>{latest.value === null ? t.reading.failed : valueText(t, channel, latest.value)}</strong>
      )}
    </li>
  )
}
