/** What the model has done for each wording, and what the owner has been asked about it. */
import type { Store } from '../../base/store/store.ts'
import { type Example, isSwitch } from './example.ts'

const TIMES_NEEDED = 3
/** After a run with different steps, a wording is not proposed until this many runs have followed. */
const KEPT_PER_WORDING = 5
const KEEP_ROWS = 1000

export type Examples = readonly [Example, ...Example[]]

/** `unsteady`: the model's steps differ between runs, or may depend on what it read. */
export type Standing = 'collecting' | 'unsteady' | 'ready'

export interface Asked {
  readonly skill: string
  readonly wording: string
  readonly approval: string
}

export class Evidence {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  add(example: Example): Promise<void> {
    const { wording } = example
    return this.#store.commit(() => {
      if (this.#store.get('SELECT 1 FROM learning_rejections WHERE wording = ?', wording)) return
      this.#store.append('learning_examples', { wording, example: JSON.stringify(example) }, KEEP_ROWS)
      this.#store.run(
        `DELETE FROM learning_examples WHERE id IN
           (SELECT id FROM learning_examples WHERE wording = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
        wording,
        KEPT_PER_WORDING,
      )
    })
  }

  /** Returns the examples of each wording, oldest first. */
  all(): Map<string, Examples> {
    const grouped = new Map<string, Examples>()
    const sql = 'SELECT example FROM learning_examples ORDER BY id DESC'
    for (const row of this.#store.all<{ example: string }>(sql)) {
      const example = JSON.parse(row.example) as Example
      grouped.set(example.wording, [example, ...(grouped.get(example.wording) ?? [])])
    }
    return grouped
  }

  asked(): Asked[] {
    return this.#store.all('SELECT skill, wording, approval FROM learning_proposals')
  }

  ask(asked: Asked): Promise<void> {
    return this.#store.commit(() => this.#store.append('learning_proposals', { ...asked }, KEEP_ROWS))
  }

  /** Deletes a wording's examples once the owner has decided. A rejected wording collects no more. */
  close(wording: string, { rejected }: { rejected: boolean }): Promise<void> {
    return this.#store.commit(() => {
      this.#store.run('DELETE FROM learning_examples WHERE wording = ?', wording)
      this.#store.run('DELETE FROM learning_proposals WHERE wording = ?', wording)
      if (rejected) this.#store.append('learning_rejections', { wording }, KEEP_ROWS)
    })
  }
}

export function standingOf(examples: Examples): Standing {
  const [{ steps }] = examples
  const firstRead = steps.findIndex(step => !isSwitch(step))
  const switchesAfterReading = firstRead >= 0 && steps.slice(firstRead).some(isSwitch)
  if (switchesAfterReading || new Set(examples.map(courseOf)).size > 1) return 'unsteady'
  return examples.length < TIMES_NEEDED ? 'collecting' : 'ready'
}

/** A key for what the model chose by itself: the steps, and the values that the sentence did not give. */
function courseOf({ steps, fillers }: Example): string {
  return JSON.stringify([steps, fillers.filter(({ span }) => !span).map(({ value }) => value)])
}
