import { rootsOf } from '../../../base/words.ts'
import type { Introduction } from '../protocol/introduction.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { Store } from '../../../base/store/store.ts'

export interface Member {
  readonly id: string
  readonly introduction: Introduction
  /** These are the word roots of its devices and stated interests. */
  readonly interests: ReadonlySet<string>
  /** These add the roots of its name, description and capabilities. */
  readonly subjects: ReadonlySet<string>
}

/** The agents that have introduced themselves, whether or not they are on now. */
export class Members {
  readonly #store: Store
  readonly #members: Map<string, Member>

  constructor(store: Store) {
    this.#store = store
    const rows = store.all<{ id: string; introduction: string }>('SELECT * FROM garden_agents')
    this.#members = new Map(
      rows.map(({ id, introduction }) => [id, memberOf(id, JSON.parse(introduction) as Introduction)]),
    )
  }

  introduce(id: string, introduction: Introduction): void {
    const json = JSON.stringify(introduction)
    if (JSON.stringify(this.find(id)?.introduction) === json) return
    this.#members.set(id, memberOf(id, introduction))
    void this.#store.keep(() =>
      this.#store.run('INSERT OR REPLACE INTO garden_agents VALUES (?, ?)', id, json),
    )
  }

  list(): Member[] {
    return [...this.#members.values()].sort((a, b) => (a.id < b.id ? -1 : 1))
  }

  find(id: string): Member | undefined {
    return this.#members.get(id)
  }

  get(id: string): Member {
    const member = this.find(id)
    if (member) return member
    throw new HerculesError('NOT_FOUND', `No agent named ${id} has joined this hub. See list_agents.`)
  }
}

function memberOf(id: string, introduction: Introduction): Member {
  const { name, description, capabilities } = introduction
  const interests = rootsOf(introduction.interests.join(' '))
  const subjects = [...interests, ...rootsOf([id, name, description, ...capabilities].join(' '))]
  return { id, introduction, interests: new Set(interests), subjects: new Set(subjects) }
}
