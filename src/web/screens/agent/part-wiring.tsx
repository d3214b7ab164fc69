import type { VNode } from 'preact'
import type { Pin, PlacedLead, WiredDevice } from '../../../modules/dashboard/wiring-views.ts'
import { Meta } from '../../components/meta.tsx'
import { useDevices } from '../../state/about.ts'
import { useTexts, wordFor } from '../../texts/index.ts'
import { nameOf } from '../../texts/wording.ts'

/** Every wire of one part, from the name that is printed on it to its place on the Pi. */
export function PartWiring({ device, pins }: { device: WiredDevice; pins: readonly Pin[] }): VNode {
  const t = useTexts()
  const { id, driver, address, leads, notes } = device
  const { channels, outputs } = useDevices()
  const named = [...outputs.filter(it => it.id === id), ...channels.filter(it => it.device === id)]
  const isSerial = leads.some(({ to }) => to === 'tx' || to === 'rx')
  const general = [
    ...(isSerial ? ['crossed'] : []),
    ...(leads.some(it => it.levelShifter) ? ['shifter'] : []),
  ]
  return (
    <>
      <div>
        <h3>{named.map(it => nameOf(t, it)).join(', ') || id}</h3>
        <Meta of={[id, driver, address, device.pins.length === 0 && t.wiring.offHeader]} />
      </div>
      {leads.length > 0 && (
        <table class="leads">
          <thead>
            <tr>
              <th>{t.wiring.onPart}</th>
              <th>{t.wiring.goesTo}</th>
            </tr>
          </thead>
          <tbody>
            {leads.map((lead, index) => (
              <LeadRow key={index} lead={lead} gpio={pins.find(({ pin }) => pin === lead.pin)?.gpio} />
            ))}
          </tbody>
        </table>
      )}
      {[...general, ...notes].map(note => (
        <p key={note} class={note === 'mains' ? 'note warn' : 'meta'}>
          {wordFor(t.wiring.notes, note)}
        </p>
      ))}
    </>
  )
}

function LeadRow({ lead, gpio }: { lead: PlacedLead; gpio: number | undefined }): VNode {
  const t = useTexts()
  const { name, to, pin, resistor, levelShifter } = lead
  const ends = pin === undefined ? { ...t.wiring.ends, ...t.wiring.endsOffHeader } : t.wiring.ends
  const end = [gpio !== undefined && `GPIO\u00a0${gpio}`, typeof to === 'string' && ends[to]]
    .filter(Boolean)
    .join(', ')
  const size = (ohms: number): string =>
    ohms < 1000 ? t.wiring.ohms(String(ohms)) : t.wiring.kiloohms((ohms / 1000).toLocaleString(t.language))
  return (
    <tr>
      <th scope="row">{wordFor(t.wiring.leadNames, name)}</th>
      <td class={`to-${typeof to === 'string' ? to : 'gpio'}`}>
        {pin === undefined ? end : `${t.wiring.pin(pin)} (${end})`}
        {resistor && (
          <p class="meta">{t.wiring.resistor(size(resistor.ohms), t.wiring.toRail[resistor.to])}</p>
        )}
        {levelShifter && <p class="meta">{t.wiring.throughShifter}</p>}
      </td>
    </tr>
  )
}
