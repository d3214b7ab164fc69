import { useRef, useState } from 'preact/hooks'
import type { ChangeTopic } from '../../modules/dashboard/views.ts'
import { ignoreSecondTap } from '../state/double-tap.ts'
import { type Failure, failureOf } from './client.ts'
import { changes } from './connection.ts'

export interface Action {
  readonly busy: boolean
  readonly failure: Failure | undefined
  /** When the action failed, by `Date.now()`. */
  readonly failedAt: number
  /** Runs the work, unless the last is still under way. A double tap acts once, however quick the answer. */
  readonly run: (work: () => Promise<unknown>) => void
  readonly clear: () => void
}

/** Tracks an action of the owner's. Whether it succeeds or fails, the topics are read again. */
export function useAction(...topics: ChangeTopic[]): Action {
  const running = useRef(false)
  const [state, setState] = useState<{ busy: boolean; failure?: Failure; at?: number }>({ busy: false })
  const [justTapped, setJustTapped] = useState(false)

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return
    running.current = true
    setState({ busy: true })
    setJustTapped(true)
    void ignoreSecondTap().then(() => setJustTapped(false))
    try {
      await work()
      setState({ busy: false })
    } catch (error) {
      setState({ busy: false, failure: failureOf(error), at: Date.now() })
    }
    running.current = false
    changes.set([...topics])
  }

  return {
    busy: state.busy || justTapped,
    failure: state.failure,
    failedAt: state.at ?? 0,
    run: work => void run(work),
    clear: () => setState(({ busy }) => ({ busy })),
  }
}
