import type { VNode } from 'preact'
import type { ChannelAbout } from '../../../modules/dashboard/views.ts'
import type { ChannelView } from '../../../base/protocol/devices.ts'
import { Sparkline } from '../../charts/sparkline.tsx'
import { Badge } from '../../components/badge.tsx'
import { linkTo } from '../../state/route.ts'
import { useTexts } from '../../texts/index.ts'
import { nameOf, valueParts, valueText } from '../../texts/wording.ts'
import type { CardProps } from './card-props.ts'

/** Only a value that is known to be current is shown large. Any other is in the small print, with its age. */
export function ReadingCard({
  about: channel,
  view,
  fresh,
  elapsedMs,
}: CardProps<ChannelAbout, ChannelView>): VNode {
  const t = useTexts()
  const value = fresh ? view.value : null
  const last = view.value ?? view.lastValue
  const ago = view.ageMs === undefined ? '' : t.format.ago(view.ageMs + elapsedMs)
  const { min = -Infinity, max = Infinity } = channel.limits ?? {}
  const [amount, unit] = value === null ? ['—', ''] : valueParts(t, channel, value)
  return (
    <li>
      <a class={`card reading ${value === null ? 'unsure' : ''}`} href={linkTo('history', channel.id)}>
        <h3>{nameOf(t, channel)}</h3>
        <p class="value">
          {amount} <small>{unit}</small>
        </p>
        <div class="badges">
          {view.status !== 'ok' && (
            <Badge tone={view.status === 'failed' ? 'bad' : 'warn'}>{t.reading[view.status]}</Badge>
          )}
          {view.status === 'ok' && !fresh && <Badge>{t.reading.unconfirmed}</Badge>}
          {value !== null && (value < min || value > max) && <Badge tone="bad">{t.reading.outside}</Badge>}
          {value !== null && channel.override && <Badge tone="simulated">{t.reading.held}</Badge>}
        </div>
        <Sparkline channel={channel} />
        <p class="meta">
          {value !== null ? ago : last !== undefined && t.reading.last(valueText(t, channel, last), ago)}
        </p>
      </a>
    </li>
  )
}
