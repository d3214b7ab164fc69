import type { PreviousRun } from '../../base/store/timeline.ts'
import type { NewGap } from './gap-writer.ts'

type Explanation = Pick<NewGap, 'cause' | 'detail'>

export const ENDINGS: Readonly<Record<PreviousRun['ending'], Explanation>> = {
  stopped: { cause: 'agent-stopped', detail: 'The agent was stopped.' },
  killed: { cause: 'agent-stopped', detail: 'The agent was killed or crashed.' },
  'power-lost': { cause: 'power-lost', detail: 'The machine lost power or was reset.' },
}

export interface Evidence {
  readonly previous: PreviousRun | undefined
  /** No write failed, and no damage was found, since the previous run last saved. */
  readonly whole: boolean
  /** The database lacks writes that had been acknowledged. */
  readonly wentBack: boolean
  /** The database has a new epoch. */
  readonly replaced: boolean
}

/** Why nothing was recorded between the last sign of life and this start. */
export function explainOutage({ previous, whole, wentBack, replaced }: Evidence): Explanation {
  if (wentBack) return { cause: 'storage-failed', detail: 'The newest part of the database was lost.' }
  if (previous?.unsavedSince) {
    return {
      cause: 'storage-failed',
      detail: 'The disk was full, and a restart lost the samples that waited.',
    }
  }
  if (whole && replaced) return { cause: 'storage-failed', detail: 'The log was restored from a backup.' }
  if (previous && (whole || replaced || previous.ending === 'stopped')) return ENDINGS[previous.ending]
  const detail =
    'Storage failed, and what had not been saved was lost when the agent or the machine went down.'
  return { cause: 'storage-failed', detail }
}
