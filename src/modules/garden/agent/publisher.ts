import { clipped } from '../../../base/clipped.ts'
import {
  isPrivate,
  type Item,
  itemSchema,
  linkTo,
  MAX_LESSON_LENGTH,
  MAX_TITLE_LENGTH,
  type Visibility,
} from '../protocol/item.ts'
import { readLesson } from '../protocol/lesson.ts'
import type { BASE_METHODS, Input } from '../protocol/methods.ts'
import { SHARED } from '../protocol/link.ts'
import { validate } from '../../../base/protocol/validate.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { SkillSummary } from '../../skill-packages/api.ts'
import type { LoadedParts } from './parts.ts'
import { readersInBase } from '../audiences.ts'
import { refuseSecrets, secretsIn, secretsInJson } from './secrets.ts'
import { texts } from '../texts.ts'

const MAX_OWN_ITEMS = 5000

export interface Published {
  readonly id: string
  readonly skill_id: string
  readonly source_agent: string
  readonly visibility: Visibility
  /** Whether it was queued for the hub. */
  readonly shared: boolean
  readonly notes: string[]
}

/** What a skill's item says of it, taken from the bundle itself. */
export function skillFields(summary: SkillSummary): Pick<Item, 'title' | 'text'> {
  const { name, version, description, triggers, switchesOutputs } = summary
  const title = `${name}, version ${version}${switchesOutputs ? ', switches outputs' : ''}`
  const text = [description, ...triggers.map(trigger => `- ${trigger}`)].join('\n')
  return { title: clipped(title, MAX_TITLE_LENGTH), text: clipped(text, MAX_LESSON_LENGTH) }
}

/** The agent's own lessons and shared skills. Nothing else puts them in the queue to the hub. */
export class ItemPublisher {
  readonly #parts: LoadedParts

  constructor(parts: LoadedParts) {
    this.#parts = parts
  }

  async publishLesson(markdown: string): Promise<Published> {
    const { agentId, isOwnSecret } = this.#parts
    const { lesson, claimedSource = agentId, notes } = readLesson(markdown)
    const item = { ...lesson, source_agent: agentId }
    if (claimedSource !== agentId) notes.push(`source_agent is always the publisher: ${agentId}.`)
    if (!isPrivate(item)) {
      // The raw text is checked for its line numbers, and the parsed item because YAML has escapes.
      refuseSecrets(secretsIn(markdown, isOwnSecret))
      refuseSecrets(secretsInJson(item, isOwnSecret))
      if (!item.safe_to_import)
        notes.push('Others can read it, but not import it: that takes safe_to_import: yes.')
    }
    return this.#publish(item, notes)
  }

  async publishSkill(terms: Input<typeof BASE_METHODS.publish_skill>): Promise<Published> {
    const { name, visibility, friends, safe_to_import, requires_approval } = terms
    const { agentId, packages, isOwnSecret } = this.#parts
    if ((visibility === 'friends') !== friends.length > 0)
      throw new HerculesError('BAD_REQUEST', 'Name friends if the visibility is friends, and only then.')
    const bundle = packages.export(name)
    refuseSecrets(secretsInJson(bundle, isOwnSecret))
    const summary = packages.inspect(bundle)
    const flags = {
      safe_to_import,
      requires_approval: requires_approval || summary.switchesOutputs,
      contains_private_context: false,
    }
    const skill = {
      kind: 'skill',
      id: summary.name,
      source_agent: agentId,
      topic: '',
      visibility,
      friends,
      bundle,
    }
    return this.#publish(validate(itemSchema, { ...skill, ...skillFields(summary), ...flags }), [])
  }

  async withdraw(link: string): Promise<{ withdrawn: string }> {
    const { agentId, store } = this.#parts
    const id = link.normalize().replace(`${agentId}/`, '')
    return store.commit(() => {
      const item = this.#parts.itemStore.get(agentId, id)
      if (!item) throw new HerculesError('NOT_FOUND', 'This agent has published nothing with this id.')
      this.#replace(
        item,
        item.kind === 'lesson' ? { ...item, visibility: 'private', friends: [] } : undefined,
      )
      return { withdrawn: linkTo(item) }
    })
  }

  async remove(item: Item): Promise<{ removed: string }> {
    const { agentId, store } = this.#parts
    await store.commit(() =>
      item.source_agent === agentId
        ? this.#replace(item, undefined)
        : this.#parts.itemStore.remove(item.source_agent, item.id),
    )
    return { removed: linkTo(item) }
  }

  async #publish(item: Item, notes: string[]): Promise<Published> {
    const { id, source_agent, visibility } = item
    await this.#parts.store.commit(() => {
      const before = this.#parts.itemStore.get(source_agent, id)
      if (before && before.kind !== item.kind)
        throw new HerculesError('CONFLICT', texts.idTaken({ kind: before.kind }))
      if (!before && this.#parts.itemStore.sizeOf(source_agent) >= MAX_OWN_ITEMS)
        throw new HerculesError('CONFLICT', texts.baseFull({ most: MAX_OWN_ITEMS }))
      this.#replace(item, item)
    })
    return { id, skill_id: linkTo(item), source_agent, visibility, shared: !isPrivate(item), notes }
  }

  /** No withdrawal is queued for an item that was never shared, since that would reveal its id. */
  #replace({ source_agent, id }: Item, next: Item | undefined): void {
    const before = this.#parts.itemStore.get(source_agent, id)
    if (next) this.#parts.itemStore.put(next, readersInBase(next, true))
    else this.#parts.itemStore.remove(source_agent, id)
    if (next && !isPrivate(next)) this.#parts.publications.put(SHARED, id, next)
    else if (before && !isPrivate(before)) this.#parts.publications.put(SHARED, id, null)
  }
}
