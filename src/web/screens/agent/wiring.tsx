import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Wiring } from '../../../modules/dashboard/wiring-views.ts'
import { useResource } from '../../api/use-resource.ts'
import { Loaded } from '../../components/loaded.tsx'
import { Section } from '../../components/section.tsx'
import { useTexts } from '../../texts/index.ts'
import { NoDevices } from './no-devices.tsx'
import { PartWiring } from './part-wiring.tsx'
import { PinHeader } from './pin-header.tsx'

export function WiringScreen(): VNode {
  const t = useTexts()
  const wiring = useResource<Wiring>('/api/wiring', ['about'])
  const [pointed, setPointed] = useState<string>()
  return (
    <Loaded from={wiring}>
      {({ pins, devices }) => (
        <>
          <p class="intro">{t.wiring.intro}</p>
          <div class="columns">
            <Section title={t.wiring.header}>
              <PinHeader pins={pins} lit={devices.find(({ id }) => id === pointed)?.pins} />
            </Section>
            <Section title={t.wiring.devices}>
              {devices.length === 0 ? (
                <NoDevices />
              ) : (
                <ul class="card rows" onPointerLeave={() => setPointed(undefined)}>
                  {devices.map(device => (
                    <li key={device.id} class="stack tight" onPointerEnter={() => setPointed(device.id)}>
                      <PartWiring device={device} pins={pins} />
                    </li>
                  ))}
                </ul>
              )}
              {devices.length > 0 && <p class="meta">{t.wiring.sharing}</p>}
            </Section>
          </div>
        </>
      )}
    </Loaded>
  )
}
