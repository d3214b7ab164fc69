import { useEffect, useState } from 'preact/hooks'
import type { ChangeTopic } from '../../modules/dashboard/views.ts'
import { useCell } from '../state/cell.ts'
import { SECOND } from '../state/time.ts'
import { call, type Failure, failureOf } from './client.ts'
import { changes, type Connection, connection } from './connection.ts'
import { language } from '../state/settings.ts'

const RETRY_MS = 5 * SECOND

export interface Resource<Data> {
  /** The last answer. It stays through an outage, and while a new query of the same route is on its way. */
  readonly data?: Data | undefined
  readonly failure?: Failure | undefined
  /** When the answer came, by `Date.now()`. */
  readonly receivedAt: number
  /** The data answers the present query, and nothing can have changed unnoticed since it came. */
  readonly fresh: boolean
}

interface Answer<Data> extends Omit<Resource<Data>, 'fresh'> {
  readonly query?: string
  readonly during?: Connection
}

export interface Options<Data> {
  /** With a body, the route is read by POST. */
  readonly body?: object
  /** The polling interval, for data whose changes no event announces. */
  readonly everyMs?: number
  /** Extends each answer before it is shown. Passing a new function reads the route again. */
  readonly complete?: (first: Data) => Promise<Data>
}

/** Reads a route, and again whenever one of the topics changes. */
export function useResource<Data>(
  path: string | undefined,
  topics: readonly ChangeTopic[] = [],
  { body, everyMs, complete }: Options<Data> = {},
): Resource<Data> {
  const during = useCell(connection)
  const [answer, setAnswer] = useState<Answer<Data>>({ receivedAt: 0 })
  const query = `${path}?${JSON.stringify(body)} ${useCell(language)}`

  useEffect(() => {
    if (path === undefined || during.state !== 'live') return undefined
    let wanted = true
    let timer: ReturnType<typeof setTimeout> | undefined
    const load = oneAtATime(async () => {
      clearTimeout(timer)
      if (!wanted) return
      try {
        const first = await call<Data>(body ? 'POST' : 'GET', path, body)
        const data = complete ? await complete(first) : first
        if (wanted) setAnswer({ data, query, during, receivedAt: Date.now() })
        if (everyMs) timer = setTimeout(load, everyMs)
      } catch (error) {
        if (!wanted) return
        const failure = failureOf(error)
        setAnswer(last => ({ ...(last.query === query ? last : { receivedAt: 0 }), query, failure }))
        if (failure.code !== 'NOT_FOUND') timer = setTimeout(load, RETRY_MS)
      }
    })
    const unsubscribe = changes.subscribe(changed => changed.some(it => topics.includes(it)) && load())
    load()
    return () => {
      wanted = false
      unsubscribe()
    }
  }, [query, during, complete])

  if (answer.query?.split('?')[0] !== query.split('?')[0]) return { receivedAt: 0, fresh: false }
  return { ...answer, fresh: answer.query === query && answer.during === during && !answer.failure }
}

/** Calls that come while the work runs cause one more run, so answers cannot overtake each other. */
function oneAtATime(work: () => Promise<void>): () => void {
  let last = Promise.resolve()
  let queued = false
  return () => {
    if (queued) return
    queued = true
    last = last.then(() => {
      queued = false
      return work()
    })
  }
}
