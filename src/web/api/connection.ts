/** The stream of events, which is also the only evidence that what the page shows is still true. */
import type { ChangeTopic, Events } from '../../modules/dashboard/views.ts'
import { Cell } from '../state/cell.ts'
import { SECOND, setServerTime } from '../state/time.ts'
import { send } from './client.ts'

/** The connection counts as lost after two missed heartbeats. */
const SILENCE_MS = 12 * SECOND
const RETRY_MS = 2 * SECOND

/** Each reconnection makes a new object, so an answer can be tied to the connection that it came in. */
export type Connection = { readonly state: 'connecting' | 'live' | 'lost' }

export const connection = new Cell<Connection>({ state: 'connecting' })

/** The topics that changed last. */
export const changes = new Cell<readonly ChangeTopic[]>([])

/** Stays connected until the result is called. A hidden tab disconnects, to spare the Pi and the battery. */
export function connect(): () => void {
  let attempt: AbortController | undefined
  let timer: ReturnType<typeof setTimeout> | undefined

  const drop = (state: Connection['state']): void => {
    clearTimeout(timer)
    attempt?.abort()
    if (connection.value.state !== state) connection.set({ state })
  }
  const lose = (): void => {
    drop('lost')
    timer = setTimeout(open, RETRY_MS)
  }
  const watch = (): void => {
    clearTimeout(timer)
    timer = setTimeout(lose, SILENCE_MS)
  }
  const open = (): void => {
    const { signal } = (attempt = new AbortController())
    const ended = (): void => {
      if (!signal.aborted) lose()
    }
    watch()
    listen(signal, watch).then(ended, ended)
  }
  const restart = (): void => {
    drop('connecting')
    if (!document.hidden) open()
  }

  document.addEventListener('visibilitychange', restart)
  // "Offline" is only a hint, as the agent may be on this machine, so the page reconnects at once.
  addEventListener('offline', restart)
  open()
  return () => {
    document.removeEventListener('visibilitychange', restart)
    removeEventListener('offline', restart)
    drop('connecting')
  }
}

/** `EventSource` cannot send the token, so the stream is read by hand. */
async function listen(signal: AbortSignal, onEvent: () => void): Promise<void> {
  const { body } = await send('GET', '/api/events', { signal })
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
  let unread = ''
  for (let chunk = await reader?.read(); chunk?.value && !signal.aborted; chunk = await reader?.read()) {
    const events = (unread + chunk.value).split('\n\n')
    unread = events.pop() ?? ''
    events.forEach(take)
    onEvent()
  }
}

function take(event: string): void {
  const name = /^event: ?(.*)$/m.exec(event)?.[1]
  const data: unknown = JSON.parse(/^data: ?(.*)$/m.exec(event)?.[1] ?? 'null')
  if (name === 'change') changes.set((data as Events['change']).topics)
  if (name !== 'heartbeat') return
  setServerTime((data as Events['heartbeat']).now)
  if (connection.value.state !== 'live') connection.set({ state: 'live' })
}
