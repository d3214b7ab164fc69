import type { VNode } from 'preact'
import type { Override } from '../../../hardware/simulation/simulation.ts'
import type { ChannelAbout } from '../../../modules/dashboard/views.ts'
import type { ChannelView, DevicesView } from '../../../base/protocol/devices.ts'
import { call, url } from '../../api/client.ts'
import { useAction } from '../../api/use-action.ts'
import { useResource } from '../../api/use-resource.ts'
import { Badge } from '../../components/badge.tsx'
import { Meta } from '../../components/meta.tsx'
import { NumberEntry } from '../../components/number-entry.tsx'
import { Problem } from '../../components/problem.tsx'
import { useDevices } from '../../state/about.ts'
import { useTexts, wordFor } from '../../texts/index.ts'
import { nameOf, stateWord, valueText } from '../../texts/wording.ts'
import { NoDevices } from './no-devices.tsx'

export function SimulationScreen(): VNode {
  const t = useTexts()
  const { channels } = useDevices()
  const { data, fresh } = useResource<DevicesView>('/api/devices', ['devices'])
  if (channels.length === 0) return <NoDevices />
  return (
    <>
      <p class="intro">{t.simulation.intro}</p>
      <ul class="grid wide">
        {channels.map(channel => (
          <Controls
            key={channel.id}
            channel={channel}
            view={fresh ? data?.channels[channel.id] : undefined}
          />
        ))}
      </ul>
    </>
  )
}

function Controls({ channel, view }: { channel: ChannelAbout; view: ChannelView | undefined }): VNode {
  const t = useTexts()
  const action = useAction('about', 'devices')
  const { override, range } = channel
  const name = nameOf(t, channel)
  const path = url`/api/simulation/channels/${channel.id}`
  const set = (wanted: Override): void => action.run(() => call('PUT', path, wanted))
  const reads =
    view && (view.status === 'ok' ? valueText(t, channel, view.value ?? 0) : t.reading[view.status])
  return (
    <li class="card stack">
      <div class="row top">
        <div class="grow">
          <h2>{name}</h2>
          <Meta
            of={[reads && t.simulation.reads(reads), t.simulation.delay(t.format.duration(channel.everyMs))]}
          />
        </div>
        <span role="status">
          {override && 'value' in override && (
            <Badge tone="simulated">{t.simulation.heldAt(valueText(t, channel, override.value))}</Badge>
          )}
          {override && 'fault' in override && <Badge tone="bad">{t.simulation.broken}</Badge>}
        </span>
      </div>
      {channel.binary ? (
        <div class="pair">
          {[0, 1].map(value => (
            <button key={value} type="button" onClick={() => set({ value })}>
              {stateWord(t, channel, value === 1)}
            </button>
          ))}
        </div>
      ) : (
        <NumberEntry
          label={t.simulation.value(name)}
          button={t.simulation.hold}
          placeholder={`${range?.map(end => t.format.number(end)).join(' … ') ?? ''} ${wordFor(t.units, channel.unit)}`}
          onEnter={value => set({ value })}
        />
      )}
      <Problem failure={action.failure} />
      <div class="toolbar last">
        <button type="button" class="quiet harmful" onClick={() => set({ fault: 'unplugged' })}>
          {t.simulation.break}
        </button>
        {override && (
          <button type="button" class="quiet" onClick={() => action.run(() => call('DELETE', path))}>
            {t.simulation.release}
          </button>
        )}
      </div>
    </li>
  )
}
