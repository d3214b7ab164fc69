import type { PreviousRun } from '../../base/store/timeline.ts'
import type { NewGap } from './gap-writer.ts'
import { texts } from './texts.ts'

type Explanation = Pick<NewGap, 'cause' | 'detail'>

export const ENDINGS: Readonly<Record<PreviousRun['ending'], Explanation>> = {
  stopped: { cause: 'agent-stopped', detail: texts.stopped },
  killed: { cause: 'agent-stopped', detail: texts.killed },
  'power-lost': { cause: 'power-lost', detail: texts.powerLost },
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
  if (wentBack) return { cause: 'storage-failed', detail: texts.wentBack }
  if (previous?.unsavedSince) return { cause: 'storage-failed', detail: texts.diskFull }
  if (whole && replaced) return { cause: 'storage-failed', detail: texts.restored }
  if (previous && (whole || replaced || previous.ending === 'stopped')) return ENDINGS[previous.ending]
  return { cause: 'storage-failed', detail: texts.unsaved }
}
