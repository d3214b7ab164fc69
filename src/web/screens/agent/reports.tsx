import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { url } from '../../api/client.ts'
import { download, openInTab } from '../../api/files.ts'
import { useAction } from '../../api/use-action.ts'
import { Icon } from '../../components/icon.tsx'
import { Meta } from '../../components/meta.tsx'
import { Problem } from '../../components/problem.tsx'
import { useDevices, useTimeZone } from '../../state/about.ts'
import { DAY, fromWallTime, periodQuery, serverNow, zoneOffset } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'
import { nameOf } from '../../texts/wording.ts'
import { NoDevices } from './no-devices.tsx'

export function ReportsScreen(): VNode {
  const t = useTexts()
  const zone = useTimeZone()
  const { channels } = useDevices()
  const action = useAction()
  const dayOf = (at: number): string => new Date(at + zoneOffset(at, zone)).toISOString().slice(0, 10)
  const today = dayOf(serverNow())
  const [days, setDays] = useState({ from: dayOf(serverNow() - 6 * DAY), to: today })
  const [leftOut, setLeftOut] = useState<readonly string[]>([])
  if (channels.length === 0) return <NoDevices />

  const chosen = channels.map(({ id }) => id).filter(id => !leftOut.includes(id))
  const [first, last] = [Date.parse(days.from), Date.parse(days.to)]
  const ready = chosen.length > 0 && first <= last && days.from <= today
  const make = (deliver: typeof download, format: 'html' | 'csv'): void => {
    const period = {
      from: fromWallTime(first, zone),
      to: Math.min(serverNow(), fromWallTime(last + DAY, zone)),
    }
    const options = url`channels=${chosen.join(',')}&format=${format}&separator=${t.csvSeparator}&language=${t.language}`
    action.run(() =>
      deliver(`/api/report?${periodQuery(period)}&${options}`, `report-${days.from}-${days.to}.${format}`),
    )
  }

  return (
    <>
      <p class="intro">{t.reports.intro}</p>
      <div class="card stack form">
        <div class="pair">
          {(['from', 'to'] as const).map(end => (
            <label key={end} class="field">
              {t.reports[end]}
              <input
                type="date"
                max={today}
                value={days[end]}
                onInput={event => setDays({ ...days, [end]: event.currentTarget.value })}
              />
            </label>
          ))}
        </div>
        <fieldset>
          <legend class="field">{t.reports.channels}</legend>
          {channels.map(channel => (
            <label key={channel.id} class="check">
              <input
                type="checkbox"
                checked={chosen.includes(channel.id)}
                onChange={({ currentTarget: { checked } }) =>
                  setLeftOut(checked ? leftOut.filter(id => id !== channel.id) : [...leftOut, channel.id])
                }
              />
              {nameOf(t, channel)}
            </label>
          ))}
        </fieldset>
        {!ready && (
          <p class="note warn" role="alert">
            {t.reports.choose}
          </p>
        )}
        <Problem failure={action.failure} />
        <div class="buttons">
          <button
            type="button"
            class="primary"
            disabled={!ready}
            aria-busy={action.busy}
            onClick={() => make(openInTab, 'html')}
          >
            {t.reports.open}
          </button>
          <button type="button" disabled={!ready} onClick={() => make(download, 'html')}>
            <Icon name="download" />
            {t.reports.save}
          </button>
          <button type="button" disabled={!ready} onClick={() => make(download, 'csv')}>
            <Icon name="download" />
            {t.history.download}
          </button>
        </div>
        <Meta of={[t.history.zone(zone)]} />
      </div>
    </>
  )
}
