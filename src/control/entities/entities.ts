import type { Cancel } from '../../base/clock.ts'
import { HerculesError } from '../../base/errors.ts'
import type { Log } from '../../base/log.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { DevicesView } from '../../base/protocol/devices.ts'
import { type Subscribable, Topic } from '../../base/topic.ts'
import type { Entity, EntityKind, Fields } from './entity.ts'
import { texts } from './texts.ts'

/** All of an agent's entities: its sensors and switches, and those that modules add. */
export class Entities {
  readonly #log: Log
  readonly #changes: Topic<Entity>
  readonly #replacements: Topic<void>
  #profile: BaseProfile | undefined
  #kinds: readonly EntityKind[] = []
  #byId = new Map<string, Entity>()
  #listeners: Cancel[] = []

  constructor(log: Log) {
    this.#log = log
    this.#changes = new Topic(log)
    this.#replacements = new Topic(log)
  }

  /** Gives each entity whose state may have changed. */
  get changes(): Subscribable<Entity> {
    return this.#changes
  }

  /** Tells that the entities have been made anew, for another profile or other kinds. */
  get replacements(): Subscribable<void> {
    return this.#replacements
  }

  get kinds(): readonly EntityKind[] {
    return this.#kinds
  }

  get all(): Entity[] {
    return [...this.#byId.values()]
  }

  ofKind(kind: EntityKind): Entity[] {
    return this.all.filter(entity => entity.kind === kind)
  }

  /** Returns the entities that replies show in the named list. */
  listed(list: EntityKind['list'] | 'controls'): Entity[] {
    return this.all.filter(({ kind }) => (kind.list ?? 'controls') === list)
  }

  control(id: string): Entity {
    const controls = this.listed('controls')
    const found = controls.find(control => control.id === id)
    if (found) return found
    const known = controls.map(control => control.id)
    throw new HerculesError('NOT_FOUND', texts.noControl({ id: id.slice(0, 60), known }))
  }

  configure(kinds: readonly EntityKind[], profile: BaseProfile): void {
    const hasSameKinds = kinds.length === this.#kinds.length && kinds.every(it => this.#kinds.includes(it))
    if (hasSameKinds && profile === this.#profile) return
    this.#byId = new Map()
    // The kernel's kinds come first, so a module's entity can never hide a sensor or an output.
    for (const entity of kinds.flatMap(kind => kind.entities(profile))) {
      const { id, kind } = entity
      if (this.#byId.has(id))
        this.#log.error(`The ${kind.name} "${id}" is left out, because another device has its id`)
      else this.#byId.set(id, entity)
    }
    this.#profile = profile
    this.#kinds = kinds
    for (const cancel of this.#listeners) cancel()
    this.#listeners = kinds.map(({ changes }) =>
      changes.subscribe(id => {
        const entity = this.#byId.get(id)
        if (entity) this.#changes.publish(entity)
      }),
    )
    this.#replacements.publish()
  }
}

export function controlView(control: Entity, language?: string): Fields {
  return { kind: control.kind.name, ...control.state(language) }
}

export function devicesView(
  { entities, simulated }: { entities: Entities; simulated: boolean },
  language?: string,
): DevicesView {
  const byId = (listed: readonly Entity[], view = (entity: Entity) => entity.state(language)): Fields =>
    Object.fromEntries(listed.map(entity => [entity.id, view(entity)]))
  const controls = entities.listed('controls')
  return {
    channels: byId(entities.listed('channels')),
    outputs: byId(entities.listed('outputs')),
    ...(controls.length > 0 && { controls: byId(controls, it => controlView(it, language)) }),
    simulated,
  } as DevicesView
}
