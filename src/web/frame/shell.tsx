import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { About } from '../../modules/dashboard/views.ts'
import { connection } from '../api/connection.ts'
import { Icon } from '../components/icon.tsx'
import { useCell } from '../state/cell.ts'
import { linkTo, route } from '../state/route.ts'
import { useTexts } from '../texts/index.ts'
import { Boundary } from './boundary.tsx'
import { ConnectionBanner } from './connection-banner.tsx'
import { keepFocusIn } from './keep-focus.ts'
import { Links, TABS, useCounts } from './navigation.tsx'
import { screensOf } from './screens.ts'
import { Settings } from './settings.tsx'
import { Toast } from './toast.tsx'

export function Shell({ about }: { about: About }): VNode {
  const t = useTexts()
  const { screen: asked, item } = useCell(route)
  const { state } = useCell(connection)
  const counts = useCounts(about)
  const heading = useRef<HTMLHeadingElement>(null)
  const main = useRef<HTMLElement>(null)
  useEffect(() => (main.current ? keepFocusIn(main.current) : undefined), [])

  const screens = screensOf(about)
  const places = screens.map(({ id }) => id)
  const screen = asked === 'more' ? undefined : (screens.find(({ id }) => id === asked) ?? screens[0])
  const current = screen?.id ?? 'more'
  const tabs = [...places.slice(0, TABS), 'more' as const]
  const title = t.screens[current]

  const lost = state === 'lost' ? `${t.connection.states.lost} · ` : ''
  useEffect(() => void (document.title = `${lost}${title} · ${about.name}`), [lost, title, about.name])
  // A new screen resets scroll and focus as a new page would, so that a screen reader announces it.
  useEffect(() => {
    const arrive = (): void => {
      scrollTo(0, 0)
      heading.current?.focus({ preventScroll: true })
    }
    addEventListener('hashchange', arrive)
    return () => removeEventListener('hashchange', arrive)
  }, [])

  return (
    <div class="shell">
      <header class="top-bar">
        <button type="button" class="skip" onClick={() => heading.current?.focus()}>
          {t.skip}
        </button>
        <div class="identity">
          <img src="icon.svg" alt="" width="28" height="28" />
          <strong>{about.name}</strong>
          <span class={`link-state ${state}`}>{t.connection.states[state]}</span>
        </div>
        <ConnectionBanner />
        {about.role === 'agent' && about.simulated && (
          <a class="banner simulated" href={linkTo('simulation')}>
            <Icon name="simulation" />
            <p class="grow">
              <strong>{t.simulated.label}</strong> <span class="wide-only">{t.simulated.hint}</span>
            </p>
            <u>{t.simulated.controls}</u>
          </a>
        )}
      </header>
      <nav aria-label={t.navigation}>
        <Links
          class="tabs"
          places={tabs}
          current={tabs.includes(current) ? current : 'more'}
          counts={counts}
        />
        <div class="sidebar">
          <Links class="list" places={places} current={current} counts={counts} />
          <Settings version={about.version} />
        </div>
      </nav>
      <main ref={main}>
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {!about.clockSynced && <p class="note warn">{t.connection.clock}</p>}
        {screen ? (
          // The fieldset disables every control while the connection is lost, so none can seem to work.
          <fieldset key={screen.id} class="screen" role="none" disabled={state === 'lost'}>
            <Boundary>
              <screen.View item={item} />
            </Boundary>
          </fieldset>
        ) : (
          <div class="screen">
            <Links class="list card" places={places.slice(TABS)} counts={counts} />
            <div class="card">
              <Settings version={about.version} />
            </div>
          </div>
        )}
        <Toast />
      </main>
    </div>
  )
}
