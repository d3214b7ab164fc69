import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { About } from '../../modules/dashboard/views.ts'
import { token } from '../api/client.ts'
import { connect } from '../api/connection.ts'
import { endOldSessions } from '../api/session.ts'
import { useResource } from '../api/use-resource.ts'
import { Loaded } from '../components/loaded.tsx'
import { AboutContext } from '../state/about.ts'
import { useCell } from '../state/cell.ts'
import { ConnectionBanner } from './connection-banner.tsx'
import { Shell } from './shell.tsx'
import { SignIn } from './sign-in.tsx'

export function App(): VNode {
  const session = useCell(token)
  useEffect(() => void endOldSessions(), [])
  return session === null ? <SignIn /> : <SignedIn key={session} />
}

function SignedIn(): VNode {
  useEffect(connect, [])
  const about = useResource<About>('/api/about', ['about'])
  if (about.data) {
    return (
      <AboutContext.Provider value={about.data}>
        <Shell about={about.data} />
      </AboutContext.Provider>
    )
  }
  return (
    <main>
      <ConnectionBanner />
      <Loaded from={about}>{() => null}</Loaded>
    </main>
  )
}
