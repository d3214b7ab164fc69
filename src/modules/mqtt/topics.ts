import type { Entity, Property } from '../../control/entities/entity.ts'
import type { MqttConfig } from './config.ts'

/** Where one agent's messages go. */
export class Topics {
  readonly root: string
  readonly status: string
  readonly refusal: string
  readonly discovery: string
  /** Home Assistant says `online` here when it has started. */
  readonly birth: string

  constructor({ prefix, discoveryPrefix }: MqttConfig, agentId: string) {
    this.root = `${prefix}/${agentId}`
    this.status = `${this.root}/status`
    this.refusal = `${this.root}/refusal`
    this.discovery = `${discoveryPrefix}/device/hercules_${plainId(agentId)}/config`
    this.birth = `${discoveryPrefix}/status`
  }

  of({ id }: Entity, leaf: string): string {
    return `${this.root}/${id}/${leaf}`
  }

  stateOf(entity: Entity, property: Property): string {
    return this.of(entity, property === entity.properties[0] ? 'state' : property.key)
  }

  /** The first property shares the topic on which an entity takes whole commands. */
  commandOf(entity: Entity, property: Property): string {
    return this.of(entity, property === entity.properties[0] ? 'set' : `${property.key}/set`)
  }

  isCommand(topic: string): boolean {
    return topic.startsWith(`${this.root}/`) && topic.endsWith('/set')
  }
}

/** Discovery ids must be ASCII. Our ids have no capitals, so the `U` escape cannot make two collide. */
export function plainId(id: string): string {
  return id.replace(/[^a-z\d_-]/gu, sign => `U${sign.codePointAt(0)?.toString(16).padStart(5, '0')}`)
}
