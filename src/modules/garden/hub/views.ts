import type { Page } from '../../../base/slice.ts'
import type { Listed } from '../protocol/item.ts'

/** `GET /api/lessons?query&kind`. With no `kind`, `next` is of the lessons. `POST /api/hub/get_shared` gives a whole one. */
export interface Lessons extends Page {
  readonly lessons: readonly Listed[]
  readonly skills: readonly Listed[]
}

/** `GET /api/proposals`: what this hub has offered to agents, newest first. */
export interface Proposals extends Page {
  /** `missing` agents could not be asked, and `withheld` ones do not grant the hub `logs`. */
  readonly missing: readonly string[]
  readonly withheld: readonly string[]
  readonly proposals: readonly {
    readonly agentId: string
    /** `SOURCE/ID` */
    readonly skillId: string
    /** This is the title as the agent got it. */
    readonly title?: string | undefined
    readonly state: 'queued' | 'pending' | 'accepted' | 'rejected' | 'expired' | 'withdrawn' | 'replaced'
    /** What has happened to the shared item, if the agent's copy is no longer the same as it. */
    readonly since?: 'changed' | 'withdrawn' | undefined
    readonly at: string
  }[]
}
